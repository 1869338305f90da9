"""Who sent what: no student vanishes, no two merge, and only code that was judged earns a score."""

import html
import json
import re
import sys
import zipfile

import pytest
from helpers import CORRECT, IDLE, LONG, WRONG, notebook, tarred, write, zipped

USES_HELPER = "from moves import step\n" + CORRECT.replace("dest.push(src.pop())", "step(src, dest)")
HELPER = "def step(a, b): b.push(a.pop())"
OTHER_PROBLEM = "def solve(word):\n    return word[::-1]\n"
PDF = "%PDF-1.4"
NO_CODE, LOOK = "no-code", "needs-look"


def moodle(name, number, file="h.py"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def brightspace(date, file="h.py"):
    return f"1-7 - Ada Park - {date}/{file}"


CLASSES = {
    "files and folders": (
        {"ada.py": CORRECT, "ada.pdf": PDF, "bo/a/b.py": LONG, "README.md": ""},
        {"ada": 100, "bo": 70},
    ),
    "a report with its code": (
        {"ada.py": CORRECT, "ada_report.pdf": PDF, "ada_li.pdf": PDF},
        {"ada": 100, "ada_li": NO_CODE},
    ),
    "wrapped twice": ({"a/b/ada.py": CORRECT, "a/b/bo.py": LONG, ".DS_Store": ""}, {"ada": 100, "bo": 70}),
    "wrapped, with one solution": ({"class/ada.py": CORRECT, "class/bo.pdf": PDF}, {"ada": 100, "bo": NO_CODE}),
    "a zip in the source": ({"inner.zip": zipped({"ada.py": CORRECT, "bo.py": IDLE})}, {"ada": 100, "bo": 0}),
    "tars": ({"all.tar.xz": tarred({"ada/h.py": CORRECT, "bo/h.py": LONG}, "xz")}, {"ada": 100, "bo": 70}),
    "a student's tar": ({"ada.tar.gz": tarred({"h.py": CORRECT}), "bo.py": LONG}, {"ada": 100, "bo": 70}),
    "sections": (
        {"monday/ada.py": CORRECT, "monday/bo.py": LONG, "friday/cy/h.py": IDLE, "friday/di/h.py": LONG},
        {"ada": 100, "bo": 70, "cy": 0, "di": 70},
    ),
    "small sections": (
        {"Monday/s01.py": CORRECT, "Monday/s02.py": LONG, "Tuesday/li_wu.py": LONG, "Tuesday/omar.pdf": PDF},
        {"s01": 100, "s02": 70, "li_wu": 70, "omar": NO_CODE},
    ),
    "a folder of late work": (
        {"ada.py": CORRECT, "bo.py": LONG, "cy.py": LONG, "late/bo.py": CORRECT, "late/di.py": LONG},
        {"ada": 100, "bo": LOOK, "cy": 70, "di": 70},
    ),
    "drafts with odd names": (
        {**{f"ada/{name}.py": CORRECT for name in ("fast", "pegs", "rings")}, "bo/h.py": LONG},
        {"ada": 100, "bo": 70},
    ),
    "more that is not code": (
        {
            "ada.py": "public class A {}",
            "bo.py": "https://example.edu/x",
            "cy_li.xlsx": "",
            "di/h.py": IDLE,
            "di/h.txt": LONG,
        },
        {"ada": NO_CODE, "bo": NO_CODE, "cy_li": NO_CODE, "di": LOOK},
    ),
    "Canvas: a second part like a resubmission": (
        {"ada_311_9001_p.py": LONG, "ada_311_9002_p-2.py": IDLE},
        {"ada": LOOK},
    ),
    "a lone student": ({"ada/pegs.py": USES_HELPER, "ada/moves.py": HELPER}, {"ada": 100}),
    "a lone student with drafts": ({"ada/hanoi.py": CORRECT, "ada/src/hanoi_old.py": CORRECT}, {"ada": 100}),
    "one name twice": ({"ada.py": CORRECT, "ada.zip": zipped({"x.py": LONG})}, {"ada.py": 100, "ada.zip": 70}),
    "environments": (
        {
            "ada/pyvenv.cfg": "",
            "ada/src/h.py": CORRECT,
            "ada/lib/solution.py": IDLE,
            "bo/h.py": LONG,
            "bo/env/pyvenv.cfg": "",
            "bo/env/lib/solution.py": CORRECT,
            "cy/p/pyvenv.cfg": "",
            "cy/p/h.py": CORRECT,
            "di/pyvenv.cfg": "",
            "venv/pyvenv.cfg": "",
        },
        {"ada": 100, "bo": 70, "cy": 100, "di": NO_CODE},
    ),
    "like Canvas, with one user": (
        {"lab_3_20417_h.py": CORRECT, "lab_3_20562_h.py": LONG},
        {"lab_3_20417_h": 100, "lab_3_20562_h": 70},
    ),
    "like Canvas, with own names": (
        {"cs1_27_417_a.py": CORRECT, "cs1_27_562_b.py": LONG},
        {"cs1_27_417_a": 100, "cs1_27_562_b": 70},
    ),
    "like Canvas, with one file id": (
        {"ada_2_1_h.py": CORRECT, "bo_3_1_h.py": LONG},
        {"ada_2_1_h": 100, "bo_3_1_h": 70},
    ),
    "like Canvas, in each folder": (
        {"ada/pegs_3_2027_h.py": CORRECT, "bo/pegs_3_2027_h.py": LONG},
        {"ada": 100, "bo": 70},
    ),
    "a classmate's name in one's own folder": (
        {"ada/h.py": CORRECT, "bo/h.py": CORRECT, "cy/ada_311_9001_h.py": IDLE},
        {"ada": 100, "bo": 100, "cy": 0},
    ),
    "one folder too high": (
        {"starter.py": IDLE, "all/ada_311_9001_h.py": CORRECT, "all/bo_312_9002_h.py": LONG},
        {"starter": 0, "ada": 100, "bo": 70},
    ),
    "Canvas: renamed helpers, notebooks and zips": (
        {
            "ada_LATE_311_9002_solution-1.py": USES_HELPER,
            "ada_LATE_311_9003_moves-0b9e3c1a-7d52-4c0e-9a41-5f6e7d8c9b0a.py": HELPER,
            "de_la_rosa_late_314_9006_work.zip": zipped({"work/Hanoi.ipynb": notebook(LONG)}),
            "team_1_315_9007_h.py-1.txt": WRONG,
        },
        {"ada": 100, "de_la_rosa": 70, "team_1": 20},
    ),
    "Canvas: the higher file id is newer": (
        {"b.zip": zipped({"ada_311_9001_solution.py": CORRECT}, day=9), "a.zip": zipped({"ada_311_9050_h.py": LONG})},
        {"ada": 70},
    ),
    "Canvas: unpacked into one folder": (
        {"ada_311_9001_solution.py": IDLE, "ada_311_9050_solution-1.py": LONG},
        {"ada": 70},
    ),
    "Canvas: two problems": ({"ada_311_9001_p-1.py": LONG, "ada_311_9002_p-2.py": OTHER_PROBLEM}, {"ada": 70}),
    "Canvas: a second problem like a resubmission": (
        {"ada_311_9001_p.py": LONG, "ada_311_9002_p-2.py": OTHER_PROBLEM},
        {"ada": LOOK},
    ),
    "the later download": (
        {"a.zip": zipped({moodle("Ada", 5): LONG}, day=9), "b.zip": zipped({moodle("Ada", 5): CORRECT})},
        {"Ada": 70},
    ),
    "downloads of one day": (
        {
            "a.zip": zipped({moodle("Ada", 5): CORRECT, moodle("Bo", 6): LONG}),
            "b.zip": zipped({moodle("Ada", 5): IDLE, moodle("Bo", 6): "# Again\n" + LONG}),
        },
        {"Ada": LOOK, "Bo": 70},
    ),
    "times with no colon": (
        {
            brightspace("Jan 2, 2027 926 AM"): IDLE,
            brightspace("Jan 2, 2027 1205 AM"): IDLE,
            brightspace("Jan 2, 2027 1015 AM"): LONG,
        },
        {"Ada Park": 70},
    ),
    "dates in French": (
        {brightspace("30 déc. 2026 2310"): CORRECT, brightspace("2 janv. 2027 926"): LONG},
        {"Ada Park": 70},
    ),
    "dates that cannot be read": (
        {brightspace("3-4-2027 926"): CORRECT, brightspace("4-3-2027 926"): LONG},
        {"Ada Park": LOOK},
    ),
    "times on one unreadable day": (
        {brightspace("3-4-2027 926"): CORRECT, brightspace("3-4-2027 1126"): LONG},
        {"Ada Park": 70},
    ),
    "full marks, then a PDF": (
        {brightspace("Jan 2, 2027 926 PM"): CORRECT, brightspace("Jan 3, 2027 926 PM", "r.pdf"): PDF},
        {"Ada Park": 100},
    ),
    "some marks, then a PDF": (
        {brightspace("Jan 2, 2027 926 PM"): LONG, brightspace("Jan 3, 2027 926 PM", "r.pdf"): PDF},
        {"Ada Park": LOOK},
    ),
    "the helper came first": (
        {brightspace("Jan 2, 2027 926 PM", "moves.py"): HELPER, brightspace("Jan 3, 2027 926 PM"): USES_HELPER},
        {"Ada Park": LOOK},
    ),
    "the helper came last": (
        {brightspace("Jan 3, 2027 926 PM", "moves.py"): HELPER, brightspace("Jan 2, 2027 926 PM"): USES_HELPER},
        {"Ada Park": LOOK},
    ),
    "the newest is worse": (
        {brightspace("Jan 2, 2027 926 PM", "solution.py"): CORRECT, brightspace("Jan 3, 2027 926 PM"): IDLE},
        {"Ada Park": 0},
    ),
    "which file": (
        {
            "ada/a.py": CORRECT,
            "ada/b.py": LONG,
            "bo/a.py": LONG,
            "bo/b.py": "# Again\n" + LONG,
            "cy/solution.py": IDLE,
            "cy/h.py": CORRECT,
            "di/solution.py": LONG,
            "di/old.py": IDLE,
            "ed/solution.py": "",
            "ed/h.py": LONG,
            "flo.py": IDLE,
        },
        {"ada": LOOK, "bo": 70, "cy": LOOK, "di": 70, "ed": 70, "flo": 0},
    ),
    "a zip beside the answer": (
        {
            "ada/h.py": LONG,
            "ada/old.zip": zipped({"solution.py": CORRECT}),
            "bo/h.py": IDLE,
            "bo/w.zip": zipped({"h.py": LONG}),
        },
        {"ada": 70, "bo": LOOK},
    ),
    "what is not code": (
        {
            "ada.py.txt": CORRECT,
            "bo.java": "class A {}",
            "cy.py": PDF,
            "di.py": r"{\rtf1 def solve}",
            "ed/build.py": "x = 1",
            "ed/Hanoi.java": "",
            "flo.py": "def solve(",
            "gil.py": "",
        },
        {"ada": 100, "bo": NO_CODE, "cy": NO_CODE, "di": NO_CODE, "ed": LOOK, "flo": 0, "gil": 0},
    ),
}


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("kind", ["zip", "folder"])
def test_each_student_gets_their_own_score_or_is_listed(grade, tmp_path, name, kind):
    files, expected = CLASSES[name]
    run = grade(write(tmp_path, {"d.zip": zipped(files)}) / "d.zip" if kind == "zip" else files)
    assert (run.status, run.scores) == (0, expected)
    listed = re.findall(
        r"(?m)^    (\w[^:(]*?)(?: \(\w+\))?:", re.split("Not in feedback.zip|May be a group", run.needs)[0]
    )
    assert set(listed) == {name for name, score in expected.items() if score in (NO_CODE, LOOK)}
    listed = [row["file"].partition("/")[2] for row in run.table("files.csv")]
    for path in files:
        assert any(
            each == path or (each.startswith(path + "/") or (each.endswith("/") and path.startswith(each)))
            for each in listed
        )


def test_files_csv_says_what_became_of_each_file(grade):
    files = {
        "ada/h.py": CORRECT,
        "ada/a.pdf": "",
        "ada/.git/a": "",
        "ada/.git/b": "",
        "bo.zip": zipped({"h.py": ""}),
        "x.csv": "",
    }
    assert [
        (row["file"], row["student"], row["fate"].partition(":")[0]) for row in grade(files).table("files.csv")
    ] == [
        ("download/ada/a.pdf", "ada", "not code"),
        ("download/ada/.git/", "ada", "hidden, or made by a tool"),
        ("download/ada/h.py", "ada", "read as code"),
        ("download/bo.zip", "bo", "an archive, which was opened"),
        ("download/bo.zip/h.py", "bo", "read as code"),
        ("download/x.csv", "", "set aside"),
    ]


def test_the_site_is_named_and_can_be_overruled(grade):
    files = {"ada_311_9001_h.py": CORRECT, "ada_311_9002_x.py": CORRECT}
    assert "Taken as from Canvas" in grade(files).said
    assert list(grade(files, None, "--site", "none").scores) == ["ada_311_9001_h", "ada_311_9002_x"]
    assert list(grade({"a_2_1_h.py": CORRECT, "b_3_1_h.py": LONG}, None, "--site", "Canvas").scores) == ["a", "b"]
    assert "named as in a download from Moodle" in grade(files, None, "--site", "moodle").said
    assert "blackboard, brightspace, canvas, gradescope, moodle, none, sakai" in grade(files, None, "--site", "x").said


def paragraphs(code):
    return "".join(f"<p>{html.escape(line).replace('  ', '&nbsp; ')}</p>\n" for line in code.splitlines())


@pytest.mark.parametrize(
    ("text", "score"),
    [
        (f"<h1>Hanoi: Ada</h1><p>Here it is:</p><pre><code>{html.escape(CORRECT)}</code></pre><p>Thanks!</p>", 100),
        (f"<title>def x(</title><h1>Hanoi</h1><p>Hello!</p>{paragraphs(CORRECT)}", 100),
        ("<p>" + "<br>\n".join(line.replace(" ", "\xa0") for line in LONG.splitlines()) + "</p>", 70),
        (
            "".join(
                f'<p style="padding-left: {10 * (len(s) - len(s.lstrip()))}px;">{s.strip()}</p>'
                for s in CORRECT.splitlines()
            ),
            100,
        ),
        ("".join(f"<p>{line.strip()}</p>" for line in CORRECT.splitlines()), LOOK),
        ("<p>I will send it tomorrow.</p>", NO_CODE),
    ],
    ids=range(6),
)
def test_typed_code_is_code(grade, text, score):
    places = (
        "ada_311_text.html",
        "ada_5_assignsubmission_onlinetext/onlinetext.html",
        "1-7 - ada - Jan 2, 2027 926 PM/Text.html",
        "ada(a)/ada(a)_submissionText.html",
    )
    for place in places:
        assert grade({place: text}).scores == {"ada": score}
    receipt = f"Name: ada (a)\n\nSubmission Field:\n{text}\n\nComments:\nNone.\n\nFiles:\nNone."
    assert grade({"H_a_attempt_2027-01-02-10-00-00.txt": receipt}).scores == {"ada": score}


@pytest.mark.parametrize(
    ("archive", "said"),
    [
        (b"not a zip", "not a zip or tar file"),
        (zipped({"solution.py": " " * 50_000_000}), "larger than the limit"),
        (zipped({"solution.py": CORRECT}, method=zipfile.ZIP_BZIP2), "usual way"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"solution.py": ""})})})}), "3 deep"),
        (zipped({f"{i}.zip": zipped({}) for i in range(30)}), "20 of them"),
        (zipped({f"{i}{'x' * 60_000}": "" for i in range(80)}), "too many files"),
        (zipped({"a.tgz": tarred({"solution.py": CORRECT * 99})[:-30]}), "damaged"),
    ],
    ids=range(7),
)
def test_a_students_archive_that_is_refused_earns_no_zero(grade, archive, said):
    run = grade({"ada_311_9001_work.zip": archive})
    assert said in run.needs
    assert (run.status, run.table("grades.csv")[0]["score"]) == (0, "")


