"""Adjustments, and the folder of results."""

import os
import re
import subprocess

import pytest
import yaml
from helpers import CORRECT, LONG, REPORT_SCHEMA, WRONG, command, write
from hypothesis import given
from hypothesis import strategies as st

from grader.course import results

FILES = {"parkada_311_9001_h.py": CORRECT, "wuli_312_9002_h.py": LONG, "haddadomar_313_9003_h.pdf": ""}
SHEET = "Name,Email,Hanoi\nAda Park,a@example.edu,{}\nLi Wu,l@example.edu,{}\nOmar Haddad,o@example.edu,{}\nBo Li,,{}\n"


def test_an_adjustment_reaches_the_grades_the_sheet_and_the_student(grade):
    adjust = 'Late work\nStudent;Score;Change;Comment\n311;;-2,5;<b>Late</b>\n"Haddad, Omar";60;;On paper\n\nbo li;40\n'
    run = grade(FILES, SHEET.replace("{}", ""), "--points", 10, adjust=adjust)
    assert run.sheet == SHEET.format(9.75, 7, 6, 4)
    assert run.scores == {"Ada Park": 97.5, "Bo Li": 40, "Li Wu": 70, "Omar Haddad": 60}
    assert "No code" not in run.needs
    page = (run.out / "students/Ada-Park-311.html").read_text("utf-8")
    assert "Your score is 97.5/100. The grader gave 100/100." in page
    assert "&lt;b&gt;Late" in page
    assert b"# Your score is 97.5/100" in run.feedback["parkada_311_9001_h.py"]
    assert "On paper" in (run.out / "students/Omar-Haddad-313.html").read_text("utf-8")
    assert "Late" not in (run.out / "students/Li-Wu-312.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Nina Rossi,5,", "no student has"),
        ("311,101,", "from 0 to 100"),
        ("311,,+1", "gives 311 101"),
        ("312,,-71", "gives 312 -1"),
        ("313,,5", "no score to change"),
        ("311,5,5", "either a score or a change"),
        ("311,five,", "not clearly a number"),
        ("311,5,,x", "more cells"),
        ("311,5,\nAda Park,6,", "also adjusted"),
    ],
)
def test_an_adjustment_that_does_not_fit_is_an_error(grade, rows, said):
    run = grade(FILES, adjust=f"student,score,change\n{rows}\n")
    assert (run.status, (run.out / "grades.csv").exists()) == (2, False)
    assert "adjust.csv, line " in run.said
    assert said in run.said


def test_an_adjustment_must_fit_one_student_and_have_known_columns(grade):
    namesakes = {"parkada_311_9001_h.py": CORRECT, "parkada_312_9002_h.py": CORRECT}
    assert "give an id" in grade(namesakes, adjust="student,score\nAda Park,5").said
    assert "'chnage' is unknown" in grade(FILES, adjust="student,chnage,comment\n311,5,x").said


def test_each_report_agrees_with_its_row(grade):
    run = grade(FILES)
    rows = [row for row in run.table("grades.csv") if row["report"]]
    assert len(rows) == 2
    for row in rows:
        report = yaml.safe_load((run.out / row["report"]).read_text("utf-8"))
        REPORT_SCHEMA.validate(report)
        assert (report["status"], str(report["score"])) == (row["status"], row["score"])


@given(st.lists(st.text("aA-2 /.é", max_size=4), max_size=20))
def test_every_student_gets_files_of_their_own(labels):
    stems = results.file_stems(labels)
    assert len({stem.casefold() for stem in stems}) == len(labels)
    assert all(results._OUR_NAMES.fullmatch(f"students/{stem}.html") for stem in stems)


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".grader"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_running_again_loses_nothing(grade):
    out = grade(FILES, SHEET.replace("{}", "")).out
    first = snapshot(out)
    assert "earlier" not in grade(FILES, SHEET.replace("{}", ""), out=out).said
    assert snapshot(out) == first

    edits = {"grades.csv": first["grades.csv"] + b"Nina,85\n", "students/Li-Wu-312.html": b"mine"}
    write(out, edits | {"students/notes.html": "mine"})
    run = grade({"cy.py": WRONG}, out=out)
    assert snapshot(out / "earlier/1") == first | edits
    assert f"grades.csv, now {out / 'earlier/1/grades.csv'}" in run.needs
    assert {name for name in snapshot(out) if not name.startswith("earlier")} == {
        *("grades.csv", "files.csv", "index.html", "students/cy.html", "students/cy.yaml", "students/notes.html")
    }
    assert str(out / "earlier/2") in grade({"cy.py": LONG}, out=out).said


