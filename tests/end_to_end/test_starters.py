"""A starter through a term: checks inside it, several exercises, and updates."""

import json
import shlex
import sys
from pathlib import Path

import pytest
import yaml
from helpers import CORRECT, EXAMPLES, HIDING, WRONG, first_release_starter, variant_file, write

from grader import check, load_exercise
from grader.formats import FORMATS

CYCLIC = (EXAMPLES / "hanoi-cyclic/passed/two_functions.py").read_text()
WORKFLOW = ".github/workflows/grade.yml"


@pytest.fixture
def start(cli, tmp_path, monkeypatch, light_wheel):
    """Writes a starter of these exercises, and goes into it."""

    def make(*exercises, options=()):
        assert (
            cli("starter", "--out", tmp_path / "s", *(f"--exercise={each}" for each in exercises), *options).status == 0
        )
        monkeypatch.chdir(tmp_path / "s")
        return tmp_path / "s"

    return make


@pytest.fixture
def report(cli):
    return lambda *arguments: json.loads(cli("check", *arguments, "--format", "json").out)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_inside_a_starter_its_exercise_is_the_default(start, report, monkeypatch):
    root = write(start("hanoi-cyclic"), {"solution.py": CORRECT, "notes/a.txt": ""})
    inside = report("solution.py")
    assert (inside["exercise"], inside["score"]) == ("hanoi-cyclic", 0)
    assert inside["notes"] == ["Graded against this starter's own exercise/exercise.yaml."]
    assert report("solution.py", "--exercise", "hanoi")["score"] == 100
    monkeypatch.chdir(root / "notes")
    assert report()["cases"] == report("../solution.py")["cases"] == inside["cases"]


def test_what_is_handed_in_never_chooses_the_exercise(start, cli, report, tmp_path, monkeypatch):
    root = write(start("hanoi-cyclic", options=["--sizes", "1"]), {"solution.py": CYCLIC})
    write(tmp_path, {"other.py": CORRECT})
    assert report("../other.py")["exercise"] == "hanoi"
    cli("grade", ".", "--out", tmp_path / "out", "--jobs", 1)
    assert ",failed,70,100," in (tmp_path / "out/grades.csv").read_text("utf-8")
    # A clone inside the instructor's own starter gets the instructor's exercise.
    cli("starter", "--out", root / "clones/ada", "--exercise", "sort-stack")
    assert report("clones/ada")["exercise"] == "hanoi-cyclic"
    monkeypatch.chdir(tmp_path)
    assert report("s")["exercise"] == report("s/solution.py")["exercise"] == check("s").exercise == "hanoi"


def test_several_exercises_have_a_folder_each(start, cli, report, monkeypatch):
    root = write(start("hanoi", "hanoi-cyclic"), {"hanoi/solution.py": WRONG, "hanoi-cyclic/solution.py": CYCLIC})
    assert (report("hanoi")["score"], report("hanoi-cyclic/solution.py")["score"]) == (10, 100)
    assert "give one of hanoi, hanoi-cyclic" in cli("check").err
    monkeypatch.chdir(root / "hanoi-cyclic")
    assert report()["score"] == 100


@pytest.mark.parametrize("layout", ["folders", "added", "answers only"])
def test_the_instructor_grades_a_whole_repository_by_the_exercises_folder(start, cli, tmp_path, layout):
    root = start(*["hanoi", "hanoi-cyclic"][: 1 if layout == "added" else 2])
    cli("starter", "--update", root, "--exercise", "hanoi-cyclic")
    work = {"solution.py" if layout == "added" else "hanoi/solution.py": WRONG, "hanoi-cyclic/solution.py": CYCLIC}
    write(tmp_path / "class/ada/clone", work if layout == "answers only" else contents(root) | work)
    assert [check(tmp_path / "class/ada", name).score for name in ("hanoi", "hanoi-cyclic")] == [10, 100]


def test_a_spare_copy_of_the_starter_is_not_graded_in_place_of_the_work(start):
    root = start("hanoi")
    write(root / "hanoi", contents(root))
    assert check(write(root, {"solution.py": CORRECT})).score == 100


def test_the_workflow_grades_each_exercise_and_keeps_its_replay(start, cli, tmp_path):
    root = start("hanoi", variant_file(tmp_path, "name: Lab 2"))
    steps = yaml.safe_load((root / WORKFLOW).read_text())["jobs"]["grade"]["steps"]
    for command in (step["run"] for step in steps if step.get("run", "").startswith("grader")):
        assert "::error" in cli(*shlex.split(command)[1:]).out
    (kept,) = (step["with"]["path"].splitlines() for step in steps if "upload-artifact" in step.get("uses", ""))
    assert [Path(name).read_text("utf-8")[:9].lower() for name in kept] == ["<!doctype"] * 2


@pytest.mark.parametrize("name", ["vendor", "Exercise", "con", "lab."])
def test_a_name_that_cannot_be_a_folder_is_refused(cli, tmp_path, light_wheel, name):
    own = variant_file(tmp_path, f"name: {name}")
    assert "another `name`" in cli("starter", "--out", tmp_path / "s", "--exercise=hanoi", "--exercise", own).err
    assert not (tmp_path / "s").exists()


