"""An instructor's own sheet: which row, on which scale, and what happens to what is already there."""

import csv
import io

import openpyxl
import pytest
from helpers import CORRECT, IDLE, LONG, WRONG
from hypothesis import given
from hypothesis import strategies as st

from grader.course.sheet.tables import TextTable


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Username,Hanoi\nada,{}\n", "3.5"),
        ("sep=;\nUsername;Hanoi\nada;{}", "3,5"),
        ("Username;Lab;Hanoi\nada;1.5;{}", "3.5"),
        ('Username,Lab,Hanoi\nada,"1,5",{}', '"3,5"'),
        ("Hanoi, spring, all\n\n USERNAME , HANOI \r\n\r\n ada ,{}\r\n,\r\n", "3.5"),
        ('Username,Note,Hanoi,Z\nada,"two\nlines, ""quoted""",{},=A1\n', "3.5"),
        ("Username,Hanoi /5\nPoints Possible,5\nada,{}\n", "3.5"),
        ("Opiskelija,Tunnus,Hanoi\nAda Park,ada,{}\nLi Wu,lwu,\n", "3.5"),
    ],
)
def test_only_the_cell_changes(grade, sheet, expected):
    assert grade({"ada.py": LONG}, sheet.format(""), "--points", 5).sheet == sheet.format(expected)


ROSTER = (
    "Name,ID,Username,Hanoi\nAda Park,20417,apark,\nLi Wu,2,a_park,\nŁucja Sø,0042,park,\nLee Morgan,42,lm,\n"
    "Morgan Lee,7,ml,\nBo Li,20500,bli,\nBo Li,20501,bli2,\n"
)


@pytest.mark.parametrize(
    ("name", "username"),
    [
        *(("ada_park", "apark"), ("Park, Ada", "apark"), ("AdaPark_hanoi_v2 (1)", "apark"), ("APARK", "apark")),
        *(
            ("lab_3_20417_hanoi", "apark"),
            ("20417_ada", "apark"),
            ("20417_pegs", "apark"),
            ("cs1-hanoi-apark", "apark"),
        ),
        *(("a_park", "a_park"), ("2", "a_park"), ("lucja_so", "park"), ("0042", "park"), ("bo_li_20501", "bli2")),
        *(("ada_park_2", None), ("ada_park_20999", None), ("ada_park_jones", None), ("20417_li", None)),
        *(("20417_nina_rossi", None), ("group-2", None), ("hanoi_2", None), ("042", None), ("lee_morgan", None)),
        *(("bo_li", None), ("li_park", None), ("j_bli", None), ("bli_2", None), ("nina_park", None), ("ada", None)),
    ],
)
def test_a_row_is_filled_only_if_nothing_speaks_against_it(grade, name, username):
    run = grade({f"{name}.py": CORRECT}, ROSTER)
    assert run.sheet == ROSTER.replace(f",{username},\n", f",{username},100\n")
    assert (name in run.needs) == (username is None)


def test_what_most_names_share_is_set_aside(grade):
    run = grade({f"spring-2-{name}/solution.py": CORRECT for name in ("apark", "lm")}, ROSTER)
    assert run.sheet == ROSTER.replace(",apark,", ",apark,100").replace(",lm,", ",lm,100")


def test_two_submissions_for_one_row_fill_nothing(grade):
    run = grade({"ada_park.py": CORRECT, "20417.py": LONG, "lm.py": LONG, "42.pdf": ""}, ROSTER)
    assert run.sheet == ROSTER.replace(",lm,", ",lm,70")
    assert "20417 is not the only submission" in run.needs


def test_the_id_column_settles_it(grade):
    files, sheet = {"1001.py": CORRECT, "hw-2.py": LONG}, "Name,ID,Badge,Hanoi\nAda Park,2,1001,{}\nLi Wu,1001,2,{}\n"
    run = grade(files, sheet.format("", ""), "--id-column", "badge")
    assert (run.sheet, run.scores) == (sheet.format(100, 70), {"Ada Park": 100, "Li Wu": 70})
    assert "no other column 'x'" in grade(files, sheet, "--id-column", "x").said


