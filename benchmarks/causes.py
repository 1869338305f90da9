"""How often a report names the line that is wrong, over seeded slips in the correct solutions of styles/.

The search for repairs was tuned on styles/. Tune nothing on held_out/, which --held-out measures instead.
Each solution is EXERCISE/NAME.py, indented by four spaces, in ASCII, with one statement on a line.
"""

import argparse
import ast
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

import grader

STYLES = Path(__file__).resolve().parent / "styles"
INDENT = "    "
OPERATORS = {
    ast.Eq: ("!=", "<=", ">="),
    ast.NotEq: ("==", "<"),
    ast.Lt: ("<=", ">", "=="),
    ast.LtE: ("<", ">=", "=="),
    ast.Gt: (">=", "<", "=="),
    ast.GtE: (">", "<=", "=="),
    ast.Add: ("-", "*"),
    ast.Sub: ("+", "//"),
    ast.Mod: ("//", "/"),
    ast.Pow: ("*", "^"),
    ast.And: ("or",),
    ast.Or: ("and",),
}


class Slip(NamedTuple):
    kind: str
    changes: dict[int, tuple[str, ...]]
    """The lines that take the place of each changed one, by its number in the solution."""


class Result(NamedTuple):
    style: str
    slips: tuple[Slip, ...]
    verdict: str
    seconds: float
    account: str


def rewritten(lines, *edits):
    """The changes for edits within one line, each a node on it, a first column, an end column and new text."""
    number = edits[0][0].lineno
    line = lines[number - 1]
    for _, start, end, text in sorted(edits, key=lambda edit: -edit[1]):
        line = line[:start] + text + line[end:]
    return {number: (line,)}


def instead_of(node, text):
    return node, node.col_offset, node.end_col_offset, text


def text_of(lines, node):
    return lines[node.lineno - 1][node.col_offset : node.end_col_offset]


def wrong_names(tree, lines):
    """One variable for another of the same function, or one function for another of the same file."""
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        variables = {each.arg for each in function.args.args if each.arg != "self"}
        variables |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
        for name in (name for name in names if isinstance(name.ctx, ast.Load)):
            for group in (variables, functions):
                for other in sorted(group - {name.id}) if name.id in group else ():
                    yield rewritten(lines, instead_of(name, other))


def swapped_arguments(tree, lines):
    for node in ast.walk(tree):
        match node:
            case ast.Call(args=items) | ast.Tuple(elts=items) | ast.List(elts=items):
                pass
            case ast.JoinedStr(values=parts):
                items = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
            case _:
                continue
        for a, b in combinations([item for item in items if not is_text(item)], 2):
            yield rewritten(lines, instead_of(a, text_of(lines, b)), instead_of(b, text_of(lines, a)))


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def off_by_one(tree, lines):
    """A number one out, a forgotten `- 1`, or a `- 1` too many on a count."""
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=int(value)):
                for other in (value - 1, value + 1):
                    yield rewritten(lines, instead_of(node, str(other)))
            case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant(value=1)):
                yield rewritten(lines, instead_of(node, text_of(lines, node.left)))
            case ast.Call(args=[ast.Name(id="n") as count, *_]) | ast.Assign(value=ast.Name(id="n") as count):
                yield rewritten(lines, instead_of(count, "n - 1"))


def wrong_operators(tree, lines):
    for node in ast.walk(tree):
        match node:
            case (
                ast.Compare(left=left, ops=[op], comparators=[right])
                | ast.BinOp(left=left, op=op, right=right)
                | ast.BoolOp(op=op, values=[left, right])
            ):
                others = OPERATORS.get(type(op), ())
            case ast.AugAssign(target=left, op=op, value=right):
                others = ("=", "-=" if isinstance(op, ast.Add) else "+=")
            case _:
                continue
        for other in others:
            yield rewritten(lines, (node, left.end_col_offset, right.col_offset, f" {other} "))


def written(lines):
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def dropped_lines(tree, lines):
    return [{number: ()} for number, _ in written(lines)]