@pytest.mark.parametrize("source", [CORRECT, "def ("], ids=["passed", "not-run"])
def test_every_self_check_says_that_more_cases_exist(start, cli, tmp_path, source):
    write(start(variant_file(tmp_path, HIDING)), {"solution.py": source})
    for name in FORMATS:
        said = " ".join(cli("check", "--format", name).out.split())
        assert "leaves out 1 hidden case, worth 10 points. Full marks are 30." in said, name
    said = cli("check", "--sizes", 1).out
    assert ("More cases exist" in said, "Full marks" in said) == (True, False)


def test_an_update_of_the_first_releases_starter_keeps_the_work(cli, tmp_path, light_wheel):
    work = {"solution.py": CYCLIC.encode(), "helper.py": b"mine", "exercise/notes.txt": b"mine", "vendor/x.whl": b""}
    root = write(first_release_starter(tmp_path), work)
    for name, line in (("requirements.txt", "rich"), (".gitignore", "secrets"), ("pytest.ini", "testpaths = tests")):
        write(root, {name: f"{(root / name).read_text()}{line}\n"})
    before = contents(root)
    assert cli("starter", "--update", root, "--exercise", "hanoi").status == 0
    after = contents(root)
    assert {name: after[name] for name in work} == work
    assert set(before) - set(after) == {"vendor/stack_grader-0.1.0-py3-none-any.whl"}
    assert not [name for name in after if name.endswith((".old", ".new"))]
    assert after["requirements.txt"] == b"./vendor/stack_grader-9+k1-py3-none-any.whl\npytest>=8\nrich\n"
    assert (b"secrets" in after[".gitignore"], b"testpaths" in after["pytest.ini"]) == (True, True)
    assert (b"upload-artifact" in after[WORKFLOW], b"hanoi/README.md" in after["README.md"]) == (True, True)
    assert check(root, root / "exercise").score == 100
    assert cli("starter", "--update", root).err == "The starter is up to date.\n"
    assert contents(root) == after


def test_an_update_keeps_both_versions_of_what_was_edited(start, cli, tmp_path):
    own = write(tmp_path, {"aid.py": "A = 1"}) and variant_file(tmp_path, "name: lab\nprovides: [aid.py]")
    edited = dict.fromkeys(("README.md", "aid.py", "solution.py", WORKFLOW, "exercise/statement.md"), b"mine")
    root = write(start(own), edited)
    write(tmp_path, {"aid.py": "A = 2"})
    said = cli("starter", "--update", root, "--exercise", own, "--sizes", "1-2").err
    after = contents(root)
    for name in edited:
        assert after[name + ".old" * ("/" in name)] == b"mine"
    assert (after["aid.py.new"], after["exercise/provided/aid.py"]) == (b"A = 2", b"A = 2")
    assert ("aid.py.new" in said, "grade.yml.old" in said) == (True, True)
    variant_file(tmp_path, "name: lab")
    cli("starter", "--update", root, "--exercise", own)
    assert ((root / "aid.py").exists(), (root / "exercise/provided/aid.py").exists()) == (True, False)


def test_an_edit_to_the_starters_own_copy_outlives_any_number_of_updates(start, cli, tmp_path):
    own = variant_file(tmp_path / "lab", "")
    copy = start(own) / "exercise/exercise.yaml"
    copy.write_text(edited := copy.read_text().replace("1-10", "1-4"))
    cli("starter", "--update", ".")
    assert copy.read_text() == edited
    cli("starter", "--update", ".", "--exercise", own)
    assert ("1-10" in copy.read_text(), copy.with_suffix(".yaml.old").read_text()) == (True, edited)


def test_an_update_remembers_and_changes_the_options(start, cli):
    root = start("hanoi", options=["--sizes", "2-3"])
    write(root, {"exercise/exercise.yaml": "spoilt"})
    assert cli("starter", "--update", root, "--call", "go(n, src, buf, dest)").status == 0
    cli("starter", "--update", root)
    renewed = load_exercise(root / "exercise")
    assert ([case.n for case in renewed.cases], renewed.task.names) == ([2, 3], ("go",))
    assert "def go(" in (root / "solution.py").read_text()  # Nobody had touched the stub.


def test_an_update_puts_no_stub_in_front_of_renamed_work(start, cli):
    root = write(start("hanoi"), {"mine.py": CORRECT})
    (root / "solution.py").unlink()
    cli("starter", "--update", root, "--sizes", "1-10")
    assert check(root).score == 100


def test_an_update_keeps_the_fact_of_hidden_cases(start, cli, tmp_path):
    root = start(variant_file(tmp_path / "lab", HIDING))
    before = contents(root)
    assert "Kept the starter's copy of lab" in cli("starter", "--update", root).err
    assert contents(root) == before


