"""From a download to a folder of results."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import pytest
import yaml
from helpers import CORRECT, LONG, REPORT_SCHEMA, WRONG, command, exercise, notebook, write, write_zip
from hypothesis import given
from hypothesis import strategies as st

from grader.course import results, students
from grader.errors import GraderError, UsageError

USES_HELPER = "from moves import step\n" + CORRECT.replace("dest.push(src.pop())", "step(src, dest)")
HELPER = "def step(a, b): b.push(a.pop())"


def zipped(files, **options):
    return write_zip(io.BytesIO(), files, **options).getvalue()


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def receipt(name, *files):
    listing = "".join(f"\tOriginal filename: {original}\n\tFilename: {stored}\n\n" for original, stored in files)
    return f"Name: {name}\nAssignment: Lab_2\nCurrent Mark: Needs Marking\n\nFiles:\n{listing}"


PLATFORMS = {
    "canvas": (
        {
            "parkada_LATE_311_9002_solution-1.py": USES_HELPER,
            "parkada_LATE_311_9003_moves-0b9e3c1a-7d52-4c0e-9a41-5f6e7d8c9b0a.py": HELPER,
            "parkada_312_9004_my_hanoi_2_3.py": WRONG,
            "núñezjosé_313_9005_essay.pdf": "%PDF-",
            "de_la_rosa_late_314_9006_work.zip": zipped({"work/Hanoi.ipynb": notebook(LONG)}),
            "gonemo_999_9007_hanoi.py": CORRECT,
        },
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Hanoi (778),Hanoi 2 (779)\n,,,,,Manual Posting,\n"
        '    Points Possible,,,,,5.00,10.00\n"Park, Ada",311,0042,apark,A,{},1.50\n"Park, Ada",312,0043,apark2,A,{},\n'
        '"Núñez, José",313,0044,jn,A,{},\n"Rosa, Dee",314,0045,dr,A,{},\n"Gone, Mo",315,0046,mg,A,4.00,\n',
        ("Hanoi", "utf-8", ["5", "0.5", "0", "3.5"]),
    ),
    "moodle": (
        {
            "CS1/Ada Park_5512_assignsubmission_file/src/solution.py": CORRECT,
            "CS1/Ada Park_5512_assignsubmission_onlinetext/onlinetext.html": "hi",
            "CS1/Ada Park_5513_assignsubmission_file_/hanoi.py": WRONG,
            "CS1/José Núñez_5514_assignsubmission_file_hanoi.py": LONG,
            "CS1/Team Red_5515_assignsubmission_file/hanoi.py": CORRECT,
            "__MACOSX/CS1/._x": "",
        },
        "\ufeffID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert\r\n"
        'Teilnehmer/in5512;"Ada Park";ok;{};"15,00";-\r\nTeilnehmer/in5513;"Ada Park";ok;{};"15,00";-\r\n'
        'Teilnehmer/in5514;"José Núñez";ok;{};"15,00";-\r\nTeilnehmer/in5515;"Mo Li";ok;;"15,00";-\r\n',
        ("Bewertung", "utf-8", ["15", "1,5", "10,5"]),
    ),
    "blackboard": (
        {
            "Lab_2_a_park_attempt_2027-01-01-09-00-00_solution.py": WRONG,
            "Lab_2_a_park_attempt_2027-01-02-10-00-00.txt": receipt(
                "Ada Park (a_park)", ("moves.py", "Lab_2_a_park_attempt_2027-01-02-10-00-00_9f3a.py")
            ),
            "Lab_2_a_park_attempt_2027-01-02-10-00-00_hanoi.py": USES_HELPER,
            "Lab_2_a_park_attempt_2027-01-02-10-00-00_9f3a.py": HELPER,
            "Lab_2_park_attempt_2027-01-02-10-00-00.txt": receipt(
                "Bo Park (park)", ("solution.py", "Lab_2_a_park_attempt_2027-01-02-10-00-00_hanoi.py")
            ),
            "Lab_2_jn_attempt_2027-01-02-11-00-00_hanoi.py": LONG,
        },
        '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Hanoi [Total Pts: 20 Score] |44821"\r\n'
        '"Park"\t"Ada"\t"a_park"\t"0042"\t"{}"\r\n"Park"\t"Bo"\t"park"\t"0043"\t"{}"\r\n"Núñez"\t"José"\t"JN"\t""\t"{}"\r\n',
        ("Hanoi", "utf-16-le", ["20", "0", "14"]),
    ),
    "brightspace": (
        {
            "20481-7733 - Ada Park - Jan 2, 2027 926 AM/hanoi.py": WRONG,
            "20481-7733 - Ada Park - Jan 2, 2027 1205 AM/hanoi.py": WRONG,
            "20481-7733 - Ada Park - Jan 2, 2027 1015 AM/hanoi.py": CORRECT,
            "20481-7733 - Ada Park - Dec 30, 2026 1115 PM/hanoi.py": WRONG,
            "20482-7733 - Mary-Jo Núñez - Jan 2, 2027 926 PM - my - hanoi.py": LONG,
            "20483-7733 - Bo Li - Jan 2, 2027 926 PM/hanoi.py": CORRECT,
            "index.html": "comments",
        },
        "OrgDefinedId,Last Name,First Name,Hanoi Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n"
        "#0042,Park,Ada,{},#\r\n#20481,Núñez,Mary-Jo,{},#\r\n#0044,Li,Bo,,#\r\n#0045,Li,Bo,,#\r\n",
        ("Hanoi", "cp1252", ["10", "7"]),
    ),
    "repositories": (
        {
            "cs1-hanoi-apark/solution.py": CORRECT,
            "cs1-hanoi-apark/.git/HEAD": "",
            "cs1-hanoi-apark/env/pyvenv.cfg": "",
            "cs1-hanoi-bo-li/hanoi.py": WRONG,
            "cs1-hanoi-bo-li/env/pyvenv.cfg": "",
            "cs1-hanoi-bo-li/env/lib/solution.py": CORRECT,
            "scores.csv": "",
        },
        "Autumn term\n\nEmail,hanoi\nAPark@example.edu,{}\nbo-li@example.edu,{}\nli@example.edu\n",
        ("Hanoi", "utf-8", ["100", "10"]),
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_from_a_download_to_a_filled_gradebook(cli, tmp_path, platform):
    files, sheet, (column, encoding, expected) = PLATFORMS[platform]
    download = write_zip(tmp_path / "download.zip", files)
    write(tmp_path, {"export.csv": sheet.replace("{}", "").encode(encoding)})
    result = cli(
        "grade", download, "--out", tmp_path / "out", "--gradebook", tmp_path / "export.csv", "--column", column
    )
    assert result.status == 0
    assert (tmp_path / "out/gradebook.csv").read_bytes() == sheet.format(*expected).encode(encoding)
    listed = {
        "canvas": ["gonemo (999)", "Gone, Mo (315)"],
        "moodle": ["Team Red", "Mo Li"],
        "brightspace": ["could be"],
    }
    assert all(name in result.err for name in listed.get(platform, []))
    for row in grades(tmp_path / "out"):
        report = yaml.safe_load((tmp_path / "out" / row["report"]).read_text("utf-8"))
        REPORT_SCHEMA.validate(report)
        assert (report["status"], str(report["score"])) == (row["status"], row["score"])


def found(source):
    """Each student's files, or else why there are none."""
    with ExitStack() as stack:
        everyone = students.find(source, "solve", [], stack).students
        read = [(student.label, students.read(student, exercise())) for student in everyone]
    return {label: each.refusal.message if each.refusal else sorted(each.files) for label, each in read}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ada.py": "", "ada.pdf": "", "bo/a/b.py": "", "README.md": ""}, {"ada": ["ada.py"], "bo": ["a/b.py"]}),
        ({"a/b/ada.py": "", "a/b/bo.py": "", ".DS_Store": ""}, {"ada": ["ada.py"], "bo": ["bo.py"]}),
        ({"inner.zip": zipped({"ada.py": "", "bo.py": ""})}, {"ada": ["ada.py"], "bo": ["bo.py"]}),
        ({"ada/solution.py": "", "ada/moves.py": ""}, {"ada": ["moves.py", "solution.py"]}),
        ({"ada.py": "", "ada.zip": zipped({"x.py": ""})}, {"ada.py": ["ada.py"], "ada.zip": ["ada/x.py"]}),
        (
            {"ada/h.py": CORRECT, "ada/old.zip": zipped({"solution.py": ""}), "b.py": ""},
            {"ada": ["h.py"], "b": ["b.py"]},
        ),
        (
            {"ada.py": "", "bo.pdf": ""},
            {"ada": ["ada.py"], "bo": "The submission has no Python file or notebook, only bo.pdf."},
        ),
        (
            {"hw_1_27_ada.py": "", "hw_1_27_bo.py": ""},
            {"hw_1_27_ada": ["hw_1_27_ada.py"], "hw_1_27_bo": ["hw_1_27_bo.py"]},
        ),
        ({"LATE_anon_x7Qp2_91_h.py": "", "anon_k2_92_h.py": ""}, {"anon (x7Qp2)": ["h.py"], "anon (k2)": ["h.py"]}),
        ({"li_3_91_h-1.py": CORRECT, "li_3_92_h-2.py": ""}, {"li (3)": ["91/h.py", "h.py"]}),
        ({"li_3_91_h.py": CORRECT, "li_3_91_h (1).py": CORRECT}, {"li (3)": ["h.py"]}),
        (
            {"a/t.py": "import solve", "a/c.zip": zipped({"s.py": ""}), "b.py": ""},
            {"a": ["c/s.py", "t.py"], "b": ["b.py"]},
        ),
        ({f"1-7 - Li - Jan 2, 2027 926 PM - {name}": "" for name in ("h.py", "r.pdf")}, {"Li (1)": ["h.py"]}),
        ({"ada/h.py": "", "bo/pyvenv.cfg": "", "bo/h.py": ""}, {"ada": ["h.py"], "bo": ["h.py"]}),
        ({"c/ada.py": CORRECT, "c/solution.py": CORRECT}, {"ada": ["ada.py"], "solution": ["solution.py"]}),
        ({"ada/h.py": CORRECT, "ada/test_h.py": ""}, {"ada": ["h.py", "test_h.py"]}),
        ({"ada/src/h.py": CORRECT}, {"ada": ["src/h.py"]}),
        ({f"lab{n % 2}/s_{n}_9{n}_h.py": "" for n in (1, 2, 3, 4)}, {f"s ({n})": ["h.py"] for n in (1, 2, 3, 4)}),
        (
            {"li_3_91_h.py": WRONG, "li_3_92_h-1.py": CORRECT, "extra.py": ""},
            {"li (3)": ["h.py"], "extra": ["extra.py"]},
        ),
    ],
    ids=range(19),
)
@pytest.mark.parametrize("kind", ["zip", "folder"])
def test_a_zip_and_a_folder_hold_the_same_students(tmp_path, files, expected, kind):
    assert found(write_zip(tmp_path / "d.zip", files) if kind == "zip" else write(tmp_path, files)) == expected


