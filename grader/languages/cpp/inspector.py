"""Facts about a C or C++ submission. They take two more runs of the compiler: a syntax tree, and a watched build."""

from functools import cached_property
from typing import NamedTuple

from grader.common.text import printable
from grader.core.fuel import Meter, allowance
from grader.core.program import Ending, Place
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Cause, Stop, Way
from grader.exercise.answers import RETURNED
from grader.languages.cpp import copies, harness, suspicions
from grader.languages.cpp.edits import write_edits
from grader.languages.cpp.edits.switches import Switched
from grader.languages.cpp.program import CppProgram
from grader.languages.cpp.rewriting import LOOPS, Rewriter, Site, is_loop
from grader.languages.cpp.run import MOST_SITES, ModuleRun
from grader.languages.cpp.syntax import PUSHES, Definition, SyntaxTree, callee, walk
from grader.languages.cpp.watchers import Follower, RecursionFollower, StallFollower, StepsFollower
from grader.languages.inspector import (
    Change,
    Clue,
    Edit,
    Focus,
    Function,
    Outline,
    Parameter,
    Record,
    Statement,
    StatementKind,
    Trial,
    Watch,
    called_function,
    trial_allowance,
    trial_steps,
)
from grader.sandbox.wasmtime.module import Module
from grader.submission.model import Refused

_AVOIDING = (Cause.EXTRA_STEP, Cause.MISSING_STEP)
_CONDITIONS = ("IfStmt", "SwitchStmt", "ConditionalOperator", *LOOPS)
_LEAVING = ("ReturnStmt", "BreakStmt", "ContinueStmt")


class _WatchedBuild(NamedTuple):
    module: Module
    rewriter: Rewriter
    edits: list[Switched]


def inspector(program: CppProgram) -> "CppInspector":
    return CppInspector(program)


