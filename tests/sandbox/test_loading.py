"""Submissions as students bring them."""

from textwrap import indent

import pytest
from helpers import CORRECT, WRONG, correct_after, exercise, graded, notebook, variant, with_body, write

from grader import UsageError, check

USES_HELPER = CORRECT.replace("dest.push(src.pop())", "step(src, dest)")
HELPER = "def step(a, b):\n    b.push(a.pop())\n"


def checked(path):
    return check(path, exercise(sizes="1-3"))


@pytest.mark.parametrize(
    "content",
    [
        ("# Hanói\n" + CORRECT).encode("utf-8-sig"),
        ("# Hanói\n" + CORRECT).encode("utf-16"),
        ("# Hanói\n" + CORRECT).encode("cp1252"),
        ("# coding: latin-1\n" + correct_after("assert 'é' == '\\xe9'")).encode("latin-1"),
        ("#!/usr/bin/python\n# -*- coding: shift_jis -*-\n" + correct_after("assert len('表') == 1")).encode(
            "shift_jis"
        ),
        CORRECT.replace("\n", "\r\n").encode(),
        CORRECT.replace("\n", "\r").encode(),
        CORRECT.replace("    ", "\t").rstrip().encode(),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, content):
    report = checked(write(tmp_path, {"solution.py": content}) / "solution.py")
    assert (report.status, report.findings) == ("passed", ())


@pytest.mark.parametrize(
    "files",
    [
        {"solution.py": CORRECT, "old.py": WRONG},
        {"Solution.PY": CORRECT, "old.py": WRONG},
        {"src/solution.py": CORRECT, "old.py": WRONG},
        {"solution.py": CORRECT, "backup/solution.py": WRONG},
        {"a/b/Hanoi.py": CORRECT, "notes.py": "# def solve(n, a, b, c):\n'''\ndef solve(): pass\n'''"},
        {"hanoi.py": CORRECT, "test_hanoi.py": "from hanoi import solve", "broken.py": "def ("},
        {"hanoi.py": CORRECT, "copy/hanoi.py": CORRECT},
        {"hanoi.py": CORRECT, "draft.ipynb": notebook(WRONG)},
        {"hanoi.py": CORRECT, ".old/solution.py": WRONG, "._hanoi.py": b"\0\5", "data.py": b"\0"},
        {"hanoi.py": CORRECT, "env/pyvenv.cfg": "", "env/lib/solution.py": WRONG},
        {"my hanoi (1).py": CORRECT},
        {"random.py": "import random\n" + correct_after("random.random()")},
        {"solution.py": "from moves import *\n" + USES_HELPER, "moves.py": HELPER},
        {"p/solution.py": "from .moves import step\n" + USES_HELPER, "p/moves.py": HELPER},
        {"p/solution.py": "from p.moves import step\n" + USES_HELPER, "p/moves.py": HELPER, "p/__init__.py": ""},
        {"solution.py": "from lib.moves import step\n" + USES_HELPER, "lib/moves.py": HELPER},
        {"solution.py": "from queue import step\n" + USES_HELPER, "queue.py": HELPER},
        {"solution.py": "import html.parser\n" + CORRECT, "html/make.py": ""},
        {"solution.py": "from work import solve", "work.py": CORRECT},
    ],
    ids=lambda files: " ".join(files),
)
def test_the_right_file_of_a_folder_is_graded(tmp_path, files):
    report = checked(write(tmp_path, files))
    assert (report.status, report.findings) == ("passed", ())


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.py": CORRECT, "b/c.py": WRONG, "d.py": ""}, "a.py, b/c.py."),
        ({"a/solution.py": CORRECT, "b/solution.py": WRONG}, "a/solution.py, b/solution.py"),
        ({"a.py": "", "b.py": ""}, "No file defines"),
        ({"essay.pdf": "%PDF-"}, "only essay.pdf"),
        ({"solution.py": b"\0\1", "old.py": CORRECT}, "binary"),
        ({"solution.py": "# coding: klingon\n"}, "coding line"),
        ({"a.ipynb": "[" + "{}," * 800_000 + "1]"}, "too much output"),
        ({"a.ipynb": "[1]"}, "not a Jupyter notebook"),
        ({"a.py": "def solve(n, a, b, c)\n", "b.py": ""}, "expected ':'"),
        ({"solution.py": "from moves import step\n" + USES_HELPER, "moves.py": "def step(:"}, "cannot read the code"),
        (
            {"solution.py": "if __name__ == 'main':\n    def solve(): pass"},
            "does not run when the file is imported",
        ),
        ({"solution.py": CORRECT + "solve = None"}, "given another value"),
        ({"solution.py": "x = " + "-" * 50_000 + "1"}, "cannot read the code"),
    ],
    ids=range(13),
)
def test_a_folder_that_cannot_be_run_says_why(tmp_path, files, said):
    report = checked(write(tmp_path, files))
    assert (report.status, report.score) == ("not-run", 0)
    assert said in report.headline.message