@pytest.mark.parametrize(
    ("archive", "said"),
    [
        (b"not a zip", "not a zip file"),
        (zipped({"solution.py": " " * 50_000_000}), "larger than the limit"),
        (zipped({"solution.py": CORRECT}, method=zipfile.ZIP_BZIP2), "usual way"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"solution.py": ""})})})}), "3 deep"),
        (zipped({f"{i}.zip": zipped({}) for i in range(30)}), "20 of them"),
        (zipped({f"{i}{'x' * 60_000}": "" for i in range(80)}), "too many files"),
    ],
    ids=range(6),
)
def test_a_students_own_archive_is_read_within_limits(tmp_path, archive, said):
    assert said in found(write(tmp_path, {"ada.zip": archive, "bo.py": ""}))["ada"]


def test_damage_to_the_download_is_not_the_students(tmp_path):
    content = zipped({"ada.py": CORRECT, "bo.py": ""}, method=zipfile.ZIP_STORED).replace(b"def solve", b"def salve")
    with pytest.raises(GraderError, match="damaged"):
        found(write(tmp_path, {"d.zip": content}) / "d.zip")


def test_the_newest_attempt_is_never_guessed(tmp_path):
    with pytest.raises(GraderError, match="newest"):
        found(write(tmp_path, {f"1-2 - Ada Park - {day} déc. 2026 926/h.py": "" for day in (9, 10)}))


