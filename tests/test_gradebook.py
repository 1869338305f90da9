"""Filling a column, whatever the sheet looks like."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import UsageError
from grader.course.gradebook import Gradebook
from grader.course.layouts import Site
from grader.course.marking import Mark
from grader.course.overview import Row
from grader.course.sheet import Record
from grader.course.students import Student
from grader.report import Status


def filled(tmp_path, sheet, scores, column="Hanoi", site=Site.NONE):
    (tmp_path / "export.csv").write_bytes(sheet.encode())
    rows = [
        Row(Student(name, name, site, False, []), Mark(Status.FAILED, score, "", "", ""), "", "")
        for name, score in scores.items()
    ]
    content, _, notices = Gradebook(tmp_path / "export.csv", column).filled(rows, 100)
    return content.decode(), dict(notices)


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