def test_a_file_sees_no_neighbour(tmp_path):
    write(tmp_path, {"ada.py": "from bob import solve", "bob.py": CORRECT})
    report = checked(tmp_path / "ada.py")
    assert (report.score, report.headline.message) == (0, "The module bob is not available in the grader (n = 1).")


def test_a_notebook_is_its_code_cells(tmp_path):
    cells = [
        "%%time\n!pip install x\n%matplotlib inline\nk = (5\n  % 3)",
        "oops = (",
        WRONG,
        CORRECT,
        " assert k == 2\n display(k)\n from IPython.display import HTML, clear_output",
        "solve?",
    ]
    report = checked(write(tmp_path, {"Hanoi.ipynb": notebook(*cells)}) / "Hanoi.ipynb")
    assert report.status == "passed"
    assert [finding.source for finding in report.findings] == ["oops = ("]


def test_a_notebook_whose_function_does_not_parse_has_a_syntax_error(tmp_path):
    report = checked(write(tmp_path, {"a.ipynb": notebook("x = 1", "def solve(n, from, b, c): pass")}))
    assert (report.status, report.headline.cause, report.headline.line) == ("not-run", "reserved-word", 4)


def test_a_missing_path_is_the_callers_mistake(tmp_path):
    with pytest.raises(UsageError, match="nowhere"):
        check(tmp_path / "nowhere.py")


@pytest.mark.parametrize(
    "demo",
    [
        "input('n? ')",
        "raise SystemExit(3)",
        "__import__('os')._exit(0)",
        "__import__('os').abort()",
        "import turtle",
        "1 / 0",
        "while True: print('again')",
        "9**9**9",
        "hoard = [bytearray(2**20) for _ in iter(int, 1)]",
        "(lambda f: f(f))(lambda f: f(f))",
        "open('disks.txt').read()",
        "int(open(0).read())",
    ],
)
@pytest.mark.parametrize("where", ["solution.py", "helper.py"])
def test_top_level_code_costs_no_marks(short_fuse, demo, where):
    files = {
        "solution.py": "import helper\n" + correct_after("assert helper.READY and FIRST"),
        "helper.py": "READY = True",
    }
    files["solution.py"] += "\nFIRST = True"
    files[where] = f"x = 1\n{demo}\n{files[where]}"
    report = graded(files, short_fuse)
    assert report.status == "passed"
    assert [(f.code, f.severity, f.file, f.line) for f in report.findings] == [("top-level-code", "warning", where, 2)]


def test_one_absent_module_does_not_lose_the_others_on_its_line():
    assert graded("import numpy, math\n" + correct_after("math.sqrt(n)")).status == "passed"


def test_a_function_that_needs_failed_top_level_code_is_told_so():
    report = graded("\ndisks = open('n.txt')\n" + correct_after("assert disks"))
    assert (report.score, report.headline.line) == (0, 2)
    assert "The file n.txt is not available" in report.headline.message
    assert report.headline.rule == "solve needs disks, which was never set because this line failed."


def test_statement_by_statement_is_still_one_module():
    top = '"""doc"""\nfrom __future__ import annotations\nimport dataclasses\n"not doc"\nx: Missing = 1\n'
    top += "@dataclasses.dataclass\nclass P:\n    a: Missing\n"
    assert (
        graded(top + correct_after("assert __doc__ == 'doc' and P(1).a == x and __name__ != '__main__'")).findings == ()
    )


@pytest.mark.parametrize("home", ["helper", "sys", "builtins"])
def test_every_case_starts_afresh(home):
    once = f"if not hasattr({home}, 'done'):\n    {home}.done = True\n    move(n, src, buf, dest)"
    assert graded({"solution.py": with_body(once, f"import {home}"), "helper.py": ""}).status == "passed"


def test_a_count_that_is_started_under_the_main_guard_works():
    main = "if __name__ == '__main__':\n    count = 0\n    log = []\n    input()"
    report = graded(correct_after("global count\ncount += 1\nlog.append(n)\nassert count == len(log) == 1", main))
    assert (report.score, report.findings) == (30, ())


def test_a_function_that_uses_the_programs_size_and_not_its_own_gains_nothing():
    main = "if __name__ == '__main__':\n    size = int(input())\n    solve(size, [], [], [])"
    report = graded(with_body("move(size, src, buf, dest)", main), sizes="1-4")
    assert [case.score for case in report.cases] == [0, 0, 10, 0]


def test_a_demo_that_spoils_a_global_through_an_inner_function_is_named():
    top = "done = []\ndef work(*given):\n    done or move(*given)\n    done.append(1)\nwork(0, [], [], [])"
    source = with_body("work(n, src, buf, dest)", top)
    report = graded(source)
    assert (report.score, report.headline.cause) == (0, "demo-changes-state")
    assert report.headline.cause_line == len(source.splitlines())


