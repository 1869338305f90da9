"""The sandbox against ordinary Python: the same trace, output and kind of ending, and so the same score.

GRADER_SEEDS sets how many programs are tried. GRADER_PYTHON names another Python than the one that runs the tests.
"""

import json
import os
import re
import subprocess
import sys
from typing import NamedTuple

import pytest
from generated_programs import ASKS_FOR_EVER, EXERCISES, generate
from helpers import ROOT, graded, variant, write

from grader.core import trace
from grader.core.fuel import allowance
from grader.core.program import BAD_MOVES
from grader.core.words import Stop
from grader.languages.python.program import programs
from grader.sandbox.machine import Deadline

SEEDS = range(int(os.environ.get("GRADER_SEEDS", "60")))
PYTHON = [os.environ.get("GRADER_PYTHON", sys.executable), "-S", "-B"]
STACK_MODULE = (ROOT / "grader/languages/python/guest/stack.py").read_text()
MOVE = re.compile(r"(\d+)\. disk (-?\d+): (\w) to (\w)$")
ERRORS = {
    Stop.EMPTY_POP: "EmptyStackError",
    Stop.RECURSION: "RecursionError",
    Stop.EXIT: "SystemExit",
}


class Result(NamedTuple):
    operations: list
    ending: str
    output: str


class Collector(list):
    def feed(self, operations):
        self.extend(list(trace.decode(each)) for each in operations)
        return True


def operations_of(moves, n):
    """Those of stated moves, up to the first that cannot be made; and whether there was none such."""
    piles, operations = {"A": list(range(n, 0, -1)), "B": [], "C": []}, []
    for place, (number, disk, source, target) in enumerate(moves, 1):
        if int(number) != place or source == target or piles[source][-1:] != [int(disk)]:
            return operations, False
        piles[target].append(piles[source].pop())
        operations += [["ABC".index(source), None], ["ABC".index(target), int(disk)]]
    return operations, True


def stated(moves, n, ending, output):
    operations, are_possible = operations_of(moves, n)
    return Result(operations, ending, output) if are_possible else Result(operations, "bad move", "")


def printed_moves(output):
    return [match.groups() for line in output.splitlines() if (match := MOVE.match(line))]


def started(folder, arguments, typed):
    (folder / "typed").write_text(typed)
    for stale in folder.glob("*.txt"):
        stale.unlink()
    with (folder / "typed").open() as stdin:
        environment = os.environ | {"PYTHONBREAKPOINT": "0"}
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*PYTHON, *arguments], cwd=folder, env=environment, text=True, **pipes)


def native_call(folder, kind, way, n):
    arguments = [ROOT / "tests/native_call.py", way, str(n), "stacks" if kind == "stacks" else "labels", "result"]
    output, _ = started(folder, arguments, "3\n" * 11 if way == "program" else "").communicate(timeout=60)
    output, result = output.partition("<call>\n")[2], json.loads((folder / "result").read_text())
    ending = result.get("raised", "returned")
    if kind == "stacks":
        return Result(result["operations"], ending, output)
    moves = [(place, *move) for place, move in enumerate(result.get("returned") or [], 1)]
    return stated(printed_moves(output) if kind == "printed" else moves, n, ending, output)


def native_script(folder, source, n):
    with started(folder, ["solution.py"], f"00{n}\n") as process:
        output = process.stdout.read(20_000)
        if len(output) == 20_000:
            process.kill()
        errors = process.stderr.read()
    # What comes before the size is read is a prompt, even on the line of the first move.
    is_held_back = "atexit.register" in source
    moves = printed_moves(output if is_held_back else re.sub(r"^(How many disks|Disks)\? ", "", output))
    error = re.findall(r"(?m)^(\w+Error|io.UnsupportedOperation)\b", errors)
    ending = "returned" if process.returncode == 0 else error[-1] if error else "SystemExit"
    if ASKS_FOR_EVER in source and len(output) == 20_000:
        ending = "returned" if moves else "endless"
    return stated(moves, n, ending, output)


def in_the_sandbox(program, exercise, case):
    operations = Collector()
    ending = program.run(case, operations, allowance(exercise.limits, case))
    is_stated = exercise.task.answer.by != "stacks"
    if ending.stop in BAD_MOVES or (is_stated and ending.stop is Stop.EMPTY_POP):
        return Result(operations[: len(operations) // 2 * 2], "bad move", "")
    kind = ERRORS.get(ending.stop) or ("returned" if not ending.code else ending.detail.partition(":")[0])
    return Result(operations, "endless" if ending.stop is Stop.FUEL else kind, ending.output.tail)


def points(result, n):
    """By the rules of Hanoi, with no help from the judge."""
    piles, held = [list(range(n, 0, -1)), [], []], None
    for stack, item in result.operations:
        if item is None:
            held = piles[stack].pop()
        elif piles[stack] and piles[stack][-1] < item:
            return 0
        else:
            piles[stack].append(held)
    if result.ending != "returned" or len(piles[2]) < n:
        return 0
    pairs = zip(result.operations[::2], result.operations[1::2], strict=True)
    return 10 if sum(pop[0] != push[0] for pop, push in pairs) == 2**n - 1 else 7


def has_read_past_its_input(source, native):
    """After its moves. Then however a script ends, it has returned."""
    asks = ("input('Press Enter')", "    input()\nexcept", "Enter?")
    return bool(native.operations) and any(each in source for each in asks)


def assert_agree(ours, native, source):
    assert ours.operations == native.operations, source
    assert ours.ending == native.ending, source
    if native.ending in ("RecursionError", "endless") or len(native.output) > 1500:
        return
    # The sandbox shows what is typed, as a terminal does, and also standard error.
    shown = re.sub(r"00\d\n", "", ours.output).partition("Exception in thread")[0]
    assert shown == native.output or shown.replace("3\n", "", 1) == native.output, source


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_program_does_what_it_does_in_ordinary_python(tmp_path, seed):
    kind, files = generate(seed)
    source = files["solution.py"]
    exercise = variant(tmp_path, f"sizes: 1,3\nlimits: {{fuel: 1000000000}}\n{EXERCISES[kind]}")
    folder = write(tmp_path / "student", files | {"tracked_stack.py": STACK_MODULE})
    best = dict.fromkeys((1, 3), 0)
    for way, program in zip(("imported", "program"), programs(files, exercise, Deadline(60, "")), strict=False):
        if program.load():
            assert way == "program"
            assert not program.session.has_demo, source
            continue
        for case in exercise.cases:
            ours = in_the_sandbox(program, exercise, case)
            native = (
                native_script(folder, source, case.n) if kind == "script" else native_call(folder, kind, way, case.n)
            )
            if kind == "script" and native.ending != "bad move" and ours.ending == "returned" != native.ending:
                assert has_read_past_its_input(source, native), source
                native = native._replace(ending="returned")
            assert_agree(ours, native, source)
            best[case.n] = max(best[case.n], points(native, case.n))
        program.close()
    assert graded(files, exercise).score == sum(best.values()), source