def test_damage_to_the_download_is_not_the_students(grade, tmp_path):
    content = zipped({"ada.py": CORRECT, "bo.py": ""}, method=zipfile.ZIP_STORED).replace(b"def solve", b"def salve")
    run = grade(write(tmp_path, {"d.zip": content}) / "d.zip")
    assert (run.status, run.scores) == (2, {"ada": "grader-error", "bo": 0})


def test_no_submissions_is_an_error_that_says_what_was_seen(grade):
    assert "it holds only a.java, notes.txt" in grade({"notes.txt": "", "a.java": ""}).said


def test_a_class_in_which_nothing_runs_is_questioned(grade):
    run = grade({f"{name}.py": CORRECT.replace("solve", "hanoi") for name in "abc"})
    assert "--call" in run.needs
    assert set(run.scores.values()) == {LOOK}


@pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
def test_a_link_to_a_classmate_is_not_followed(grade, tmp_path):
    folder = write(tmp_path / "class", {"ada/solution.py": CORRECT, "bo/notes.txt": ""})
    for link in ("bo/solution.py", "cy.py"):
        (folder / link).symlink_to(folder / "ada/solution.py")
    (folder / "di").symlink_to(folder / "ada")
    assert grade(folder).scores == {"ada": 100, "bo": NO_CODE, "cy": NO_CODE, "di": NO_CODE}


def test_names_decide_nothing_and_stay_text(grade, tmp_path):
    names = ["../../escaped", "/tmp/absolute", "C:\\x", "=cmd|' x'!A0", "a;=1+1", "<img src=x>", "CON", "Ada", "ada"]
    download = write(tmp_path / "in", {"d.zip": zipped({f"{name}.py": CORRECT for name in [*names, "é" * 300]})})
    run = grade(download / "d.zip", None, "--format", "json")
    assert not [path for path in tmp_path.rglob("*.py") if path.is_file()]
    rows = run.table("grades.csv")
    assert len({row["report"].casefold() for row in rows}) == len(names) + 1
    assert {"'=cmd|' x'!A0", "a;'=1+1"} <= {row["student"] for row in rows} & {
        row["student"] for row in run.table("files.csv")
    }
    assert all(json.loads((run.out / row["report"]).read_text())["score"] == 100 for row in rows)
    assert "<img" not in (run.out / "index.html").read_text("utf-8")
    assert "escaped" not in (run.out / "students/Ada.html").read_text("utf-8")