def test_no_global_is_invented():
    report = graded(correct_after("global count\ncount += 1", "def main():\n    count = 0"))
    assert (report.score, report.headline.code, report.headline.line) == (0, "exception", 3)


COUNTING = """
import contextlib, io, sys, unittest.mock
def hanoi(n, a, c, b):
    global count
    if n:
        hanoi(n - 1, a, b, c)
        count += 1
        print(f"Move disk {n} from {a} to {c}")
        hanoi(n - 1, b, c, a)
if __name__ == "__main__":
"""


@pytest.mark.parametrize(
    "main",
    [
        "count = 0\nwith contextlib.redirect_stdout(io.StringIO()): hanoi(2, *'ACB')",
        "count = 0\nwith unittest.mock.patch('builtins.print'): hanoi(2, *'ACB')",
        "name, n = input('Name? '), int(input('Disks? '))\ncount = 0\nhanoi(n, *'ACB')",
        "n = int(sys.stdin.read())\ncount = 0\nhanoi(n, *'ACB')",
        "count, print = 0, lambda text: None\nhanoi(2, *'ACB')",
        "count = 0\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nhanoi(2, *'ACB')",
        "count = 0\nwhile True:\n    try: assert input() == 'y'; break\n    except Exception: pass",
    ],
    ids=range(7),
)
def test_a_program_may_ask_several_questions_and_capture_its_own_call(main):
    assert graded(COUNTING + indent(main, "    "), exercise("hanoi-printed", sizes="1-3")).score == 30


@pytest.mark.parametrize("stream", ["sys.stdout", "io.TextIOWrapper(sys.stdout.buffer)"])
def test_a_stream_that_the_program_has_kept_is_still_heard(stream):
    source = COUNTING.replace('{c}")', '{c}", file=out)') + f"    count, out = 0, {stream}\n    hanoi(2, *'ACB')"
    assert graded(source, exercise("hanoi-printed", sizes="1-3")).score == 30


@pytest.mark.parametrize("silence", ["sys.stdout = open('moves.txt', 'w')", "def print(text): pass"])
def test_output_that_the_file_always_sends_elsewhere_is_no_answer(silence):
    source = COUNTING.replace("def hanoi", f"{silence}\ndef hanoi") + "    count = 0\n    hanoi(2, *'ACB')"
    assert graded(source, exercise("hanoi-printed", sizes="1-3")).headline.code == "no-moves"


@pytest.mark.parametrize("setting", ["count = 0", "count, other = 0, 1", "count = count + 1 \\\n    ; count = 0"])
def test_a_counter_that_the_program_never_comes_to_is_explained(setting):
    report = graded(f"{COUNTING}    n = int(sys.argv[1])\n    {setting}", exercise("hanoi-printed", sizes="1-3"))
    assert f"Line {11 + len(setting.splitlines())} sets it, but had not run" in report.headline.message


def test_the_function_itself_gets_no_input_in_either_way():
    assert graded(with_body("move(int(input()), src, buf, dest)", "solve(0, [], [], [])")).score == 0


def test_wrong_code_is_explained_without_what_its_demo_added(tmp_path):
    source = "out = []\ndef f(n):\n    out.append(('A', 'B'))\n    return out\nf(1)"
    returning = variant(tmp_path, "call: f(n)\nsizes: 1\nanswer: {by: returning, labels: [A, B, C]}")
    assert graded(source, returning).headline.code == "wrong-final-state"


NAMING = correct_after("assert '表' == '\\u8868'")


@pytest.mark.parametrize(
    "content",
    [
        NAMING.encode("gbk"),
        NAMING.encode(),
        NAMING.encode("utf-16"),
        f"# 表\n# coding: shift_jis\n{NAMING}".encode("shift_jis"),
        f"# coding: utf-8\n{NAMING}".encode("gbk"),
    ],
    ids=["the exercise's", "utf-8", "utf-16", "its own coding line", "a coding line that is untrue"],
)
def test_the_exercises_encoding_is_for_files_that_are_in_no_other(tmp_path, content):
    on = variant(tmp_path, "sizes: 1-3\nencoding: gbk")
    assert check(write(tmp_path, {"a.py": content}) / "a.py", on).score == 30


def test_only_a_file_that_could_not_be_read_has_that_cause(tmp_path):
    write(tmp_path, {"a.py": NAMING.encode("gbk"), "b.py": f"# \N{REPLACEMENT CHARACTER}\n{WRONG}"})
    headline = check(tmp_path / "a.py", exercise(sizes="1-3")).headline
    assert (headline.cause, headline.cause_line) == ("not-utf-8", 2)
    assert check(tmp_path / "b.py", exercise(sizes="1-3")).headline.cause == "wrong-stacks-in-call"


@pytest.mark.parametrize("encoding", ["klingon", "base64", "utf-16", "idna", "''"])
def test_an_encoding_that_no_file_is_in_is_refused(tmp_path, encoding):
    with pytest.raises(UsageError, match=r"line 3.*no encoding"):
        variant(tmp_path, f"encoding: {encoding}")