def test_no_submissions_is_an_error_that_says_what_was_seen(tmp_path):
    with pytest.raises(UsageError, match=r"no submissions.*a\.java, notes\.txt"):
        found(write(tmp_path, {"notes.txt": "", "a.java": ""}))


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
def test_a_link_to_a_classmate_is_not_followed(tmp_path):
    write(tmp_path, {"ada/solution.py": CORRECT, "bo/notes.txt": ""})
    for link in ("bo/solution.py", "cy.py"):
        (tmp_path / link).symlink_to(tmp_path / "ada/solution.py")
    (tmp_path / "di").symlink_to(tmp_path / "ada")
    assert [name for name, files in found(tmp_path).items() if isinstance(files, str)] == ["bo", "cy", "di"]


def test_names_decide_nothing_and_stay_text(cli, tmp_path):
    names = [
        "../../escaped",
        "/tmp/absolute",
        "C:\\x",
        "=cmd|' x'!A0",
        "a;=1+1",
        "<img src=x>",
        "CON",
        "Ada",
        "ada",
        "é" * 300,
    ]
    download = write_zip(tmp_path / "d.zip", {f"{name}.py": CORRECT for name in names})
    out = tmp_path / "deep/er/out"
    assert cli("grade", download, "--out", out, "--format", "json", "--sizes", 1).status == 0
    assert {path for path in tmp_path.rglob("*") if path.is_file() and not path.is_relative_to(out)} == {download}
    rows = grades(out)
    assert len({row["report"].casefold() for row in rows}) == len(names)
    assert {"'=cmd|' x'!A0", "a;'=1+1"} <= {row["student"] for row in rows}
    assert all(json.loads((out / row["report"]).read_text())["score"] == 10 for row in rows)
    assert "<img" not in (out / "index.html").read_text("utf-8")
    assert "escaped" not in (out / "students/Ada.html").read_text("utf-8")


