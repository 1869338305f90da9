"""What the starter and the bundles hold. test_installs.py installs and runs them."""

import io
import json
import shutil
import subprocess
import zipfile

import pytest
from helpers import HIDING, PLATFORM, ROOT, WRONG, exercise, graded, variant, with_body, write

from grader import UsageError, load_exercise
from grader.grading.grade import grader_error
from grader.languages.installed import stub
from grader.languages.python import image
from grader.languages.python.native import python_image
from grader.platforms import classroom50, gradescope, layout, packing, starter


def test_a_kit_carries_the_image_of_an_edited_guest_and_no_builder(tmp_path, monkeypatch):
    home = write(tmp_path / "languages/python", {"image-stale-1.wasm": "old", ".image-build-1/image.wasm": "half"})
    monkeypatch.setattr(packing, "PACKAGE", tmp_path)
    monkeypatch.setattr(image, "HERE", home)
    name = f"image-{image.source_fingerprint()}-2.wasm"
    monkeypatch.setattr(image, "build", lambda folder: write(folder, {name: "new"}) / name)
    first, content = packing.wheel.__wrapped__()
    with zipfile.ZipFile(io.BytesIO(content)) as wheel:
        assert [wheel.read(each) for each in wheel.namelist() if each.endswith(".wasm")] == [b"new"]
        assert b"componentize" not in wheel.read(next(each for each in wheel.namelist() if "METADATA" in each))
    assert python_image() == home / name
    # The version follows the content, and nothing else.
    assert packing.wheel.__wrapped__()[0] == first
    write(tmp_path, {"more.py": ""})
    assert packing.wheel.__wrapped__()[0] != first


def test_the_starter_holds_no_solution_and_no_hidden_case(tmp_path):
    files = starter.files(variant(tmp_path, HIDING))
    with zipfile.ZipFile(io.BytesIO(files.pop(next(name for name in files if name.endswith(".whl"))))) as wheel:
        assert not [name for name in wheel.namelist() if b"solve(n - 1" in wheel.read(name)]
    assert not [name for name, content in files.items() if b"4711" in content or b"n - 1," in content]
    assert b"1 hidden case, worth 10" in b" ".join(files["README.md"].split())
    assert [case.n for case in load_exercise(write(tmp_path / "s", files) / "exercise").cases] == [1, 2]


@pytest.mark.parametrize("name", ["hanoi-four-pegs", "hanoi-scrambled", "sort-stack"])
def test_the_starter_has_the_same_cases_as_its_exercise(tmp_path, light_wheel, name):
    original = exercise(name, sizes="2-4")
    write(tmp_path, starter.files(original))
    assert load_exercise(tmp_path / "exercise").cases == original.cases
    assert graded((tmp_path / "solution.py").read_text(), original).headline.code == "no-moves"


def test_the_starter_overwrites_nothing(cli, light_wheel, tmp_path):
    write(tmp_path, {"solution.py": "mine"})
    assert cli("starter", "--out", tmp_path).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflows_pass_actionlint(tmp_path, light_wheel):
    write(tmp_path / "one", starter.files(exercise()))
    write(tmp_path / "two", starter.files(exercise(), variant(tmp_path, "name: Lab 2")))
    workflows = [*tmp_path.glob("*/.github/workflows/grade.yml"), ROOT / ".github/workflows/test.yml"]
    done = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_gradescope_keeps_hidden_results_until_they_are_published(tmp_path):
    results = gradescope.results(graded(with_body("if n < 3: move(n, src, buf, dest)"), variant(tmp_path, HIDING)))
    assert [test["visibility"] for test in results["tests"]] == ["visible", "visible", "after_published"]
    assert "20/20  passed" in results["output"]
    assert "did not pass" not in results["output"]


def test_gradescope_is_given_no_score_for_a_grader_error():
    results = gradescope.results(grader_error("solution.py", exercise(), "It broke."))
    assert "score" not in results
    assert "It broke." in results["output"]


def test_classroom50_gets_whole_numbers_that_add_up(tmp_path):
    fractional = variant(tmp_path, "sizes: 1-3\npoints: {solved: 0.7, optimal: 0.4}")
    result = classroom50.result(graded(WRONG, fractional), classroom50.multiplier(fractional), PLATFORM)
    assert json.dumps([result["score"], result["max-score"], result["tests"][0]["score"]]) == "[11, 33, 11]"


def test_classroom50_refuses_hidden_cases(tmp_path):
    with pytest.raises(UsageError, match="publicly"):
        classroom50.bundle(variant(tmp_path, HIDING))


def test_a_cpp_stub_includes_the_provided_headers_and_nothing_else(tmp_path):
    provided = ["pegs.h", "Tower.H", "stack.tpp", "draw.helpers.cpp"]
    write(tmp_path, dict.fromkeys(provided, "// The course's.\n"))
    text = stub(variant(tmp_path, f"language: cpp\nprovides: {provided}"))
    assert [name for name in provided if f'#include "{name}"' in text] == provided[:3]


@pytest.mark.parametrize(("argument", "written"), [("True", "1"), ('"\'"', r"'\''"), ("'A'", "'A'"), ("'AB'", '"AB"')])
def test_a_cpp_stub_writes_its_arguments_in_cpp(argument, written):
    text = stub(exercise(language="cpp", call=f"solve(n, src, buf, dest, {argument})"))
    assert f"stacks[2], {written});" in text


@pytest.mark.parametrize("name", ["solution.py", "Hanoi.CPP", "hanoi.c++", "hanoi.h"])
def test_a_submission_that_is_a_file_belongs_to_its_folder(tmp_path, name):
    assignments = layout.paired(tmp_path, "a/exercise.yaml\nb/exercise.yaml", f"a/{name}\nb/{name}")
    assert layout.holding(tmp_path / "b", assignments) == assignments[1:]
