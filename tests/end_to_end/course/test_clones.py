"""A student's repository is one student, and only their work for this exercise is graded."""

from contextlib import ExitStack

import pytest
from helpers import CORRECT, WRONG, exercise, variant, write, zipped

from grader.course.survey import Surveyor
from grader.platforms import starter

pytestmark = pytest.mark.usefixtures("light_wheel")
NAMES = ["ann", "bob", "cy", *(f"student{number}x" for number in range(97))]
EXTRAS = {"notes/plan.txt": "", "tests/test_moves.py": "", "late/gray.py": "", "docs/diagram.png": ""}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.fixture
def own(tmp_path):
    """By its name, the exercise that `grade` grades."""
    return variant(tmp_path / "own", f"name: {tmp_path.name}")


@pytest.mark.parametrize("language", ["python", "cpp"])
@pytest.mark.parametrize("exercises", [["hanoi"], ["hanoi", "hanoi-cyclic", "sort-stack"]], ids=["one", "several"])
@pytest.mark.parametrize("packing", ["folders", "zip", "wrapped zip", "zips"])
@pytest.mark.parametrize("size", [1, 3, 12, 100])
def test_each_clone_of_a_starter_is_one_student(tmp_path, size, packing, exercises, language):
    clone = starter.files(*(exercise(name, language=language) for name in exercises)) | EXTRAS
    files = {path: content for name in NAMES[:size] for path, content in under(name, clone).items()}
    if packing == "zips":
        source = write(tmp_path, dict.fromkeys((f"{name}.zip" for name in NAMES[:size]), zipped(clone)))
    elif packing == "folders":
        source = write(tmp_path, files)
    else:
        source = write(tmp_path, {"c.zip": zipped(files if packing == "zip" else under("class", files))}) / "c.zip"
    with ExitStack() as open_files:
        surveyor = Surveyor(exercise(language=language), None, [], lambda _: False, open_files)
        assert surveyor.survey(source).people == set(NAMES[:size])


@pytest.mark.parametrize("options", [[], ["--site", "none"]])
@pytest.mark.parametrize(
    "work",
    [
        {"solution.py": CORRECT},
        {"src/hanoi.py": CORRECT},
        {".git/HEAD": "", "src/gray_code.py": CORRECT},
        {".git/HEAD": ""} | {f"lab{number}/solution.py": CORRECT for number in range(6)},
    ],
)
def test_subfolders_do_not_make_a_class_of_one_students_folder(grade, work, options):
    files = under("ann", work | EXTRAS) | under("bob", work | EXTRAS) | under("cy", work | {"notes/other.txt": ""})
    assert grade(files, None, *options).scores == {"ann": 100, "bob": 100, "cy": 100}


def test_a_repository_may_hold_the_class_or_be_the_source(grade, own):
    clone = starter.files(own) | {"solution.py": CORRECT}
    assert grade(clone).scores == {"download": 100}
    held = {".git/HEAD": "", "solution.py": CORRECT, "handin/ann.py": CORRECT, "handin/bob.py": CORRECT}
    assert grade(under("cs101", held)).scores.keys() >= {"ann", "bob"}
    assert grade(clone | under("clones/ann", clone) | under("clones/bob", clone)).scores.keys() >= {"ann", "bob"}


def test_work_for_another_exercise_earns_nothing_and_is_not_called_read(grade, own):
    whole = starter.files(exercise(), own) | {"hanoi/solution.py": WRONG, f"{own.name}/solution.py": CORRECT}
    renamed = {path.replace(own.name, "mine"): content for path, content in whole.items()}
    alone = starter.files(exercise()) | {"solution.py": CORRECT}
    others = starter.files(exercise(), exercise("hanoi-cyclic")) | {"hanoi/solution.py": CORRECT} | EXTRAS
    answers = {"hanoi/solution.py": CORRECT, "hanoi-cyclic/solution.py": CORRECT}
    sent = {"ann": whole, "bob": renamed, "cy": alone, "di": others, "ed": answers}
    run = grade({path: content for name, files in sent.items() for path, content in under(name, files).items()})
    assert run.scores == {"ann": 100, "bob": 100, "cy": 100, "di": "no-code", "ed": "no-code"}
    assert "hanoi, hanoi-cyclic" in run.needs
    read = [" ".join(row.values()) for row in run.table("files.csv") if "read as code" in row.values()]
    assert read
    assert all(f"ann/{own.name}/" in row or "bob/mine/" in row or "cy/" in row for row in read)
