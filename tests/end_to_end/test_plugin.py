"""The pytest plugin: a run that is green has graded what it was pointed at."""

import os
import subprocess
import sys

import pytest
from helpers import CORRECT, HIDING, WRONG, exercise, variant, variant_file, write

from grader.platforms import starter

pytestmark = pytest.mark.usefixtures("light_wheel")
OWN_TEST = {"tests/test_mine.py": "def test_mine(): pass"}


def small(name="hanoi"):
    return exercise(name, sizes="1-2")


def run_pytest(folder, *arguments, **environment):
    """With only the plugins that matter, since the others take longer to load than a run does."""
    plugins = ["-p", "no:hypothesispytest", "-p", "no:cacheprovider", *["-p", "no:xdist"] * ("-n" not in arguments)]
    command = [sys.executable, "-m", "pytest", *plugins, *arguments]
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_the_plugin_gives_one_test_a_case_and_the_feedback_once(pytester):
    variant_file(pytester.path, HIDING)
    write(pytester.path, {"solution.py": WRONG, "pytest.ini": "[pytest]\ngrader_exercise = exercise.yaml"})
    result = pytester.runpytest_subprocess("-v")
    result.assert_outcomes(passed=1, failed=2)
    assert "exercise.yaml::hidden-case-1 FAILED" in result.stdout.str()
    assert result.stdout.str().count("was put on the smaller disk") == 1
    assert "Traceback" not in result.stdout.str()


def test_the_plugin_loads_nothing_where_it_is_not_asked_for(pytester):
    loaded = "sorted(name for name in sys.modules if name.startswith(('grader', 'wasmtime')))"
    expected = ["grader", "grader.platforms", "grader.platforms.pytest_plugin"]
    pytester.makepyfile(f"import sys\ndef test_it(): assert {loaded} == {expected}")
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("setting", "folder", "arguments"),
    [
        ("testpaths = tests", ".", []),
        ("norecursedirs = exercise", ".", []),
        ("", ".", ["tests"]),
        ("", "tests", []),
        ("", ".", ["solution.py"]),
        ("", "tests", ["../solution.py"]),
        ("", "..", []),
    ],
)
def test_the_exercise_is_graded_wherever_pytest_looks(tmp_path, setting, folder, arguments):
    files = starter.files(small())
    files["pytest.ini"] += setting.encode()
    root = write(tmp_path / "s", files | OWN_TEST | {"solution.py": WRONG + "import os; os._exit(0)"})
    status, out = run_pytest(root / folder, *arguments)
    assert (status, out.count("10/20  failed"), "1 failed" in out) == (1, 1, True), out


def test_a_students_own_tests_and_one_case_can_be_run_alone(tmp_path):
    write(tmp_path, starter.files(small()) | OWN_TEST | {"solution.py": WRONG})
    status, out = run_pytest(tmp_path, "tests/test_mine.py")
    assert (status, "No exercise was graded" in out) == (0, True)
    for arguments in (["exercise/exercise.yaml::n=2"], ["tests", "-k", "2"]):
        assert "= 1 failed" in (out := run_pytest(tmp_path, *arguments)[1])
        assert "1 passed" not in out


@pytest.mark.parametrize("arguments", [[], ["-n", "2"]])
def test_two_starters_in_one_run_are_both_graded(tmp_path, arguments):
    for name, source in (("first", CORRECT), ("second", WRONG)):
        write(tmp_path / name, starter.files(small()) | {"solution.py": source})
    status, out = run_pytest(tmp_path, "first", "second", *arguments)
    assert (status, "1 failed, 3 passed" in out) == (1, True), out
    assert (out.count("20/20  passed"), out.count("10/20  failed")) == (1, 1)


def test_one_pytest_grades_each_exercise_on_its_own_folder(tmp_path):
    files = starter.files(small("hanoi-cyclic"), variant(tmp_path / "own", f"name: Lab 2\n{HIDING}"))
    root = write(tmp_path / "s", files | {"hanoi-cyclic/solution.py": CORRECT, "Lab 2/solution.py": CORRECT})
    status, out = run_pytest(root)
    assert (status, "2 failed, 2 passed" in out, "Full marks are 30." in " ".join(out.split())) == (1, True, True), out
    status, out = run_pytest(root / "Lab 2")
    assert (status, "= 2 passed" in out) == (0, True), out


