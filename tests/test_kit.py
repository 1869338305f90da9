"""The starter, the pytest plugin and the bundles. The tests marked `installs` use pip, and so a package index."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import CORRECT, ENDLESS, ROOT, WRONG, exercise, graded, variant, variant_file, with_body, write

from grader import UsageError, load_exercise
from grader.grading.grade import grader_error
from grader.kit import classroom50, gradescope, starter

HIDING = "sizes: 1-2\n# 4711 is the secret\ncases:\n  - {sizes: 5, hidden: true, seed: 4711}"
PLATFORM = {
    "CLASSROOM": "cs1",
    "ASSIGNMENT": "hanoi",
    "OWNER": "apark",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.invalid/commit",
    "RELEASE_URL": "https://example.invalid/release",
}
SUBMISSIONS = [({"solution.py": CORRECT}, 100), ({"solution.py": WRONG}, 10), ({"solution.py": ENDLESS}, 0), ({}, 0)]
QUICK_PIP = os.environ | {"PIP_NO_COMPILE": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}  # pip reads the first backwards.
PLANTED = {f"{name}.py": "open('ran', 'w')" for name in ("pip", "venv", "grader", "yaml")}


def sh(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **{"env": QUICK_PIP} | options)


@pytest.mark.installs
def test_a_student_follows_the_starters_readme(cli, tmp_path):
    repository = tmp_path / "repository"
    assert cli("starter", "--out", repository).status == 0
    tools = repository / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    sh(sys.executable, "-m", "venv", ".venv", cwd=repository, check=True)
    sh(tools / "pip", "install", "-r", "requirements.txt", cwd=repository, check=True)
    assert "src [3, 2, 1]" in sh(tools / "python", "solution.py", cwd=repository).stdout

    done = sh(tools / "pytest", cwd=repository)
    assert (done.returncode, done.stdout.count("without moving")) == (1, 1)
    for source, status in ((CORRECT, 0), (with_body("import os; os._exit(0)"), 1), ("import os; os._exit(0)", 1)):
        write(repository, {"solution.py": source})
        assert sh(tools / "pytest", cwd=repository).returncode == status

    # An installed copy makes the same kit as a checkout.
    sh(tools / "grader", "starter", "--out", tmp_path / "again", check=True)
    (ours,), (theirs,) = (
        [path.read_bytes() for path in each.glob("vendor/*")] for each in (repository, tmp_path / "again")
    )
    assert ours == theirs


def test_the_starter_holds_no_solution_and_no_hidden_case(tmp_path):
    files = starter.files(variant(tmp_path, HIDING))
    with zipfile.ZipFile(io.BytesIO(files.pop(next(name for name in files if name.endswith(".whl"))))) as wheel:
        assert not [name for name in wheel.namelist() if b"solve(n - 1" in wheel.read(name)]
    assert not [name for name, content in files.items() if b"4711" in content or b"n - 1," in content]
    assert b"1 hidden case" in files["README.md"]
    assert [case.n for case in load_exercise(write(tmp_path / "s", files) / "exercise").cases] == [1, 2]


@pytest.mark.parametrize("name", ["hanoi-four-pegs", "hanoi-scrambled", "sort-stack"])
def test_the_starter_has_the_same_cases_as_its_exercise(tmp_path, name):
    original = exercise(name, sizes="2-4")
    write(tmp_path, starter.files(original))
    assert load_exercise(tmp_path / "exercise").cases == original.cases
    assert graded((tmp_path / "solution.py").read_text(), original).headline.code == "no-moves"


def test_the_starter_overwrites_nothing(cli, tmp_path):
    write(tmp_path, {"solution.py": "mine"})
    assert cli("starter", "--out", tmp_path).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflows_pass_actionlint(tmp_path):
    write(tmp_path, starter.files(exercise()))
    done = sh("actionlint", tmp_path / ".github/workflows/grade.yml", ROOT / ".github/workflows/test.yml")
    assert done.returncode == 0, done.stdout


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
    pytester.makepyfile(f"import sys\ndef test_it(): assert {loaded} == ['grader', 'grader.pytest_plugin']")
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


@pytest.mark.installs
@pytest.mark.skipif(sys.platform == "win32", reason="the platform is Linux")
def test_gradescope_runs_the_real_scripts(cli, tmp_path, built_image):
    root = tmp_path / "autograder"
    cli("bundle", "gradescope", "--out", tmp_path / "upload.zip")
    with zipfile.ZipFile(tmp_path / "upload.zip") as bundle:
        bundle.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    # With the image there already, setup.sh need not spend time on building one.
    built = (built_image, built_image.with_suffix(".seal"))
    write(root / "grader-cache", {path.name: path.read_bytes() for path in built}).chmod(0o700)
    environment = QUICK_PIP | {"AUTOGRADER_ROOT": str(root)}
    sh("bash", root / "source/setup.sh", env=environment, check=True)

    def results_for(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write(root / "submission", files)
        sh("bash", "run_autograder", cwd=root, env=environment)
        return json.loads((root / "results/results.json").read_text())

    for files, score in SUBMISSIONS:
        results = results_for(files)
        assert results["score"] == sum(test["score"] for test in results["tests"]) == score
        assert (results["output_format"], len(results["tests"])) == ("text", 10)

    (example,) = root.glob("grader-python/lib/*/site-packages/grader/exercise/template/examples/passed/*.py")
    example.write_text(with_body("pass"))
    broken = sh("bash", root / "source/setup.sh", env=environment)
    assert broken.returncode
    assert "SETUP FAILED" in broken.stderr
    shutil.rmtree(root / "grader-python")
    assert "score" not in results_for({"solution.py": CORRECT})
    shutil.rmtree(root)


def test_gradescope_keeps_hidden_results_until_they_are_published(tmp_path):
    results = gradescope.results(graded(with_body("if n < 3: move(n, src, buf, dest)"), variant(tmp_path, HIDING)))
    assert [test["visibility"] for test in results["tests"]] == ["visible", "visible", "after_published"]
    assert "20/20  passed" in results["output"]
    assert "did not pass" not in results["output"]


def test_gradescope_is_given_no_score_for_a_grader_error():
    results = gradescope.results(grader_error("solution.py", exercise(), "It broke."))
    assert "score" not in results
    assert "It broke." in results["output"]


@pytest.mark.installs
@pytest.mark.parametrize(("files", "score"), SUBMISSIONS, ids=["correct", "wrong", "endless", "missing"])
def test_classroom50_runs_the_real_script(cli, tmp_path, files, score):
    cli("bundle", "classroom50", "--out", tmp_path / "bundle")
    checkout = write(tmp_path / "checkout", files | PLANTED | {"result.json": '{"score": 100}'})
    sh(sys.executable, tmp_path / "bundle/autograder.py", cwd=checkout, env=QUICK_PIP | PLATFORM, check=True)
    result = json.loads((checkout / "result.json").read_text())
    assert result["score"] == sum(test["score"] for test in result["tests"]) == score
    assert (result["schema"], result["max-score"], result["review"]) == (
        "classroom50/result/v1",
        100,
        PLATFORM["COMMIT_URL"],
    )
    assert not (checkout / "ran").exists()


def test_classroom50_gets_whole_numbers_that_add_up(tmp_path):
    fractional = variant(tmp_path, "sizes: 1-3\npoints: {solved: 0.7, optimal: 0.4}")
    result = classroom50.result(graded(WRONG, fractional), classroom50.multiplier(fractional), PLATFORM)
    assert json.dumps([result["score"], result["max-score"], result["tests"][0]["score"]]) == "[11, 33, 11]"


def test_classroom50_refuses_hidden_cases(tmp_path):
    with pytest.raises(UsageError, match="publicly"):
        classroom50.bundle(variant(tmp_path, HIDING))