def test_an_own_sheet_that_has_the_sites_ids_tells_namesakes_apart(grade):
    files = {"libo_311_9001_h.py": LONG, "libo_312_9002_h.py": CORRECT, "wuli_313_9003_h.py": IDLE}
    sheet = "Name,ID,Hanoi\nBo Li,311,{}\nBo Li,312,{}\nLi Wu,313,{}\n"
    assert grade(files, sheet.replace("{}", "")).sheet == sheet.format(70, 100, 0)


def test_a_sites_internal_number_is_not_taken_for_a_student_number(grade):
    sheet = "Name,ID,Hanoi\nBo Li,5512,\nAda Park,7,{}\n"
    assert grade({"Ada Park_5512_assignsubmission_file/h.py": LONG}, sheet.format("")).sheet == sheet.format(70)
    assert grade({"parkada_5512_9001_h.py": LONG}, sheet.format("")).sheet == sheet.format("")


@pytest.mark.parametrize(
    "sheet",
    [
        *(
            f"Name,Hanoi{hint}\nada,\n"
            for hint in (" /20", "/20", " (out of 20)", " 20 pts", " (20)", " [max 20]", " (20%)")
        ),
        "Name,Hanoi\nPoints Possible,20\nada,\n",
        "Name,Hanoi\nMaximalpunktzahl,20\nada,\n",
        "Name,Hanoi\nada,\nbo,17/20\n",
        "Name,Hanoi\nada,\n,out of 20\n",
        "Name,Hanoi,Hanoi - Max Points\nada,,20\n",
        "Name,Hanoi\nada,\nMax,20\n",
        "Name,Hanoi\n,/20\nada,\n",
        "Out of,20\nName,Hanoi\nada,\n",
        "Week 3: marks out of 20\nName,Hanoi\nada,\n",
        "Name,Hanoi,Max points\nada,,20\n",
    ],
)
def test_a_hint_of_another_total_needs_points(grade, sheet):
    refused = grade({"ada.py": LONG}, sheet)
    assert (refused.status, "--points" in refused.said, refused.out.exists()) == (2, True, False)
    assert grade({"ada.py": LONG}, sheet, "--points", 20).sheet == sheet.replace("ada,", "ada,14")
    assert grade({"ada.py": LONG}, sheet.replace("20", "100")).sheet.count("ada,70") == 1


@pytest.mark.parametrize(
    ("sheet", "cell"),
    [
        ("Name,Hanoi (%)\nada,\n", "50"),
        ("Name,Hanoi\nada,\nbo,85%\n", "50%"),
        ("Name,Hanoi\nMax Müller,85\nada,\n", "20"),
    ],
)
def test_a_percentage_column_gets_a_percentage(grade, sheet, cell):
    assert grade({"ada.py": WRONG}, sheet, "--sizes", "1-2").sheet == sheet.replace("ada,", f"ada,{cell}")


@pytest.mark.parametrize(
    ("title", "status"),
    [
        *(
            (f"Hanoi{end}", 2)
            for end in (" max. 20", " (max=20)", "_out_of_20", " su 30", " (20分)", " (из 20)", " 0-20")
        ),
        *(
            (title, 0)
            for title in ("Hanoi (due 1/15)", "Hanoi (2027)", "Hanoi part 1 of 2", "CS101 lab 12", "Übung 12")
        ),
    ],
)
def test_a_number_in_a_title_is_a_total_unless_it_is_something_else(grade, title, status):
    assert grade({"ada.py": LONG}, f"Name,{title}\nada,\n", column=title).status == status


def test_each_member_of_a_group_in_the_sheet_gets_its_score(grade):
    sheet = "Name,Team,Hanoi\nAda Park,Team Red,{}\nLi Wu,Blue,\nBo Li,Team Red,{}\n"
    assert grade({"team_red_hanoi.py": LONG}, sheet.replace("{}", "")).sheet == sheet.format(70, 70)