class TestTheResultsFolder:
    @pytest.fixture
    def graded_once(self, cli, tmp_path):
        folder = write(tmp_path, {"ada.py": CORRECT, "bo.py": WRONG, "export.csv": "Name,H\nada,\nbo,\n"})
        done = cli("grade", folder, "--out", folder / "out", "--gradebook", folder / "export.csv", "--column", "H")
        assert (done.status, (folder / "out/gradebook.csv").read_text()) == (0, "Name,H\nada,100\nbo,10\n")
        return folder, folder / "out"

    def test_no_input_and_no_strangers_file_is_replaced(self, cli, graded_once):
        folder, out = graded_once
        write(folder, {"other/grades.csv": "mine"})
        before = snapshot(folder)
        again = cli("grade", folder, "--out", out, "--gradebook", out / "gradebook.csv", "--column", "H")
        assert "is an input" in again.err
        assert "not written by the grader" in cli("grade", folder, "--out", folder / "other").err
        assert "mixed with the input" in cli("grade", folder, "--out", folder).err
        assert snapshot(folder) == before

    @pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
    def test_a_full_disk_leaves_the_earlier_results_whole(self, graded_once):
        folder, out = graded_once
        before = snapshot(out)
        write(folder, {"ada.py": WRONG})
        full = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *command("grade", folder, "--out", out)]
        done = subprocess.run(full, capture_output=True, text=True)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert snapshot(out) == before


def test_names_are_in_the_order_of_a_register(grade):
    names = ["ada", "Đặng", "Łukasz", "Mo", "pupil 9", "pupil 10", "Zoë", "Євген", "Жанна", "Яна"]
    run = grade({f"{name}.py": CORRECT for name in names})
    assert [row["student"] for row in run.table("grades.csv")] == names
    assert [row["student"] for row in run.table("files.csv")] == names


def test_a_page_has_its_own_id_and_nothing_of_the_class(grade):
    files = {"parkada_4101_90001_solution.py": CORRECT, "wubo_4102_90002_notes.pdf": "%PDF-1.4"}
    run = grade(files | {"team7_4103_90003_solution.py": CORRECT})
    pages = [path.read_text("utf-8") for path in sorted((run.out / "students").glob("*.html"))]
    assert [re.findall(r"\b410\d\b|index\.html", page) for page in pages] == [["4101"], [], ["4102"]]


def test_a_second_run_lists_the_adjustments_that_it_drops(grade, tmp_path):
    files, both = {"ada.py": CORRECT, "bo.py": CORRECT, "cy.py": CORRECT}, "student,change\nada,-5\nbo,-5\n"
    assert not grade(files, adjust=both, out=tmp_path / "out").needs
    needs = grade(files, adjust="student,change\nada,-5\n", out=tmp_path / "out").needs
    assert [name in needs.split() for name in ("ada", "bo", "cy")] == [False, True, False]


def test_moves_in_other_words_are_listed(cli, tmp_path):
    source = "def hanoi(n, a, c, b):\n    if n:\n        hanoi(n - 1, a, b, c)\n"
    source += "        print('{}', n, 'from', a, 'to', c)\n        hanoi(n - 1, b, c, a)\n"
    folder = write(tmp_path / "class", {"ada.py": source.format("Move disk"), "bo.py": source.format("Move disc")})
    said = cli("grade", folder, "--exercise", "hanoi-printed", "--out", tmp_path / "out", "--jobs", 1).err
    assert "other words, which earn nothing (1):\n    bo\n" in said


@pytest.mark.parametrize("odd_one", ["def hanoi(:", "def solve(n, a, b, c): pass", CORRECT])
def test_one_odd_student_does_not_hide_that_the_exercise_is_wrong(grade, odd_one):
    others = {f"{name}.py": f"def hanoi(n, a, b, c): print('{name}')" for name in ("ada", "bob", "cy")}
    run = grade(others | {"dee.py": odd_one})
    assert run.scores == {**dict.fromkeys(("ada", "bob", "cy", "dee"), "needs-look")} | (
        {"dee": 100} if odd_one == CORRECT else {}
    )
    assert "--exercise" in run.needs


def test_a_class_in_which_nobody_scores_gets_no_zeros(grade):
    run = grade({f"{name}.py": f"def solve(n, a, b, c): print('{name}')" for name in ("ada", "bob", "cy")})
    assert set(run.scores.values()) == {"needs-look"}


def test_a_few_misnamed_functions_are_the_students_own(grade):
    run = grade({"ada.py": CORRECT, "bob.py": CORRECT, "cy.py": "def f(): pass", "dee.py": "def g(): pass"})
    assert run.scores == {"ada": 100, "bob": 100, "cy": 0, "dee": 0}