@given(st.lists(st.text("aA-2 /.é", max_size=4), max_size=20))
def test_every_student_gets_files_of_their_own(labels):
    stems = results.file_stems(labels)
    assert len({stem.casefold() for stem in stems}) == len(labels)
    assert all(results._OUR_NAMES.fullmatch(f"students/{stem}.html") for stem in stems)


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".grader-lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class TestTheResultsFolder:
    @pytest.fixture
    def graded_once(self, cli, tmp_path):
        folder = write(tmp_path, {"ada.py": CORRECT, "bo.py": WRONG, "export.csv": "Name,H\nada,\nbo,\n"})
        assert (
            cli("grade", folder, "--out", folder / "out", "--gradebook", folder / "export.csv", "--column", "H").status
            == 0
        )
        return folder, folder / "out"

    def test_a_new_run_removes_what_is_stale_and_nothing_else(self, cli, graded_once):
        folder, out = graded_once
        write(out, {"students/notes.html": "mine", "mine.csv": "mine"})
        (folder / "bo.py").unlink()
        assert cli("grade", folder, "--out", out).status == 0
        assert [row["student"] for row in grades(out)] == ["ada"]
        ours = {".grader-files", "grades.csv", "index.html", "students/ada.html", "students/ada.yaml"}
        assert set(snapshot(out)) == ours | {"students/notes.html", "mine.csv"}

    def test_no_input_and_no_strangers_file_is_replaced(self, cli, graded_once):
        folder, out = graded_once
        write(folder, {"other/grades.csv": "mine"})
        before = snapshot(folder)
        assert (
            "is an input"
            in cli("grade", folder, "--out", out, "--gradebook", out / "gradebook.csv", "--column", "H").err
        )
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
