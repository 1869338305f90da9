"""The line of a mistake, in the report and in each format, and the habits that cost no marks."""

import json

import pytest
from helpers import exercise, graded, variant

from grader import check
from grader.formats import render

LINES = [
    "def solve(n, src, buf, dest):",
    "    if n == 0:",
    "        return",
    "    solve(n - 1, src, dest, buf)",
    "    disk = src.pop()",
    "    dest.push(disk)",
    "    solve(n - 1, buf, src, dest)",
]


def changed(line, text):
    return "\n".join([*LINES[: line - 1], f"    {text}", *LINES[line:], ""])


@pytest.mark.parametrize(
    ("line", "text", "cause"),
    [
        (4, "solve(n - 1, src, buf, dest)", "wrong-stacks-in-call"),
        (4, "solve(n, src, dest, buf)", "n-never-shrinks"),
        (5, "disk = buf.pop()", "wrong-stack"),
        (5, "disk = src.pop", "method-not-called"),
        (5, "disk = n.pop()", "wrong-variable"),
        (4, "solve(src, n - 1, dest, buf)", "wrong-variable"),
        (5, "disk = take(src)", "unset-name"),
        (2, "if n == '0':", "wrong-condition"),
        (4, "return solve(n - 1, src, dest, buf)", "step-order"),
        (2, "src, buf, dest = [*src], [*buf], [*dest]\n    if n == 0:", "own-stacks"),
        (7, "solve(n - 1, buf, dest, src)", "wrong-stacks-in-call"),
    ],
)
def test_the_line_is_the_mistakes(line, text, cause):
    headline = graded(changed(line, text)).headline
    assert (headline.cause, headline.cause_line) == (cause, line)


@pytest.mark.parametrize(("name", "shown"), [("text", "buf, dest, src"), ("html", "line 7"), ("github", "line=7")])
def test_each_format_shows_the_line(name, shown):
    assert shown in render(graded(changed(7, "solve(n - 1, buf, dest, src)")), name)


@pytest.mark.parametrize("prompt", ["$ cat", "sam@mac lab3 % cat", "sam@pc:~/lab$ cat", "C:\\Users\\sam> type"])
def test_a_terminals_transcript_is_named(prompt):
    assert graded("\n".join([f"{prompt} solution.py", *LINES])).headline.cause == "transcript"


def test_a_line_that_slipped_above_its_def_is_named():
    headline = graded("\n".join(["if n > 0:", *(f"    {line}" for line in LINES)])).headline
    assert (headline.cause, headline.cause_line) == ("unset-name", 1)


def test_a_move_that_never_ran_is_named_with_what_stopped_it():
    hint = graded(changed(2, "if n >= 0:")).headline.hint
    assert "Line 6, which moves a disk, never ran: line 3" in hint


def test_a_mistake_that_only_a_hidden_case_shows_has_no_line(tmp_path):
    hiding = variant(tmp_path, "sizes: 1-4\ncases: [{sizes: 5, hidden: true}]")
    headline = graded(changed(2, "if n == 0 or n == 5:"), hiding).headline
    assert (headline.code, headline.cause, headline.cause_line) == ("hidden-case", None, None)


def test_a_print_that_raises_ends_the_case_as_any_line_does():
    headline = graded(changed(6, "dest.push(disk)\n    print('disk ' + disk)")).headline
    assert (headline.code, headline.line) == ("exception", 7)


def test_a_stack_beside_a_text_is_its_name():
    report = graded(changed(6, "dest.push(disk)\n    print('from ' + src + ' to ' + dest, src + '!')"), sizes="1")
    assert (report.findings, report.printed) == ((), "from src to dest src!\n")


@pytest.mark.parametrize("line", ["%matplotlib inline", "!pip install x", "solve?", "??solve", "files = !ls", "cd .."])
def test_an_ipython_line_in_the_solutions_cell_costs_nothing(tmp_path, line):
    cell = {"cell_type": "code", "source": "\n".join([line, *LINES])}
    path = tmp_path / "lab.ipynb"
    path.write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    assert check(path).status == "passed"


def test_a_printed_answer_that_breaks_a_rule_gets_its_line():
    source = "\n".join(LINES).replace("solve", "hanoi").replace("n, src, buf, dest", "n, src, dest, buf")
    source = source.replace("disk = src.pop()", "disk = n").replace("n - 1, buf, src, dest", "n - 1, buf, dest, src")
    source = source.replace("dest.push(disk)", "print('Move disk', disk, 'from', src, 'to', dest)")
    headline = graded(source, exercise("hanoi-printed")).headline
    assert (headline.code, headline.cause_line) == ("larger-on-smaller", 4)