def doubled_lines(tree, lines):
    return [{number: (line, line)} for number, line in written(lines)]


def swapped_lines(tree, lines):
    """Each line takes the other's indentation along with its place."""
    for (first, a), (second, b) in pairwise(written(lines)):
        if second == first + 1:
            yield {first: (a.replace(a.strip(), b.strip()),), second: (b.replace(b.strip(), a.strip()),)}


def wrong_indentation(tree, lines):
    for number, line in written(lines):
        yield {number: (INDENT + line,)}
        yield {number: (line.removeprefix(INDENT),)}


KINDS = {
    "wrong name": wrong_names,
    "swapped arguments": swapped_arguments,
    "off by one": off_by_one,
    "wrong operator": wrong_operators,
    "dropped line": dropped_lines,
    "doubled line": doubled_lines,
    "swapped lines": swapped_lines,
    "indentation": wrong_indentation,
}


def mutant(lines, slips):
    """Its source, and the numbers of the lines in it that a report may rightly name."""
    changes = {number: new for slip in slips for number, new in slip.changes.items()}
    result, at_fault, gaps = [], set(), []
    for number, line in enumerate(lines, 1):
        new = changes.get(number, (line,))
        if number in changes:
            at_fault.update(range(len(result) + 1, len(result) + len(new) + 1))
        if not new:
            gaps.append(len(result))
        result += new
    numbers = [number for number, _ in written(result)]
    for gap in gaps:
        at_fault.update([each for each in numbers if each <= gap][-1:], [each for each in numbers if each > gap][:1])
    return "\n".join(result) + "\n", at_fault


def compiles(source):
    try:
        compile(source, "solution.py", "exec")
    except SyntaxError:
        return False
    return True


def drawn(source, chance):
    """Distinct slips in a random order. The kinds take turns, or wrong names would outnumber all the rest."""
    tree, lines = ast.parse(source), source.splitlines()
    seen, turns = {source}, []
    for kind, make in KINDS.items():
        slips = []
        for changes in make(tree, lines):
            text, _ = mutant(lines, [Slip(kind, changes)])
            if text not in seen and compiles(text):
                seen.add(text)
                slips.append(Slip(kind, changes))
        chance.shuffle(slips)
        turns += [(turn + chance.random(), slip) for turn, slip in enumerate(slips)]
    return [slip for _, slip in sorted(turns, key=lambda each: each[0])]


def timed_check(source, exercise):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "solution.py")
        path.write_text(source, "utf-8")
        start = time.perf_counter()
        report = grader.check(path, exercise)
        seconds = time.perf_counter() - start
    if report.status == "grader-error":
        sys.exit(f"{report.headline.message}\n{source}")
    return report, seconds


def passing_seconds(source, exercise):
    report, seconds = timed_check(source, exercise)
    if report.status != "passed":
        sys.exit(f"This should pass: {report.headline.message}\n{source}")
    return seconds


def failures(style, lines, exercise, candidates, count):
    """Grades the candidates, each a tuple of slips, until `count` of them have failed."""
    results = []
    for slips in candidates:
        if len(results) == count:
            break
        source, at_fault = mutant(lines, slips)
        if not compiles(source):
            continue
        report, seconds = timed_check(source, exercise)
        if report.status == "passed":
            continue
        named = {finding.cause_line for finding in report.findings} - {None}
        verdict = "none" if not named else "right" if named <= at_fault else "wrong"
        results.append(Result(style, slips, verdict, seconds, account(lines, slips, source, named, report.headline)))
    return results


def account(lines, slips, source, named, headline):
    said = []
    for slip in slips:
        for number, new in slip.changes.items():
            said += [f"  {number:3} - {lines[number - 1]}", *(f"      + {line}" for line in new)]
    said.append(f"      {headline.code} at line {headline.line}, cause {headline.cause}")
    said += [f"      names line {number}: {source.splitlines()[number - 1].strip()}" for number in sorted(named)]
    return "\n".join(said)


