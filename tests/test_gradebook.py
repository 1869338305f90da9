"""Filling a column, whatever the sheet looks like."""

import csv
import io
from contextlib import ExitStack

import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st

from grader import UsageError
from grader.course.gradebook import Gradebook
from grader.course.layouts import Site
from grader.course.marking import Mark
from grader.course.overview import Row
from grader.course.sheet import Record
from grader.course.students import Student, find
from grader.report import Status


def filled(tmp_path, sheet, scores, column="Hanoi", site=Site.NONE):
    (tmp_path / "export.csv").write_bytes(sheet.encode())
    rows = [
        Row(Student(name, name, site, False, []), Mark(Status.FAILED, score, "", "", ""), "", "")
        for name, score in scores.items()
    ]
    content, _, notices = Gradebook(tmp_path / "export.csv", column).filled(rows, 100)
    return content.decode(), dict(notices)


def filled_from(tmp_path, names, sheet):
    write(tmp_path, {"export.csv": sheet} | {f"download/{name}": "" for name in names})
    everyone = find(tmp_path / "download", "solve", [], ExitStack()).students
    rows = [Row(student, Mark(Status.FAILED, 5, "", "", ""), "", "") for student in everyone]
    return Gradebook(tmp_path / "export.csv", "Hanoi").filled(rows, 100)[0].decode()


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Username,Hanoi\nada,{}\n", "12.5"),
        ("sep=;\nUsername;Hanoi\nada;{}", "12,5"),
        ("Username;Lab;Hanoi\nada;1.5;{}", "12.5"),
        ('Username,Lab,Hanoi\nada,"1,5",{}', '"12,5"'),
        ("Hanoi, spring, all\n\n USERNAME , HANOI \r\n\r\n ada ,{}\r\n,\r\n", "12.5"),
        ('Username,Note,Hanoi,Z\nada,"two\nlines, ""quoted""",{},=A1\n', "12.5"),
        ("Username,Hanoi\nPoints Possible,1\nada,{}\n", "0.13"),
        ('Username,Hanoi\nPoints Possible,"1,000.00"\nada,{}\n', "125"),
        ("Username,Hanoi [Total Pts: up to 8 Score] |7\nada,{}\n", "1"),
        ("Username,Hanoi,Max points\nada,{},80\n", "10"),
    ],
)
def test_only_the_cell_changes(tmp_path, sheet, expected):
    assert filled(tmp_path, sheet.format("9"), {"ada": 12.5})[0] == sheet.format(expected)


def test_a_zero_is_written_and_what_has_no_grade_is_left(tmp_path):
    text, notices = filled(tmp_path, "ID,Hanoi\na\nb,5\nc,6\nd,EX\n", {"a": 0, "b": None, "d": 50})
    assert text == "ID,Hanoi\na,0\nb,5\nc,6\nd,EX\n"
    assert list(notices.values()) == [["c"], ["b: grader-error", "d: excused"]]


def test_ids_are_text(tmp_path):
    assert filled(tmp_path, "ID,Hanoi\n0042,\n42,\n7,\n", {"0042": 1, "007": 2})[0] == "ID,Hanoi\n0042,1\n42,\n7,\n"


@pytest.mark.parametrize(
    ("sheet", "scores"),
    [
        ("Name,Hanoi\nAda Park,\nAda Park,\n", {"Ada Park": 1}),
        ("Name,Hanoi\nAda Park,\n", {"ada_park": 1, "Park, Ada": 2}),
        ("Email,Hanoi\nada@a.example,\nada@b.example,\n", {"ada": 1}),
    ],
)
def test_an_ambiguous_match_is_never_guessed(tmp_path, sheet, scores):
    text, notices = filled(tmp_path, sheet, scores)
    assert text == sheet
    assert len(notices["Ambiguous, so not filled in"]) == len(scores)