def test_what_is_already_there_is_kept(grade):
    files = {f"{name}.py": LONG for name in ("ada", "bo", "cy", "di", "ed")}
    sheet = "Name,Hanoi,Late\nada,{},\nbo,{},yes\ncy,{},no\ndi,Excused,\ned,-,\n"
    run = grade(files, sheet.format("", 85, "70.00"))
    assert run.sheet == sheet.format(70, 85, "70.00")
    assert [name for name in files if f"{name[:-3]} has" in run.needs] == ["bo.py", "di.py", "ed.py"]
    assert [row["student"] for row in run.table("grades.csv") if row["late"]] == ["bo"]
    assert grade(files, sheet.format("", 85, "70.00"), "--replace").sheet == sheet.format(70, 70, 70)


@pytest.mark.parametrize(
    ("sheet", "column", "said"),
    [
        ("ID,Lab 1\n1,\n", "Hanoi", "its columns are 'ID', 'Lab 1'"),
        ("ID,Hanoi (1),Hanoi (2)\n1,,\n", "Hanoi", "several columns"),
        ("ID,Hanoi\n1,\n", "ID", "says who the student is"),
        ("ID,Max points\n1,\n", "Max points", "says what the work is worth"),
        ("Bench,Hanoi\n1,\n", "Hanoi", "--id-column"),
        ("Name,Hanoi\nPark, Ada,3\n", "Hanoi", "line 2: this row has more cells"),
        ('ID,Hanoi\n"1,\n2,\n', "Hanoi", "line 2: this is not valid CSV"),
        ("ID,Hanoi\n1,B+\n2,\n", "Hanoi", "letters"),
        ('Student,ID,Section,Hanoi (7)\nPoints Possible,,,"1,000"\nA,1,A,\n', "Hanoi", "not clearly a number"),
        ("Student,ID,Section,Hanoi (7)\nPoints Possible,,,0.00\nA,1,A,\n", "Hanoi", "worth 0"),
        ("Student,ID,Section,Hanoi (7)\nA,1,A,\n", "Hanoi", "say it with --points"),
        ("PK\3\4\0", "Hanoi", "save it as .xlsx or CSV"),
        ("\xd0\0", "Hanoi", "old workbook"),
        ("", "Hanoi", "no column"),
    ],
)
def test_a_sheet_that_cannot_be_filled_says_why_before_any_grading(grade, sheet, column, said):
    run = grade({"ada.py": CORRECT}, sheet, column=column)
    assert (run.status, run.out.exists()) == (2, False)
    assert said in run.said


def test_a_workbook_keeps_its_formulas_and_other_sheets(grade, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "=1+1"])
    marks = book.create_sheet("Marks")
    for row in (["Spring"], ["ID", "Hanoi", "Total"], [42, None, "=B3*2"], [43, "=B3"], [44, 85], [45, None]):
        marks.append(row)
    marks["A3"].number_format = "0000"
    path = tmp_path / "marks.xlsx"
    book.save(path)
    files = {"0042.py": LONG, "43.py": LONG, "44.py": LONG, "45.py": IDLE}
    filled = openpyxl.load_workbook(grade(files, path).out / "gradebook.xlsx")
    assert list(filled["Marks"].values)[2:] == [(42, 70, "=B3*2"), (43, "=B3", None), (44, 85, None), (45, 0, None)]
    assert filled["Sheet"]["B1"].value == "=1+1"

    marks["B3"].number_format = '0"/20"'
    book.save(path)
    assert "out of 20" in grade(files, path).said

    marks["B3"].number_format = "0%"
    book.copy_worksheet(marks)
    book.save(path)
    assert "--column 'Marks!Hanoi'" in grade(files, path).said
    assert (
        openpyxl.load_workbook(grade(files, path, column="Marks!Hanoi").out / "gradebook.xlsx")["Marks"]["B3"].value
        == 0.7
    )


@given(st.lists(st.text('a ,;"\n', max_size=4), min_size=1, max_size=5), st.integers(0, 6), st.booleans())
def test_changing_a_cell_changes_no_other(cells, column, quote_all):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerow(cells)
    table = TextTable(None, b"", io.StringIO(text.getvalue(), newline="").readlines(), ",")
    table.rows()
    expected = cells + [""] * (column + 1 - len(cells))
    expected[column] = "7,5"
    assert list(csv.reader(io.StringIO(table.whole(column, {1: "7,5"}).decode(), newline=""))) == [expected]
