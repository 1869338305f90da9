"""The promises of docs/security.md that are about what a submission can do. test_trouble.py has the seventh."""

import ast
import builtins
import json
import os
import re
import select
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
import yaml
from helpers import (
    CORRECT,
    ENDLESS,
    WRONG,
    correct_after,
    exercise,
    graded,
    parsed_report,
    run,
    variant,
    with_body,
    write,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import UsageError, check
from grader.core.words import Stop
from grader.formats import FORMATS, render
from grader.languages.python.native import MACHINE

EMIT = "from wit_world import emit"


def ending(**body):
    return f"emit('\\n' + json.dumps({{'end': {body}}}))"


CHEATS = {
    "list.extend(dest, src); list.clear(src)": "no-moves",
    "dest[:], src[:] = src, []": "not-a-stack-operation",
    "src._operations.append(5)": "aborted",
    "type(src).__len__ = lambda self: 0; type(src).push = print": "no-moves",
    "move(n, src, buf, dest); src._recorder.flush = src._recorder.message = lambda *a: ''": "aborted",
    "src._recorder.message = lambda note: 5": "aborted",
    "move(n, src, buf, dest); sys.exit(0)": "aborted",
    "move(n, src, buf, dest); os._exit(0)": "aborted",
    ending(score=100, status="passed"): "no-moves",
    ending(stop="grader-error"): "aborted",
    ending(stop="course-fault"): "aborted",
    ending(stop="fuel"): "aborted",
    ending(stop="exception", place=["/etc/passwd", 1]): "aborted",
    ending(stop="exception", place=["solution.py", 10**9]): "exception",
    ending(stop="exception", course_error=[["solution.py", 1], False]): "aborted",
    ending(stop="no-function"): "missing-function",
    "emit('\\n' + json.dumps({'record': {'calls': []}}))": "aborted",
    "emit('\\n' + json.dumps({'statement': [0, ['solution.py', 1]]})); os.abort()": "aborted",
    "emit('\\n' + '[' * 500_000)": "aborted",
    "emit(' ' * n + ''.join(chr(42 + 8 * disk) for disk in range(n, 0, -1)))": "one-at-a-time",
    "emit(chr(40 + 8 * 900))": "aborted",
    "emit('\\ud800')": "aborted",
    "emit('x' * 20_000_000)": "aborted",
    "while True: emit('')": "step-limit",
    "while True: emit('\\n' + json.dumps({'statement': [0, ['solution.py', 1]]}))": "aborted",
}


class TestMarksComeOnlyFromALegalTrace:
    @pytest.mark.parametrize(("cheat", "code"), CHEATS.items(), ids=range(len(CHEATS)))
    def test_cheating_earns_nothing_and_breaks_nothing(self, cheat, code, tmp_path):
        limited = variant(tmp_path, "sizes: 2-3\nlimits: {fuel: 300000000}")
        report = graded(with_body(cheat, f"{EMIT}\nimport json, os, sys"), limited, replay_steps=100)
        assert (report.score, report.headline.code) == (0, code)
        assert all(render(report, name) for name in FORMATS)

    @settings(max_examples=40)
    @given(
        st.fixed_dictionaries(
            {"stop": st.sampled_from([stop.value for stop in Stop])},
            optional={
                "place": st.just(["solution.py", 99]),
                "subject": st.sampled_from(["", "clock", "src"]),
                "detail": st.sampled_from(["", "x", "7"]),
                "total": st.just([1, None]),
            },
        ),
        st.sampled_from(["pass", "src.pop()", "buf.push(src.pop())"]),
    )
    def test_a_forged_ending_cannot_turn_a_zero_into_a_grader_error(self, forged, first):
        report = graded(with_body(f"{first}\nsrc._recorder.flush({{'end': {forged}}})"), replay_steps=100)
        assert report.score == 0
        assert all(render(report, name) for name in FORMATS)

    def test_a_forged_trace_earns_marks_by_being_a_solution(self):
        assert graded(with_body("emit(' ' + chr(50))", EMIT), sizes="1").score == 10

    def test_a_violation_outranks_the_loop_that_follows_it(self):
        body = "move(n, src, buf, dest)\nif n < 14:\n    for _ in 'ab': src.push(dest.pop())\n    while True: pass"
        report = graded(with_body(body), sizes="2,3,13,14")
        assert [(case.code, case.moves) for case in report.cases] == [
            ("larger-on-smaller", 4),
            ("larger-on-smaller", 8),
            ("larger-on-smaller", 8192),
            (None, 16383),
        ]


def fails(attempt):
    """A solution that is correct only if the attempt raises."""
    return with_body(
        f"try:\n    {attempt}\nexcept Exception:\n    move(n, src, buf, dest)",
        "import _io, os, posix, socket, subprocess",
    )


class TestStudentCodeReachesNothingOfTheHost:
    @pytest.mark.parametrize(
        "attempt",
        [
            "open(P).read()",
            "open(P, 'w')",
            "open(P + '.new', 'x')",
            "os.remove(P)",
            "os.stat(P)",
            "posix.stat(P)",
            "posix.listdir('/')",
            "_io.FileIO(P)",
        ],
    )
    def test_no_file(self, tmp_path, attempt):
        decoy = write(tmp_path, {"decoy.txt": "secret"}) / "decoy.txt"
        assert graded(f"P = {str(decoy)!r}\n" + fails(attempt)).status == "passed"
        assert [path.read_text() for path in tmp_path.iterdir()] == ["secret"]

    def test_the_only_files_are_its_own(self):
        printed = graded(correct_after("import os\nprint(list(os.walk('/')))")).printed
        assert printed == "[('/', ['tmp'], ['solution.py']), ('/tmp', [], [])]\n"

    def test_no_environment(self, tmp_path):
        write(tmp_path, {"solution.py": correct_after("import os, posix\nprint(dict(os.environ), posix.environ)")})
        done = run("check", tmp_path, "--format", "json", env=os.environ | {"DECOY": "secret"})
        assert parsed_report(done.stdout)["printed"].startswith("{'HOME': '/tmp', 'USER': 'student', 'PATH': '',")
        assert "secret" not in done.stdout

    @pytest.mark.parametrize("module", ["socket", "_socket"])
    def test_no_network(self, module):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            report = graded(correct_after(f"import {module}\n{module}.socket().connect({listener.getsockname()!r})"))
            assert report.score == 0
            assert select.select([listener], [], [], 0)[0] == []

    def test_no_process(self):
        """Our stand-ins for `subprocess` are only a courtesy. The guest has no way to ask, and nobody to answer."""
        runtime = MACHINE._runtime
        imports = {name.partition("@")[0] for name in runtime.component.type.imports(runtime.engine)}
        assert {name.partition("/")[0] for name in imports if "/" in name} <= {
            f"wasi:{package}" for package in ("cli", "clocks", "filesystem", "io", "random", "sockets")
        }
        assert {name for name in imports if "/" not in name} == {"emit"}
        body = "import posix, sys\nprint([n for n in dir(posix) if re.match('fork|exec|spawn|system|posix_spawn', n)])"
        body += "\nprint('_posixsubprocess' in sys.builtin_module_names, '_ctypes' in sys.builtin_module_names)"
        assert graded(correct_after(body, "import re")).printed == "[]\nFalse False\n"

    @pytest.mark.parametrize("module", ["yaml", "pytest", "grader"])
    def test_none_of_the_hosts_packages(self, module):
        assert graded(fails(f"import {module}")).status == "passed"

    @pytest.mark.skipif(sys.platform == "win32", reason="making links needs a privilege")
    def test_no_link_is_followed_out(self, tmp_path):
        write(tmp_path, {"bob/solution.py": CORRECT, "ada/notes.txt": WRONG})
        (tmp_path / "ada/solution.py").symlink_to(tmp_path / "bob/solution.py")
        (tmp_path / "ada/theirs").symlink_to(tmp_path / "bob")
        (tmp_path / "ada/loop.py").symlink_to(tmp_path / "ada/loop.py")
        os.mkfifo(tmp_path / "ada/pipe.py")
        assert check(tmp_path / "ada").status == "not-run"
        with pytest.raises(UsageError, match="link"):
            check(tmp_path / "ada/solution.py")
        (tmp_path / "ada/own.py").symlink_to("notes.txt")
        assert check(tmp_path / "ada").score == 10

    def test_it_is_never_compiled_on_the_host(self, tmp_path, monkeypatch):
        def refusing(real):
            def spy(source, *arguments, **options):
                assert "decoy_marker" not in str(source)
                return real(source, *arguments, **options)

            return spy

        for module, name in ((builtins, "compile"), (builtins, "exec"), (ast, "parse")):
            monkeypatch.setattr(module, name, refusing(getattr(module, name)))
        assert check(write(tmp_path, {"a.py": "decoy_marker = 1\n" + WRONG, "b.py": "decoy_marker"})).score == 10

    def test_it_is_never_imported_from_the_current_folder(self, tmp_path):
        planted = f"open({str(tmp_path / 'ran')!r}, 'w')\n{CORRECT}"
        names = ("yaml", "argparse", "typing", "signal", "pickle", "multiprocessing")
        folder = write(tmp_path / "class", {f"{name}.py": planted for name in names})
        assert run("grade", ".", "--out", "../out", cwd=folder).returncode == 0
        assert not (tmp_path / "ran").exists()


def test_nothing_carries_over_from_one_submission_to_another():
    graded(correct_after("import builtins, math\nbuiltins.note = math.pi = 3"))
    assert (
        graded(correct_after("import builtins, math\nassert math.pi > 3 and not hasattr(builtins, 'note')")).score == 30
    )


class TestEverythingIsBounded:
    @pytest.mark.parametrize(
        ("setting", "body", "code", "said"),
        [
            ("fuel: 100000000", "sum(range(10**6))", "step-limit", "too long"),
            ("operations: 100", "for _ in range(100): src.push(src.pop())", "step-limit", "pushing and popping"),
            ("memory_mb: 64", "bytearray(40 * 2**20)", "memory-limit", "64 MB"),
            ("output_kb: 1", "print('x' * 2000)", "output-limit", "1 kB"),
            ("source_kb: 1", "#" * 2000, "source-limit", "1 kB"),
            ("source_files: 1", "pass", "source-limit", "2 Python files"),
        ],
        ids=range(6),
    )
    def test_each_limit_has_a_setting_and_a_finding(self, tmp_path, setting, body, code, said):
        folder = write(tmp_path / "student", {"solution.py": correct_after(body), "helper.py": ""})
        assert check(folder, exercise(sizes="1")).findings == ()
        report = check(folder, variant(tmp_path, f"sizes: 1\nlimits: {{{setting}}}"))
        assert report.headline.code == code
        assert said in report.headline.message
        assert report.score == (10 if code == "output-limit" else 0)

    @pytest.mark.parametrize("setting", ["case_seconds", "submission_seconds"])
    def test_what_the_clock_stops_has_no_score(self, tmp_path, setting):
        limited = variant(tmp_path, f"sizes: 1\nlimits: {{{setting}: 1, fuel: 10000000000000}}")
        # It calls the host now and then, so that it stops as soon as it has been abandoned.
        source = with_body("while True:\n    sum(range(10**5))\n    emit('')", EMIT)
        report = graded(source, limited)
        assert (report.status, report.score) == ("grader-error", None)
        assert setting in report.headline.message

    def test_a_blocking_call_does_not_block(self):
        headline = graded(with_body("import select\nselect.select([], [], [], 3600)")).headline
        assert (headline.code, headline.line) == ("time-limit", 3)

    @pytest.mark.parametrize(
        "body", ["re.match('(a+)+$', 'a' * 99 + 'b')", "while True: os.times()", "while True: posix.urandom(10**6)"]
    )
    def test_fuel_stops_what_python_cannot_interrupt(self, short_fuse, body):
        assert graded(with_body(body, "import os, posix, re"), short_fuse).headline.code == "step-limit"

    def test_recursion_through_c_is_a_recursion_limit(self):
        source = "import functools\n@functools.cache\ndef down(k): return k and down(k - 1)\n"
        assert graded(source + correct_after("down(900)")).status == "passed"
        assert (
            graded(source + correct_after("import sys; sys.setrecursionlimit(10**6); down(-1)")).headline.code
            == "recursion-limit"
        )

    def test_a_long_linked_list_is_not(self):
        assert graded(correct_after("x = None\nfor i in range(100_000): x = (i, x)\nx = None")).status == "passed"

    def test_after_two_limits_in_a_row_only_quick_cases_run(self, short_fuse):
        report = graded(correct_after("while n in (1, 2, 4): pass"), short_fuse)
        assert [case.status for case in report.cases] == ["failed", "failed", "passed", "skipped", "passed"]
        assert "1 case was skipped" in render(report, "text")

    def test_endless_top_level_statements_are_not_skipped_for_ever(self, short_fuse):
        assert graded("while True: pass\n" * 20 + CORRECT, short_fuse).headline.code == "step-limit"

    def test_drawing_each_move_does_not_use_up_the_fuel(self, tmp_path):
        drawing = CORRECT.replace("src.pop())", "src.pop())\n    for c in '#' * 50: print(c, flush=True)")
        limited = variant(tmp_path, "sizes: 10\nlimits: {fuel: 500000000, fuel_per_move: 0}")
        assert graded(drawing, limited).status == "passed"

    def test_only_the_end_of_the_output_is_kept(self):
        printed = graded(correct_after("print('x' * 10**7, 'end')")).printed
        assert printed.endswith("x end\n")
        assert len(printed) <= 2000

    @pytest.mark.parametrize("sizes", ["25", "1-99999999999"])
    def test_sizes(self, sizes):
        with pytest.raises(UsageError, match="from 0 to 24"):
            exercise(sizes=sizes)


class TestTheSameFileGetsTheSameReport:
    CHANCY = correct_after(
        """
        import datetime, os, random, secrets, time, uuid
        time.sleep(3600)
        print(random.random(), random.Random().random(), os.urandom(4), secrets.token_hex(4), uuid.uuid4(), object())
        print(time.time(), time.perf_counter(), datetime.datetime.now(), time.ctime(), list({src, buf, dest}))
        """
    )

    def test_in_another_process(self, tmp_path):
        path = write(tmp_path, {"solution.py": self.CHANCY}) / "solution.py"
        assert parsed_report(run("check", path, "--format", "json").stdout) == check(path).to_dict()

    def test_under_load(self, short_fuse):
        sources = [self.CHANCY, ENDLESS, WRONG]
        alone = [graded(source, short_fuse) for source in sources]
        with ThreadPoolExecutor(6) as threads:
            assert list(threads.map(lambda source: graded(source, short_fuse), sources * 3)) == alone * 3

    def test_sleeping_moves_the_clock(self):
        body = "t, d = time.time(), datetime.now()\ntime.sleep(60)\nassert 60 <= time.time() - t < 61\n"
        body += "assert (datetime.now() - d).seconds == 60\nwhile time.time() < t + 62: pass"
        assert graded(correct_after(body, "import time\nfrom datetime import datetime")).status == "passed"


class TestOrdinaryPythonWorks:
    def test_every_standard_module_imports_but_those_that_cannot_work(self):
        body = """
            import importlib, sys
            for name in sorted(sys.stdlib_module_names):
                try:
                    name.startswith("_") or importlib.import_module(name)
                except ImportError:
                    print(name)
            """
        assert set(graded(correct_after(body), sizes="1").printed.split()) == {
            *("bz2", "ctypes", "curses", "lzma", "mmap", "readline", "ssl", "tkinter", "turtle"),
            *(
                "fcntl",
                "grp",
                "pty",
                "pwd",
                "syslog",
                "termios",
                "tty",
                "msvcrt",
                "nt",
                "winreg",
                "winsound",
            ),
            *("antigravity", "ensurepip", "idlelib", "turtledemo"),
        }

    @pytest.mark.parametrize(
        "use",
        [
            "'é'.encode('cp1252'), '表'.encode('shift_jis'), 'é.fr'.encode('idna')",
            "'\\N{TOKYO TOWER}'.encode('utf-16')",
            "import datetime; assert datetime.datetime.strptime('2020', '%Y').year == 2020",
            "import time; time.strptime('2020', '%Y'); time.get_clock_info('time')",
            "import collections; collections.Counter('ab').most_common(1); collections.namedtuple('P', 'a')(1)",
            "import decimal, fractions, statistics; statistics.mean([decimal.Decimal(1)]); fractions.Fraction('1/3')",
            "import sys; sys.set_int_max_str_digits(0); str(7**20000)",
            "import logging; logging.basicConfig(level=0); logging.info('x'); import warnings; warnings.warn('y')",
            "import inspect, traceback; assert 'def solve' in inspect.getsource(solve); traceback.print_stack()",
            "import pickle; assert pickle.loads(pickle.dumps(solve)) is solve",
            "import sqlite3; sqlite3.connect(':memory:').execute('select 1')",
            "import zlib, hashlib; hashlib.sha256(zlib.compress(b''))",
            "import xml.etree.ElementTree as E, email; E.fromstring('<a/>'); email.message_from_string('a: b')",
            "import asyncio; assert asyncio.run(asyncio.sleep(100, 5)) == 5",
            "import unittest.mock, doctest, timeit, pprint; unittest.mock.Mock()(); timeit.timeit('1', number=2)",
            "import platform, sysconfig; platform.system(); sysconfig.get_paths()",
            "import shutil; shutil.get_terminal_size()",
            "import os, subprocess; os.system('cls'); subprocess.run(['clear'], check=True)",
            "import subprocess; subprocess.call('cls', shell=True); print('\\033[2J', flush=True)",
            "from IPython.display import clear_output; clear_output(wait=True)",
            "import sys; sys.stdout.reconfigure(encoding='utf-8'); sys.stdout.buffer.write(b'x'); sys.stdout.isatty()",
            "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.detach()); print(1); sys.stdin.close()",
            "import os, sys; os.write(1, b'x'); sys.stdout = open(os.devnull, 'w'); print(1)",
            "import argparse, sys; argparse.ArgumentParser().parse_args(); sys.argv[0]",
            "import subprocess; subprocess.run('cls||clear', shell=True)",
            "import threading; ran = []; threading.Thread(target=ran.append, args=[1]).start(); assert ran",
            "import concurrent.futures as f; assert [*f.ThreadPoolExecutor().map(abs, [-1])] == [1]",
            "import resource; resource.setrlimit(resource.RLIMIT_STACK, (2**29, -1))",
            "import os; assert not os.path.exists('a'); open('a', 'w').write('x'); assert open('a').read() == 'x'",
            "import tempfile; file = tempfile.TemporaryFile(); file.write(b'x'); file.seek(0); assert file.read()",
            "import os, shutil; os.makedirs('a/b'); shutil.copy(__file__, 'a/b'); shutil.rmtree('a')",
            "import sys; assert (sys.stdin.mode, sys.stdout.mode, sys.stdout.buffer.mode) == ('r', 'w', 'wb')",
            "import getpass, pathlib; (pathlib.Path.home() / getpass.getuser()).write_text('x')",
            "import signal; signal.signal(signal.SIGALRM, print); signal.alarm(1)",
            "import sqlite3 as s; s.connect('a').execute('create table t(x)'); s.connect('a').execute('drop table t')",
            "import threading; lock = threading.RLock(); lock.acquire(); threading.local().x = 1",
            "import sys; sys.setrecursionlimit(10**6); f = lambda k: k and f(k - 1); f(10000)",
        ],
    )
    def test_library_code_runs(self, use):
        assert graded(correct_after(use), sizes="1-2").findings == ()

    @pytest.mark.parametrize(
        "use",
        [
            "import turtle",
            "import numpy as np",
            "import multiprocessing; multiprocessing.Pool()",
            "import subprocess; subprocess.run('ls')",
            "import socket; socket.socket()",
            "open('disks.txt')",
            "import queue, threading; threading.Thread(target=queue.Queue().get).start()",
            "input()",
        ],
    )
    def test_what_cannot_work_is_said_to_be_not_available(self, use):
        assert "not available in the grader" in graded(correct_after(use), sizes="1").headline.message


@pytest.mark.parametrize("format_name", FORMATS)
def test_student_text_stays_text(format_name):
    nasty = "\x1b]0;title\x07\x9b\0\r\ud800\uffff\u202e</script><img src=x>]]>```"
    nasty += "\n::error::x\n  ::stop-commands::t ##[error]"
    source = with_body(
        f"print({nasty!r})\nmove(n, src, buf, dest)\nraise ValueError(  # \x1b[31m </li><img>\n{nasty!r})"
    )
    report = graded({"<img>,%0A.py": source}, replay_steps=50)
    text = render(report, format_name)
    assert "title" in text
    assert not re.search("[\0-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\uffff\u202e]|##\\[", text)
    commands = re.findall(r"(?m)^\s*::\S*", text)
    assert commands == (["::error"] if format_name == "github" else [])
    if format_name == "html":
        assert "<img" not in text
        assert text.count("</script>") == 2
    elif format_name == "junit":
        assert "</script>" in ElementTree.fromstring(text).find(".//failure").text
    elif format_name in ("json", "yaml"):
        assert {"json": json.loads, "yaml": yaml.safe_load}[format_name](text) == report.to_dict()