@pytest.mark.parametrize(
    ("files", "options", "said"),
    [
        ({}, ["--sizes", "1"], "say with --exercise"),
        ({}, ["--exercise", "hanio"], "no exercise"),
        ({}, ["--exercise", "hanoi", "--exercise", "hanoi"], "two exercises"),
        ({"sort-stack": "mine"}, ["--exercise", "sort-stack"], "in the way"),
        ({".grader-starter.json": "<<<<<<<"}, [], "damaged"),
        ({"pytest.ini": "grader_exercise"}, [], "cannot be read"),
        ({"pytest.ini": "[pytest]\ngrader_exercise = ../exercise/exercise.yaml"}, [], "not where a starter has one"),
        ({"lab/exercise/exercise.yaml": "schema_version: 1\nextends: ../../../lab"}, [], "outside the starter"),
    ],
)
def test_a_bad_update_changes_nothing(start, cli, tmp_path, files, options, said):
    root = write(start("hanoi", variant_file(tmp_path / "lab", "")), files | {WORKFLOW: "old"})
    before = contents(tmp_path)
    result = cli("starter", "--update", root, *options)
    assert (result.status, said in result.err, contents(tmp_path)) == (2, True, before), result.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_an_update_writes_through_no_link(start, cli, tmp_path):
    root = start("hanoi")
    (root / "sort-stack").symlink_to(write(tmp_path / "elsewhere", {"a": ""}))
    assert cli("starter", "--update", root, "--exercise", "sort-stack").status == 2
    assert list(contents(tmp_path / "elsewhere")) == ["a"]


@pytest.mark.parametrize("name", ["lab3", "'2027'", "Übung 3"])
def test_a_starter_of_one_exercise_may_be_graded_with_a_file_of_another_name(start, tmp_path, name):
    own = variant_file(tmp_path / "own", f"name: {name}\nsizes: 1")
    root = write(start(own), {"solution.py": CORRECT})
    assert check(root, own).score == 10
    assert check(root, "hanoi").score == 100


def test_a_first_release_starter_with_hidden_cases_is_not_taken_for_a_shipped_one(cli, tmp_path, light_wheel):
    hides = "The hidden cases are not in this repository, so the score that you see here leaves them out."
    root = first_release_starter(tmp_path)
    write(root, {"README.md": (root / "README.md").read_text() + hides})
    for _ in range(2):
        assert "hidden cases" in cli("starter", "--update", root).err
    assert not json.loads((root / ".grader-starter.json").read_text())["exercises"]["."]["is_shipped"]


@pytest.mark.parametrize("command", [["check"], ["grade", ".", "--out=x"], ["bundle", "gradescope"]])
@pytest.mark.parametrize("options", [["--exercise=hanoi", "--exercise=sort-stack"], ["--sizes=1", "--sizes=2"]])
def test_no_choice_of_exercise_is_dropped_for_a_later_one(cli, tmp_path, monkeypatch, command, options):
    monkeypatch.chdir(tmp_path)
    result = cli(*command, *options)
    assert (result.status, "only once" in result.err) == (2, True)


def test_a_check_never_falls_back_to_hanoi_in_silence(start, cli, report, monkeypatch):
    root = write(start("hanoi-cyclic", options=["--sizes=1"]), {"solution.py": CORRECT, "tests/pytest.ini": ""})
    monkeypatch.chdir(root / "tests")
    assert report()["exercise"] == "hanoi-cyclic"
    monkeypatch.chdir(root.parent)
    assert "graded as hanoi" in cli("check", "s/solution.py").err
    monkeypatch.chdir(root)
    for spoil in (lambda path: path.write_text(""), Path.unlink):
        spoil(root / "pytest.ini")
        result = cli("check")
        assert (result.status, "names no exercise" in result.err) == (2, True)


def test_sizes_leave_hidden_cases_out_of_a_starter_as_out_of_a_check_and_say_so(start, cli, tmp_path):
    own = variant_file(tmp_path / "lab", HIDING)
    root = start(own)
    for where in (["--update", root], ["--out", tmp_path / "new", "--exercise", own]):
        assert "leaves out the hidden cases of lab" in cli("starter", *where, "--sizes", 1).err
        assert load_exercise(where[1] / "exercise").withheld is None


def test_a_deleted_file_is_named(start, cli):
    root = write(start("hanoi"), {"tests/test_mine.py": ""})
    (root / "solution.py").unlink()
    result = cli("check")
    assert (result.status, "solution.py is missing" in result.err) == (2, True)
    assert "solution.py is missing" in check(root).headline.message


def test_naming_an_exercise_in_an_update_loses_no_option_in_silence(start, cli, tmp_path):
    own = variant_file(tmp_path / "lab", "")
    root = start("hanoi", own, options=["--sizes=2-3"])
    said = cli("starter", "--update", root, "--exercise=hanoi", "--exercise", own).err
    assert [case.n for case in load_exercise(root / "hanoi/exercise").cases] == [2, 3]
    assert "lab had the sizes 2-3, and now has 1-10" in said


def test_a_page_may_end_in_htm(start, cli):
    root = start("hanoi", options=["--sizes=1"])
    cli("check", "--output", "a.htm")
    assert (root / "a.htm").read_text("utf-8").lower().startswith("<!doctype")