def long_file(ending):
    """500 lines, of which most are functions that run and have no bearing on the tower."""
    lines = []
    for number in range(98):
        lines += [f"def step{number}(a, b):", f"    if a > b + {number}:", "        a = a - 1", "    return a + b", ""]
    lines += ["def solve(n, src, buf, dest):", "    for number in range(98):"]
    lines += ["        globals()[f'step{number}'](n, 1)", "    tower(n, src, buf, dest)"]
    return "\n".join([*lines, "def tower(n, src, buf, dest):", *ending]) + "\n"


def long_file_seconds():
    """The median for a right file, and for one that no small edit repairs: it has no recursion and no loop."""
    exercise = grader.load_exercise("hanoi")
    right = long_file((STYLES / "hanoi/base_zero.py").read_text("utf-8").replace("solve", "tower").splitlines()[1:])
    moves = [("buf", "src"), ("buf", "src"), ("dest", "buf"), ("dest", "src"), ("src", "dest")]
    wrong = long_file([f"    {to}.push({start}.pop())" for to, start in moves])
    runs = [(passing_seconds(right, exercise), timed_check(wrong, exercise)[1]) for _ in range(3)]
    return [statistics.median(each) for each in zip(*runs, strict=True)]


def table(title, results, key):
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    print(f"\n{title:30}{'failing':>8}{'right':>12}{'wrong':>12}{'none':>12}{'median ms':>11}")
    for name, group in [*sorted(groups.items()), ("total", results)] if results else ():
        counts = Counter(result.verdict for result in group)
        cells = "".join(f"{counts[each]:5}{counts[each] / len(group):7.1%}" for each in ("right", "wrong", "none"))
        print(f"{name:30}{len(group):8}{cells}{1000 * statistics.median(each.seconds for each in group):11.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--mutants", type=int, default=8, help="failing ones for each style, and a quarter as many pairs"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="show each mutant that got a wrong line or none")
    parser.add_argument("--held-out", action="store_true", help="use the styles that nothing was tuned on")
    options = parser.parse_args()
    if options.mutants < 1:
        parser.error("--mutants must be at least 1")

    singles, pairs, right_seconds = [], [], {}
    for path in sorted((STYLES.with_name("held_out") if options.held_out else STYLES).glob("*/*.py")):
        style, source = f"{path.parent.name}/{path.stem}", path.read_text("utf-8")
        exercise, lines = grader.load_exercise(path.parent.name), source.splitlines()
        chance = random.Random(f"{options.seed} {style}")
        right_seconds[style] = statistics.median(passing_seconds(source, exercise) for _ in range(3))
        failed = failures(style, lines, exercise, [(slip,) for slip in drawn(source, chance)], options.mutants)
        # Each half of a pair fails by itself, so either line is a true mistake.
        both = combinations([result.slips[0] for result in failed], 2)
        apart = [(a, b) for a, b in both if a.changes.keys().isdisjoint(b.changes)]
        chance.shuffle(apart)
        singles += failed
        pairs += failures(style, lines, exercise, apart, options.mutants // 4)

    for result in singles + pairs if options.misses else ():
        if result.verdict != "right":
            kinds = " and ".join(slip.kind for slip in result.slips)
            print(f"{result.verdict}: {result.style}, {kinds}\n{result.account}")
    table("One mistake, by style", singles, lambda result: result.style)
    table("One mistake, by kind", singles, lambda result: result.slips[0].kind)
    table("Two mistakes, by style", pairs, lambda result: result.style)

    extra = [result.seconds - right_seconds[result.style] for result in singles]
    right, wrong = statistics.median(right_seconds.values()), statistics.median(each.seconds for each in singles)
    print(f"\nMedian check: {right:.3f} s when right, {wrong:.3f} s with one mistake")
    print(f"A mutant against its own solution: {statistics.median(extra):+.3f} s median, {max(extra):+.3f} s at most")
    right, wrong = long_file_seconds()
    print(f"500 lines: {right:.3f} s when right, {wrong:.3f} s when unrepairable, {wrong - right:+.3f} s")


if __name__ == "__main__":
    main()