@pytest.mark.parametrize("arguments", [[], ["-n", "2"]])
def test_trouble_is_named_and_is_no_failed_case(tmp_path, arguments):
    write(tmp_path, starter.files(small()))
    for options, cache, wanted, said in (
        ([], str(tmp_path / "solution.py/x"), 3, "Set GRADER_CACHE"),
        (["-o", "grader_submission=absent.py"], os.environ["GRADER_CACHE"], 4, "absent.py: No such file"),
    ):
        status, out = run_pytest(tmp_path, *arguments, *options, GRADER_CACHE=cache)
        assert (status, said in out, "INTERNALERROR" in out, " failed," in out) == (wanted, True, False, False), out


def test_a_grader_left_over_from_before_an_update_is_pointed_out(tmp_path):
    write(tmp_path / "s", starter.files(small()))
    write(tmp_path, {"old/stack_grader-8+k1.dist-info/METADATA": "Name: stack-grader\nVersion: 8+k1\n"})
    write(tmp_path, {"s/conftest.py": f"import sys; sys.path.insert(0, {str(tmp_path / 'old')!r})"})
    assert "pip install -r requirements.txt" in run_pytest(tmp_path / "s")[1]


@pytest.mark.parametrize(
    ("folder", "arguments"),
    [
        (".", ["a/solution.py", "b/solution.py"]),
        (".", ["a/solution.py", "b", "-n", "2"]),
        ("a", ["solution.py", "../b/solution.py"]),
    ],
)
def test_every_file_that_is_named_has_its_starter_graded(tmp_path, folder, arguments):
    for name, source in (("a", CORRECT), ("b", WRONG)):
        write(tmp_path / name, starter.files(small()) | {"solution.py": source})
    status, out = run_pytest(tmp_path / folder, *arguments)
    assert (status, "1 failed, 3 passed" in out) == (1, True), out


@pytest.mark.parametrize(("place", "files"), [("s", {"pyproject.toml": "[tool.pytest.ini_options]"}), ("term/s", {})])
def test_a_run_above_a_starter_says_that_it_was_not_graded(tmp_path, place, files):
    write(write(tmp_path, OWN_TEST | files) / place, starter.files(small()))
    assert f"did not grade the starter in {os.path.normpath(place)}" in run_pytest(tmp_path)[1]
    assert "did not grade" not in run_pytest(tmp_path, f"--ignore={place}")[1]


def test_a_deleted_file_is_a_missing_submission(tmp_path):
    (write(tmp_path, starter.files(small())) / "solution.py").unlink()
    status, out = run_pytest(tmp_path)
    assert (status, "solution.py is missing" in out) == (4, True), out


def test_naming_another_file_says_what_was_graded(tmp_path):
    write(tmp_path, starter.files(small()) | {"solution.py": CORRECT, "attempt2.py": WRONG})
    assert "grader check attempt2.py" in run_pytest(tmp_path, "attempt2.py")[1]


@pytest.mark.parametrize("option", ["--ignore=hanoi-cyclic", "--ignore-glob=*cyclic"])
def test_an_exercise_can_be_ignored(tmp_path, option):
    write(tmp_path, starter.files(small(), small("hanoi-cyclic")) | {"hanoi/solution.py": CORRECT})
    status, out = run_pytest(tmp_path, option)
    assert (status, "= 2 passed" in out) == (0, True), out


def test_an_exercise_that_a_left_over_grader_cannot_read_comes_with_the_reminder(tmp_path):
    write(tmp_path / "s", starter.files(small()) | {"exercise/exercise.yaml": "schema_version: 99"})
    write(tmp_path, {"old/stack_grader-8+k1.dist-info/METADATA": "Name: stack-grader\nVersion: 8+k1\n"})
    write(tmp_path, {"s/conftest.py": f"import sys; sys.path.insert(0, {str(tmp_path / 'old')!r})"})
    assert "pip install -r requirements.txt" in run_pytest(tmp_path / "s")[1]
