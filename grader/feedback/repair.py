"""Searches for the small edit that repairs a program. It is bounded by fuel, so it finds the same everywhere."""

from itertools import chain, zip_longest
from typing import NamedTuple

from grader.core.outcome import Outcome, judged
from grader.core.program import Ending
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Cause, Code
from grader.languages.inspector import Change, Edit, Inspector

_FUEL = 8_000_000_000
_TRIAL_FUEL = 4_000_000  # What a run costs the host.
_MOST_FIRST_STEPS = 3


class Repair(NamedTuple):
    edit: Edit
    is_alone: bool
    """False if it takes a second edit as well."""


class _Progress(NamedTuple):
    cases_solved: int
    got_further: bool


def tried(inspector: Inspector, case: Case, change: Change) -> tuple[Outcome, int]:
    """The outcome of a trial, and the fuel that it took."""
    fuel_spent = 0

    def run(judge: Listener) -> Ending:
        nonlocal fuel_spent
        ending, fuel_spent = inspector.trial(case, judge, change)
        return ending

    return judged(case, run), fuel_spent


class Search:
    """`cases` begin with the one that fails, and go on from small to large: most edits fail at once."""

    def __init__(self, inspector: Inspector, failing: Outcome, cases: list[Case]) -> None:
        self._inspector = inspector
        self._failing = failing
        self._cases = cases
        self._fuel = _FUEL

    def repair(self, edits: tuple[Edit, ...], *, with_pairs: bool) -> Repair | None:
        promising: list[tuple[_Progress, Edit, Case]] = []
        roundabout = None
        for edit in (edit for edit in edits if edit.is_reached):
            if self._fuel <= 0:
                break
            outcomes = self._try((edit,), self._cases)
            if all(outcome.solved for outcome in outcomes):
                if not any(outcome.code for outcome in outcomes):
                    return Repair(edit, is_alone=True)
                roundabout = roundabout or edit  # The student's way may never have been the shortest.
                continue
            progress = self._progress(outcomes)
            # Any added move gets further, so that alone is no sign.
            if progress.cases_solved or (progress.got_further and edit.cause is not Cause.MISSING_STEP):
                promising.append((progress, edit, outcomes[-1].case))
        if self._failing.solved:
            return None
        if roundabout:
            return Repair(roundabout, is_alone=True)
        # A chance edit often gets further than the true one does, so the likeliest are kept beside the furthest.
        furthest = sorted(promising, key=lambda each: each[0], reverse=True)[:_MOST_FIRST_STEPS]
        likeliest = [each for each in promising if each not in furthest][:_MOST_FIRST_STEPS]
        return self._pair(furthest + likeliest, edits) if with_pairs else None

    def _pair(self, firsts: list[tuple[_Progress, Edit, Case]], edits: tuple[Edit, ...]) -> Repair | None:
        # The first edit may open the way to lines that the failing run never came to, so those take turns.
        turns = zip_longest(*([edit for edit in edits if edit.is_reached is reached] for reached in (True, False)))
        for second in filter(None, chain.from_iterable(turns)):
            for _, first, failing in firsts:
                if self._fuel <= 0:
                    return None
                if second is not first and (named := self._to_name(first, second)):
                    outcomes = self._try((first, second), list(dict.fromkeys([failing, *self._cases])))
                    if not any(outcome.code for outcome in outcomes):
                        return Repair(named, is_alone=False)
        return None

    def _to_name(self, *pair: Edit) -> Edit | None:
        """Two added steps are a rewrite and no repair. So is one that does the work of a line that raises."""
        if all(edit.cause is Cause.MISSING_STEP for edit in pair):
            return None
        is_error = self._failing.code in (Code.EXCEPTION, Code.NOT_A_STACK_OPERATION)
        return next((edit for edit in pair if not is_error or edit.cause is not Cause.MISSING_STEP), None)

    def _try(self, edits: tuple[Edit, ...], cases: list[Case]) -> list[Outcome]:
        """Up to the first case that it does not mend."""
        outcomes = []
        for case in cases:
            outcome, fuel_spent = tried(self._inspector, case, Change(edits=edits))
            outcomes.append(outcome)
            self._fuel -= fuel_spent + _TRIAL_FUEL
            if not outcome.solved or (outcome.code and self._failing.solved):
                break
        return outcomes

    def _progress(self, outcomes: list[Outcome]) -> _Progress:
        first, before = outcomes[0], self._failing
        return _Progress(len(outcomes) - 1, before.moves < first.moves <= first.case.target_moves)