class CppInspector:
    def __init__(self, program: CppProgram) -> None:
        self._program = program
        self._exercise = program.exercise
        self._builds: dict[bool, _WatchedBuild | None] = {}
        """With edits, and without."""

    def outline(self) -> Outline:
        return self._outline

    def watch(self, case: Case, watch: Watch, listener: Listener | None = None) -> Record | None:
        clue = self._clue if watch.is_for_cause else None
        # Compiling is slow, so if edits will be wanted, they are in the build from the first.
        build = self._watched(with_edits=True) if watch.is_for_cause and not clue else None
        if not (build := build or self._watched(with_edits=False)):
            return None
        follower = _follower(watch, build.rewriter)
        ending = self._follow(build, case, follower, is_brief=watch.focus is Focus.COVERAGE, listener=listener)
        ran = frozenset(number for number, site in enumerate(self._sites) if site.number in follower.sites_run)
        record = Record(ending, tuple(follower.tree.calls), tuple(follower.steps), follower.last, ran, clue)
        if watch.is_for_cause:
            record = record._replace(warnings=self._warnings([self._sites[number] for number in sorted(ran)], ending))
        if not isinstance(follower, RecursionFollower):
            return record
        return record._replace(recursions=tuple(follower.recursions), loop=_first_loop(build.rewriter, follower))

    def edits(self, case: Case) -> tuple[Edit, ...]:
        if not (build := self._watched(with_edits=True)):
            return ()
        follower = Follower(build.rewriter)
        has_crashed = self._follow(build, case, follower, is_brief=True).stop is Stop.FAULT
        edits = (each.edit._replace(is_reached=each.site in follower.sites_run) for each in build.edits)
        # To leave out the line that crashes, or the call that leads to it, is no repair.
        return tuple(edit for edit in edits if not (has_crashed and edit.cause in _AVOIDING))

    def trial(self, case: Case, listener: Listener, change: Change) -> Trial:
        exercise, module = self._exercise, self._program.module
        if change.by is Way.RETURNING or not module:
            return Trial(Ending(Stop.RETURNED))
        if change.call and exercise.task.call:
            calls = exercise.task.call, change.call
            usual, changed = ([harness.kind_of(each) for each in harness.given(call.tree)] for call in calls)
            if usual != changed:
                return Trial(Ending(Stop.WRONG_SIGNATURE))
        reading = exercise.task.answer.reading()
        if change.by:
            reading = reading | {"by": change.by, "is_loose": True}
        if change.edits and (build := self._watched(with_edits=True)):
            module = build.module
        switches = [(switch, position) for edit in change.edits for switch, position, _ in edit.patches]
        meter = Meter(trial_allowance(exercise.limits, case), listener)
        run = ModuleRun(exercise, case, meter, reading, change.call)
        ending = run.make(module, self._program.deadline, switches=switches, most_steps=trial_steps(case))
        return Trial(ending, meter.spent)

    def _warnings(self, ran: list[Site], ending: Ending) -> tuple[Clue, ...]:
        builder, tree, task = self._program.builder, self._tree, self._exercise.task
        assert builder and tree
        names = {path: builder.sources.names[path] for path in builder.sources.own}
        warnings = [warning for each in builder.objects for warning in each.warnings]
        gives_total = task.call.function if task.call and task.answer.total == RETURNED else ""
        return (
            *suspicions.missing_returns(tree, ran, gives_total),
            *suspicions.warned_of(warnings, names, tree, ran),
            *suspicions.unset_total(ending),
        )

    def _follow(
        self, build: _WatchedBuild, case: Case, follower: Follower, is_brief: bool, listener: Listener | None = None
    ) -> Ending:
        allowed = (trial_allowance if is_brief else allowance)(self._exercise.limits, case)
        run = ModuleRun(self._exercise, case, Meter(allowed, listener))
        return run.make(build.module, self._program.deadline, watcher=follower)

    @cached_property
    def _tree(self) -> SyntaxTree | None:
        if not (builder := self._program.builder):
            return None
        try:
            return builder.syntax_tree()
        except (Refused, RecursionError):  # The tree is far larger and deeper than the code.
            return None

    @property
    def _has_c(self) -> bool:
        builder = self._program.builder
        return bool(builder and any(each.unit.is_c for each in builder.objects))

    @cached_property
    def _plain_rewriter(self) -> Rewriter | None:
        return Rewriter(self._tree, has_c=self._has_c) if self._tree else None

    @cached_property
    def _sites(self) -> list[Site]:
        """Those that are statements. Every rewriter numbers them alike."""
        rewriter = self._plain_rewriter
        return [site for site in rewriter.sites if site.node["kind"] != "CompoundStmt"] if rewriter else []

    @cached_property
    def _outline(self) -> Outline:
        if not (rewriter := self._plain_rewriter):
            return Outline()
        numbers = {site.number: number for number, site in enumerate(self._sites)}
        blocks = {site.number: block for block, (_, _, sites) in enumerate(rewriter.blocks) for site in sites}
        statements = []
        for site in self._sites:
            guard = numbers[site.guard.number] if site.guard else -1
            block = blocks.get(site.number, len(rewriter.blocks) + site.number)
            statements.append(Statement(_kind_of(site), site.place, site.function, guard, block))
        return Outline(tuple(map(_function, rewriter.tree.functions)), tuple(statements))

    @cached_property
    def _called(self) -> Definition | None:
        function = called_function(self._outline, self._exercise.task.call)
        return self._tree.functions[self._outline.functions.index(function)] if function and self._tree else None

    @cached_property
    def _clue(self) -> Clue | None:
        if not (self._tree and self._called and self._exercise.task.answer.by is Way.STACKS):
            return None
        place = copies.moves_on_copies(self._tree, self._called)
        return Clue(Cause.PASSED_BY_VALUE, place) if place else None

    def _watched(self, *, with_edits: bool) -> _WatchedBuild | None:
        """One that has the edits serves for everything."""
        if with_edits not in self._builds and not self._builds.get(True):
            self._builds[with_edits] = self._build(with_edits)
        return self._builds.get(True) or self._builds[with_edits]

    def _build(self, with_edits: bool) -> _WatchedBuild | None:
        tree, builder = self._tree, self._program.builder
        if not (tree and builder and self._program.module):
            return None
        rewriter = Rewriter(tree, has_c=self._has_c)
        try:
            edits = write_edits(rewriter, tree.reached_from(self._called) if self._called and with_edits else [])
        except OverflowError:
            return None
        module = builder.variant(rewriter.texts()) if 0 < len(rewriter.sites) <= MOST_SITES else None
        return _WatchedBuild(module, rewriter, edits) if module else None


def _follower(watch: Watch, rewriter: Rewriter) -> Follower:
    if watch.focus is Focus.STALL:
        return StallFollower(rewriter, watch.first)
    if watch.focus is Focus.REQUIREMENTS:
        return RecursionFollower(rewriter)
    return StepsFollower(rewriter, watch.first, watch.last) if watch.first < watch.last else Follower(rewriter)


def _first_loop(rewriter: Rewriter, follower: Follower) -> Place | None:
    entered = {rewriter.sites[number].function for number in follower.sites_run}
    return next((site.place for site in rewriter.sites if site.function in entered and is_loop(site.node)), None)


def _kind_of(site: Site) -> StatementKind:
    if site.node["kind"] in LOOPS:
        return StatementKind.LOOP
    if site.is_expression and any(callee(node) in PUSHES for node in walk(site.node)):
        return StatementKind.MOVE
    return StatementKind.LEAVE if site.node["kind"] in _LEAVING else StatementKind.OTHER


def _function(definition: Definition) -> Function:
    parameters = tuple(
        Parameter(each.name, printable(f"{each.type} {each.name}".replace(" & ", "& ").strip()), each.is_stack)
        for each in definition.parameters
    )
    nodes = list(walk(definition.body))
    return Function(
        definition.name,
        definition.place,
        definition.owner,
        parameters,
        mentions=frozenset(filter(None, map(callee, nodes))),
        has_condition=any(node.get("kind") in _CONDITIONS for node in nodes),
        is_reachable=definition.is_public,
    )
