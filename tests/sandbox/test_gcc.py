"""Whole programs, beside gcc and g++. They are model-written, by one that had not seen the grader."""

import os
import shutil
import subprocess

import pytest
from helpers import ROOT, exercise

from grader import check
from grader.core.fuel import allowance
from grader.core.words import Code
from grader.languages import installed
from grader.languages.cpp import run
from grader.languages.printed import PrintedMoves
from grader.sandbox.machine import Deadline
from grader.submission.reading import read_submission

pytestmark = pytest.mark.cpp
needs_gcc = pytest.mark.skipif(not (shutil.which("gcc") and shutil.which("g++")), reason="needs gcc and g++")

SCRIPT = ROOT / "tests/cases/cpp/printed/exercise.yaml"


def programs_in(folder):
    """Every eighth is always tried, and the rest in a thorough run."""
    paths = sorted(path for path in (ROOT / "tests/cases/compilers" / folder).iterdir() if path.suffix != ".out")
    return [
        pytest.param(path, id=path.name, marks=[pytest.mark.thorough] if place % 8 else [])
        for place, path in enumerate(paths)
    ]


def built_by_gcc(path, folder):
    """None if it is refused."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    sources = [file for file in files if file.suffix in (".c", ".cpp", ".cc", ".cxx")]
    is_c = all(source.suffix == ".c" for source in sources)
    compiler = ["gcc", "-std=gnu17"] if is_c else ["g++", "-std=gnu++17"]
    command = [*compiler, "-w", "-DONLINE_JUDGE", *sources, "-o", folder / "program", "-lm"]
    return None if subprocess.run(command, capture_output=True).returncode else folder / "program"


@pytest.fixture
def in_the_sandbox(monkeypatch):
    """Gives all that a program writes to standard output at each size, or else the code of its failure."""
    printed = bytearray()

    class Listener(PrintedMoves):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            printed.clear()

        def on_print(self, data):
            printed.extend(data)

        def finish_printing(self):
            """It adds no newline."""

    def outputs(path, sizes):
        script = exercise(SCRIPT, sizes=",".join(map(str, sizes)), language="cpp")
        (program,) = installed.programs(read_submission(path, script).files, script, Deadline(120, ""))
        if failure := program.load():
            return failure.code, failure.detail
        found = []
        for case in script.cases:
            ending = program.run(case, None, allowance(script.limits, case))
            found.append((ending.code, ending.detail) if ending.code else bytes(printed))
        return found

    monkeypatch.setattr(run, "PrintedMoves", Listener)
    return outputs


@needs_gcc
@pytest.mark.parametrize("path", programs_in("accepted"))
def test_what_gcc_accepts_gives_the_same_output(path, tmp_path, in_the_sandbox):
    program, sizes, expected = built_by_gcc(path, tmp_path), (1, 3, 4), []
    for n in sizes:
        (folder := tmp_path / str(n)).mkdir()
        done = subprocess.run([program], input=b"%d\n" % n, capture_output=True, cwd=folder, check=True, timeout=60)
        expected.append(done.stdout.replace(os.linesep.encode(), b"\n"))
    assert in_the_sandbox(path, sizes) == expected


@needs_gcc
@pytest.mark.parametrize("path", programs_in("refused"))
def test_what_gcc_refuses_is_refused(path, tmp_path, in_the_sandbox):
    assert not built_by_gcc(path, tmp_path)
    assert in_the_sandbox(path, [3])[0] in (Code.SYNTAX_ERROR, Code.MISSING_FUNCTION)


@needs_gcc
@pytest.mark.parametrize("path", programs_in("only_gcc"))
def test_what_only_gcc_can_build_gets_no_score_and_not_a_zero(path, tmp_path):
    assert built_by_gcc(path, tmp_path)
    assert check(path, SCRIPT).score is None


@pytest.mark.parametrize("path", programs_in("windows"))
def test_the_habits_of_windows_compilers_are_accepted(path, in_the_sandbox):
    assert in_the_sandbox(path, [3]) == [path.with_suffix(".out").read_bytes()]
