"""Works out an exercise from the instructor's own solution, by running it in the sandbox.

Every guess is proved: it is kept only if the model then gets full marks from it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring import patterns
from grader.common.errors import UsageError
from grader.common.text import listed
from grader.core.fuel import submission_seconds
from grader.core.grade import run_cases
from grader.core.outcome import Outcome
from grader.core.report import Status
from grader.core.words import Way
from grader.exercise.calls import parse_call
from grader.exercise.document import extending
from grader.exercise.loading import build, load_exercise
from grader.exercise.model import CourseFile, Exercise
from grader.grading.grade import grade
from grader.languages.installed import programs
from grader.sandbox.machine import Deadline
from grader.submission.model import Submission

Settings = dict[str, Any]

_PUZZLES = ("hanoi", "hanoi-four-pegs", "hanoi-adjacent", "hanoi-cyclic", "sort-stack", "sort-two-stacks")
_PROBES = Path(__file__).parent / "probes"
_SIZE = re.compile(r"(?i)[nkh]|num.*|.*(count|size|height|dis[kc]s?|rings?|levels?)")
_MOST_PARAMETERS = 5


class ModelFunction(NamedTuple):
    callee: str
    positional: list[str]
    required: int
    keywords: list[str]
    demo: list[str]
    """The arguments with which the model itself calls it."""

    def call(self, values: list[str]) -> str:
        """The values go to the positional parameters, and the last of them to the keywords."""
        count = len(values) - len(self.keywords)
        named = (f"{name}={value}" for name, value in zip(self.keywords, values[count:], strict=True))
        return f"{self.callee}({', '.join([*values[:count], *named])})"


class Inference:
    def __init__(self, model: Submission) -> None:
        self._model = model
        self._puzzles = [load_exercise(name) for name in _PUZZLES]
        self._nearest = ""
        """What went wrong with a guess that came close."""

    def settings(self, call: str | None) -> Settings:
        """Raises a UsageError that says what could not be worked out."""
        outline = self._outline()
        functions = [ModelFunction(**each) for each in outline["functions"]]
        guesses = self._for_call(call) if call else self._guesses(functions, outline["is_script"], outline["reads"])
        for settings in guesses:
            with suppress(UsageError):
                report = grade(self._model, build(extending(settings | {"file": self._model.name})))
                if report.status is Status.PASSED:
                    return settings
                self._nearest = self._nearest or (report.findings[0].message if report.findings else "")
        tried = call or listed([each.callee for each in functions] + ["the file as a script"] * outline["reads"])
        raise UsageError(
            f"could not work out an exercise from {self._model.name}: "
            + (
                f"it tried {tried}, and none gave a shortest solution to a shipped puzzle. "
                if tried
                else "it has no function and reads no input. "
            )
            + (f"The nearest: {self._nearest} " if self._nearest else "")
            + "Give --call, or start from a recipe in the manual's page on writing an exercise"
        )

    def _guesses(self, functions: list[ModelFunction], is_script: bool, reads: bool) -> Iterator[Settings]:
        if is_script:
            yield from self._as_script()
        for function in functions:
            for count in dict.fromkeys((function.required, len(function.positional))):
                parameters = [*function.positional[:count], *function.keywords]
                if 0 < len(parameters) <= _MOST_PARAMETERS:
                    yield from self._by_stacks(function, parameters)
                    yield from self._stated(function, parameters)
        if reads and not is_script:
            yield from self._as_script()

    def _for_call(self, call: str) -> Iterator[Settings]:
        try:
            parsed = parse_call(call, self._puzzles[0].stacks)
        except ValueError as error:
            raise UsageError(f"--call: {error}") from None
        yield from (
            {"extends": puzzle.name, "call": call} for puzzle in self._puzzles if _solves(self._try(puzzle, call))
        )
        if not parsed.stacks:
            yield from self._from_result(call)

    def _by_stacks(self, function: ModelFunction, parameters: list[str]) -> Iterator[Settings]:
        for puzzle in self._puzzles:
            if len(parameters) - len(puzzle.stacks) in (0, 1):
                sizes = _with_size if len(parameters) > len(puzzle.stacks) else lambda _, values: [values]
                calls = (
                    function.call(each)
                    for order in permutations(puzzle.stacks)
                    for each in sizes(parameters, list(order))
                )
                if call := next((call for call in calls if _solves(self._try(puzzle, call))), None):
                    yield {"extends": puzzle.name, "call": call}

    def _stated(self, function: ModelFunction, parameters: list[str]) -> Iterator[Settings]:
        if all(re.fullmatch(r"(\w+=)?(\w+|'[^'\\]*')", each) for each in function.demo):
            for place, argument in sorted(
                enumerate(function.demo), key=lambda pair: _is_label(pair[1], parameters[pair[0] :])
            ):
                for size in ("n", "n - 1") if not argument.endswith("'") else ():
                    arguments = [*function.demo[:place], re.sub(r"\w+$", size, argument), *function.demo[place + 1 :]]
                    yield from self._from_result(f"{function.callee}({', '.join(arguments)})")
        count = len(parameters) - 1
        ends = [["'A'", "'C'"], ["1", "3"], ["0", "2"]]
        every = [[repr(letter) for letter in "ABCD"[:count]], list("1234"[:count]), list("0123"[:count])]
        for labels in ends if count == 2 else every[: 3 if count else 1]:
            # Labels in any order give a solution. The usual one has the tower go from the first to the last.
            calls = (
                function.call(each) for order in permutations(labels) for each in _with_size(parameters, list(order))
            )
            found = [settings for call in calls for settings in self._from_result(call)]
            yield from sorted(found, key=lambda settings: list(map(str, settings["answer"]["labels"])))

    def _as_script(self) -> Iterator[Settings]:
        hanoi = self._puzzles[0]
        task = hanoi.task._replace(call=None, stdin="{n}\n", names=())
        printed = self._run(replace(hanoi, task=task)).ending.output.tail
        text = printed.partition("3\n")[2]  # After the prompt, and the size as it was typed.
        for puzzle, answer in self._answers(text):
            yield {"extends": puzzle.name, "script": {"stdin": "{n}\n"}, "answer": answer}

    def _from_result(self, call: str) -> Iterator[Settings]:
        outcome = self._probe("result.py", CALL=call)
        output = outcome.ending.output.tail
        printed, kind, returned = [*re.split(r"\n<<(\w+)>>\n", output, maxsplit=1), "", ""][:3]
        for by, text in ((Way.RETURNING, returned * (kind != "value")), (Way.PRINTING, printed)):
            for puzzle, answer in self._answers(text):
                if by is Way.RETURNING:
                    answer = {key: answer[key] for key in ("labels", "pattern")[: 1 + (kind == "text")]}
                elif returned.strip() == str(puzzle.demonstration.target_moves):
                    answer.setdefault("total", "returned")
                yield {"extends": puzzle.name, "call": call, "answer": {"by": str(by), **answer}}
        if not outcome.ending.code and (
            first := next(filter(None, (returned * (kind != "value") or printed).split("\n")), "")
        ):
            self._nearest = (
                self._nearest
                or f"{call} gives {first[:80]!r} first, and those lines are not 2^n - 1 moves in one wording."
            )

    def _answers(self, text: str) -> Iterator[tuple[Exercise, Settings]]:
        for puzzle in self._puzzles:
            if not puzzle.has_budget and (wording := patterns.find_wording(text, puzzle.demonstration)):
                labels = [int(label) if re.fullmatch(r"0|[1-9]\d*", label) else label for label in wording.labels]
                answer = {"labels": labels, "pattern": wording.pattern}
                if total := patterns.find_total(wording, puzzle.demonstration):
                    yield puzzle, answer | {"total": total}
                yield puzzle, answer

    def _outline(self) -> Any:
        outcome = self._probe("outline.py")
        if outcome.ending.code:
            headline = grade(self._model, self._puzzles[0]).findings[0]
            place = f", line {headline.line}" if headline.line else ""
            raise UsageError(f"{self._model.name}{place}: {headline.message}")
        return json.loads(outcome.ending.output.tail.splitlines()[-1])

    def _probe(self, name: str, **values: str) -> Outcome:
        text = (_PROBES / name).read_text("utf-8") + "".join(f"\n{key} = {value!r}" for key, value in values.items())
        puzzle = self._puzzles[0]
        task = puzzle.task._replace(call=None, names=(), driver=CourseFile(_PROBES / name, text))
        return self._run(replace(puzzle, task=task))

    def _try(self, puzzle: Exercise, call: str) -> Outcome | None:
        with suppress(ValueError):
            parsed = parse_call(call, puzzle.stacks)
            return self._run(replace(puzzle, task=puzzle.task._replace(call=parsed, names=parsed.names)))
        return None

    def _run(self, exercise: Exercise) -> Outcome:
        """A wrong guess can be endless, so it gets little fuel."""
        task = exercise.task._replace(file=self._model.name)
        exercise = replace(exercise, task=task, limits=exercise.limits._replace(fuel=10**9, operations=1000))
        deadline = Deadline(submission_seconds(exercise.rubric), "submission_seconds")
        program = programs(self._model.files, exercise, deadline)[0]
        with closing(program):
            return next(run_cases([program], exercise.rubric._replace(cases=(exercise.demonstration,))))


def _solves(outcome: Outcome | None) -> bool:
    return bool(outcome and not outcome.code)


def _is_label(argument: str, parameters: list[str]) -> bool:
    return not (parameters and _SIZE.fullmatch(argument.partition("=")[0] if "=" in argument else parameters[0]))


def _with_size(parameters: list[str], values: list[str]) -> list[list[str]]:
    """The size goes where a parameter's name suggests it, or else first or last."""
    places = [place for place, name in enumerate(parameters) if _SIZE.fullmatch(name)] or [0, len(values)]
    return [[*values[:place], size, *values[place:]] for place in dict.fromkeys(places) for size in ("n", "n - 1")]
