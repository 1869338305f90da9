"""What feedback can learn of a C++ submission, from its syntax tree and a watched build."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from grader.common.errors import GraderError
from grader.core.ending import Edit, Ending, Miss, MoveLine, Observation, Survey
from grader.core.fuel import Allowance, allowance, trial_allowance, trial_steps
from grader.core.protocol import Blocker, Cause, Requirement, Stop, Way
from grader.core.report import Frame
from grader.exercise.model import Case, Exercise
from grader.languages.cpp import misfits
from grader.languages.cpp.building import Builder
from grader.languages.cpp.edits import write_edits
from grader.languages.cpp.edits.switches import Switched
from grader.languages.cpp.failures import Broken
from grader.languages.cpp.outline import PUSHES, Function, Outline, callee, calls, walk
from grader.languages.cpp.rewriting import MOST_SITES, Rewriter, Site, is_loop
from grader.languages.cpp.run import Run
from grader.languages.cpp.watchers import Recursion, Stall, Steps, Watcher
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Module
from grader.submission.model import Refused

_AVOIDING = (Cause.EXTRA_STEP, Cause.MISSING_STEP)


class _Watched(NamedTuple):
    module: Module
    rewriter: Rewriter
    edits: list[Switched]


class Evidence:
    def __init__(self, builder: Builder, exercise: Exercise, deadline: Deadline) -> None:
        self._builder = builder
        self._exercise = exercise
        self._deadline = deadline
        self._builds: dict[bool, _Watched | None] = {}
        """With edits, and without."""

    def misfit(self) -> Ending:
        return misfits.explain(self._read_outline(), self._exercise.task)

    def _read_outline(self) -> Outline:
        return Outline(self._builder.syntax_trees(), self._builder.compiled_texts, self._builder.names)

    @cached_property
    def _outline(self) -> Outline | None:
        try:
            return self._read_outline()
        except (Broken, Refused, RecursionError):  # The tree is far larger and deeper than the code.
            return None

    @cached_property
    def _called(self) -> Function | None:
        return misfits.called_function(self._outline, self._exercise.task) if self._outline else None

    def _watched(self, with_edits: bool = False) -> _Watched | None:
        """One that has the edits serves for everything."""
        if with_edits not in self._builds and not self._builds.get(True):
            self._builds[with_edits] = self._build(with_edits)
        return self._builds.get(True) or self._builds[with_edits]

    def _build(self, with_edits: bool) -> _Watched | None:
        if not (outline := self._outline):
            return None
        rewriter = Rewriter(outline)
        try:
            functions = outline.reached_from(self._called) if self._called and with_edits else []
            edits = write_edits(rewriter, functions)
        except OverflowError:
            return None
        module = self._builder.variant(rewriter.texts()) if 0 < len(rewriter.sites) <= MOST_SITES else None
        return _Watched(module, rewriter, edits) if module else None

    def _watch(self, watched: _Watched, case: Case, watcher: Watcher, allowed: Allowance | None = None) -> Ending:
        exercise = self._exercise
        run = Run(exercise, case, allowed or allowance(exercise.limits, case), None, exercise.task.answer.reading())
        return run.make(watched.module, self._deadline, watcher=watcher)

    def detailed(self, case: Case, ending: Ending) -> Ending:
        if not (self._outline and (function := self._called)):
            return ending
        names = ", ".join(each.name for each in function.parameters)
        by_stacks = self._exercise.task.answer.by is Way.STACKS
        mistake = misfits.moves_on_copies(self._outline, function) if by_stacks else None
        ending = ending._replace(parameters=names, definition=function.place, mistake=mistake)
        # Built now and with the edits, whatever the ending, so that one build serves all that follows.
        if not mistake and (watched := self._watched(with_edits=True)) and ending.stop is Stop.RECURSION:
            self._watch(watched, case, watcher := Watcher(watched.rewriter))
            ending = ending._replace(cause=watcher.cause, frames=watcher.frames, is_placed=bool(watcher.frames))
        return ending

    def locate(self, case: Case, first: int, last: int) -> Observation:
        if not (watched := self._watched()):
            return Observation()
        ending = self._watch(watched, case, steps := Steps(watched.rewriter, first, last))
        return Observation(steps.frames, ending.output, calls=tuple(steps.calls), places=tuple(steps.places))

    def locate_stall(self, case: Case, first: int) -> Observation:
        if not (watched := self._watched()):
            return Observation()
        stall = Stall(watched.rewriter, allowance(self._exercise.limits, case), first)
        ending = self._watch(watched, case, stall)
        return Observation(stall.frames, ending.output)

    def try_edits(self, run: Run, case: Case, edits: tuple[Edit, ...]) -> Ending:
        watched = self._watched(with_edits=True)
        assert watched
        switches = [(switch, position) for edit in edits for switch, position, _ in edit.patches]
        return run.make(watched.module, self._deadline, switches=switches, most_steps=trial_steps(case))

    def survey(self, case: Case, with_edits: bool) -> Survey:
        if not (watched := self._watched(with_edits)):
            return Survey()
        watcher = Watcher(watched.rewriter)
        ending = self._watch(watched, case, watcher, trial_allowance(self._exercise.limits, case))
        has_crashed = ending.stop is Stop.FAULT
        ran = {number for number, step in enumerate(watcher.last_steps) if step}
        edits = tuple(each.edit._replace(is_reached=each.site in ran) for each in watched.edits if with_edits)
        # To leave out the line that crashes, or the call that leads to it, is no repair.
        edits = tuple(edit for edit in edits if not (has_crashed and edit.cause in _AVOIDING))
        return Survey(edits, tuple(_move_lines(watched.rewriter, ran)))

    def inspect(self, case: Case) -> tuple[Miss, ...]:
        if not (watched := self._watched()):
            raise GraderError("the code could not be followed, so it is not known whether it meets the requirements")
        self._watch(watched, case, watcher := Recursion(watched.rewriter))
        sites = watched.rewriter.sites
        entered = {site.function for site, step in zip(sites, watcher.last_steps, strict=False) if step}
        loops = [site for site in sites if site.function in entered and is_loop(site.node)]
        found = {Requirement.NO_RECURSION: watcher.first, Requirement.NO_LOOPS: next(iter(loops), None)}
        missed = [Miss(name, (Frame(*site.place, ""),)) for name, site in found.items() if site]
        return (*missed, *[Miss(Requirement.RECURSION, ())] * (not watcher.makes_the_moves))


def _move_lines(rewriter: Rewriter, ran: set[int]) -> Iterator[MoveLine]:
    for site in rewriter.sites:
        if site.is_expression and any(callee(node) in PUSHES for node in walk(site.node)):
            blocker, line = (None, 0) if site.number in ran else _blocker(rewriter, site, ran)
            yield MoveLine(site.place, blocker, line)


def _blocker(rewriter: Rewriter, site: Site, ran: set[int]) -> tuple[Blocker, int]:
    before = [each for each in rewriter.sites[: site.number] if each.function == site.function and each.number in ran]
    if not before:
        function = rewriter.outline.functions[site.function]
        is_mentioned = any(calls(each.body, function.name) for each in rewriter.outline.functions)
        return Blocker.STOPS if is_mentioned else Blocker.NOT_CALLED, function.place.line
    guard = site.guard
    while guard and guard.number not in ran:
        guard = guard.guard
    leaves = before[-1].node["kind"] in ("ReturnStmt", "BreakStmt", "ContinueStmt")
    if leaves and (not guard or before[-1].guard is guard):
        return Blocker.LEAVES, before[-1].place.line
    return (Blocker.CONDITION, guard.place.line) if guard else (Blocker.STOPS, before[-1].place.line)