@pytest.mark.parametrize(
    ("name", "sheet"),
    [
        (
            "Gruppe A_17_assignsubmission_file/h.py",
            "Identifier,Full name,Email,Hanoi\nParticipant 17,Bob Lee,a@x.example,\n",
        ),
        (
            "Team Red_17_assignsubmission_file/h.py",
            "Identifier,Full name,Group,Hanoi\nParticipant 17,Ada Park,Team Blue,\n",
        ),
        ("team_312_311_9002_h.py", 'Student,ID,Section,Hanoi\n"Li, Bo",312,A,\n'),
        ("Hanoi_a_park_attempt_2027-01-02-10-00-00_h.py", "Username,Hanoi\npark,\na_park,\n"),
        ("1-7 - Li Nan - Jan 2, 2027 926 PM/h.py", "Name,Hanoi\nLin An,\n"),
        ("cs1-hanoi-1/solution.py", "ID,Hanoi\n1,\n"),
    ],
    ids=range(6),
)
def test_a_likeness_is_not_a_match(tmp_path, name, sheet):
    assert filled_from(tmp_path, [name], sheet) == sheet


@pytest.mark.parametrize(
    ("names", "sheet"),
    [
        (["Participant_17_assignsubmission_file/h.py"], "Identifier,Status,Hanoi\nParticipant 17,Submitted,{}\n"),
        (["parkada_311_9002_1_h.py"], 'Student,ID,Section,Hanoi\n"Park, Ada",311.0,A,{}\n'),
        (["cs1-hanoi-apark/solution.py"], "Username,Hanoi\napark,{}\n"),
        (["cs1-t-u_01/h.py", "cs1-t-u_02/h.py"], "Username,Hanoi\nu_01,{}\nu_02,{}\n"),
        ([f"T_u_0{n}_attempt_2027-01-02-10-00-00_h.py" for n in (1, 2)], "Username,Hanoi\nu_01,{}\nu_02,{}\n"),
    ],
    ids=range(5),
)
def test_an_awkward_name_finds_its_row(tmp_path, names, sheet):
    assert filled_from(tmp_path, names, sheet.replace("{}", "")) == sheet.replace("{}", "5")


def test_a_sites_internal_number_is_not_taken_for_a_student_number(tmp_path):
    sheet = "ID number,Email,Hanoi\n5512,bo@example.edu,\n"
    assert filled(tmp_path, sheet, {"5512": 1}, site=Site.MOODLE)[0] == sheet


@pytest.mark.parametrize(
    ("sheet", "column", "said"),
    [
        ("ID,Lab 1\n1,\n", "Hanoi", "its columns are 'ID', 'Lab 1'"),
        ("ID,Hanoi (1),Hanoi (2)\n1,,\n", "Hanoi", "several columns"),
        ("ID,Hanoi\n1,\n", "ID", "says who the student is"),
        ("Colour,Hanoi\nred,\n", "Hanoi", "no students"),
        ("Name,Hanoi\nPark, Ada,3\n", "Hanoi", "line 2: this row has more cells"),
        ('ID,Hanoi\n"1,\n2,\n', "Hanoi", "line 2: this is not valid CSV"),
        ('ID,Hanoi\nPoints Possible,"1,000"\n1,\n', "Hanoi", "not clearly a number"),
        ("ID,Hanoi\nPoints Possible,0.00\n1,\n", "Hanoi", "worth 0"),
        ("ID,Hanoi,Max points\n1,,10\n2,,\n", "Hanoi", "line 3: the column's points"),
        ("PK\3\4\0", "Hanoi", "export the gradebook as CSV"),
        ("", "Hanoi", "no column"),
    ],
)
def test_a_sheet_that_cannot_be_filled_says_why(tmp_path, sheet, column, said):
    with pytest.raises(UsageError, match=said):
        filled(tmp_path, sheet, {}, column)


@given(st.lists(st.text('a ,;"\n', max_size=4), min_size=1, max_size=5), st.integers(0, 6), st.booleans())
def test_changing_a_cell_changes_no_other(cells, column, quote_all):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerow(cells)
    changed = Record(1, cells, text.getvalue()).with_cell(column, "7,5", ",")
    expected = cells + [""] * (column + 1 - len(cells))
    expected[column] = "7,5"
    assert list(csv.reader(io.StringIO(changed, newline=""))) == [expected]
