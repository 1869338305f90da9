"""Names the cause of the headline and its line, where there is evidence. A false cause is worse than none.

The evidence is of three kinds: what the guest saw as the case ended, a pattern across sizes, and an experiment, in
which a small change to the call or the code makes the cases pass. No hidden case is ever used.
"""

import re
from functools import partial
from itertools import permutations, takewhile

from grader.core import trace
from grader.core.ending import MoveLine, Place
from grader.core.outcome import LIMITS, LOAD_FAILURES, Outcome, judged
from grader.core.program import Program, Variation
from grader.core.protocol import Blocker, Cause, Way
from grader.core.report import Code
from grader.exercise.model import Case, Exercise
from grader.feedback.diagnosis import Diagnosis
from grader.feedback.search import Repair, Search

_DESTINATION = re.compile(r"(?i:dest|dst|target|goal)|to(?![a-z])")
_OTHER_WAYS = {Way.STACKS: Cause.USES_STACKS, Way.PRINTING: Cause.PRINTS_ONLY, Way.RETURNING: Cause.RETURNS_MOVES}
_SEEN_AWAY_FROM_ITS_LINE = (
    Cause.UNSET_NAME,
    Cause.MISSING_BASE_CASE,
    Cause.BASE_CASE_NOT_REACHED,
    Cause.N_NEVER_SHRINKS,
    Cause.METHOD_NOT_CALLED,
)
_MOST_ARGUMENTS = 5
_MOST_CONFIRMING_MOVES = 1100


class Diagnostician:
    def __init__(self, program: Program, exercise: Exercise, headline: Outcome, outcomes: list[Outcome]) -> None:
        self._program = program
        self._exercise = exercise
        self._headline = headline
        self._outcomes = outcomes

    def diagnosis(self) -> Diagnosis | None:
        headline, ending = self._headline, self._headline.ending
        if ending.mistake:
            return Diagnosis(ending.mistake.cause, ending.mistake.place)
        seen = None
        if ending.cause and ending.code and ending.code is headline.code:
            place = Place(ending.frames[-1].file, ending.frames[-1].line) if ending.frames else None
            seen = Diagnosis(
                ending.cause, None if ending.cause is Cause.BASE_CASE_NOT_REACHED else place, ending.subject
            )
            if ending.cause not in _SEEN_AWAY_FROM_ITS_LINE:
                return seen
        if ending.needed_from_main:
            return None  # The rule says it all, and any edit that helped would only be a way round it.
        if not ending.has_read:
            return Diagnosis(Cause.IGNORES_INPUT)
        if headline.code in (*LOAD_FAILURES, Code.TIME_LIMIT) or not (
            ending.was_started or headline.trace or headline.code in LIMITS
        ):
            return seen
        graded = {outcome.case for outcome in self._outcomes}
        samples = [self._try(case) for case in self._exercise.samples if case not in graded]
        evidence = sorted((each for each in self._outcomes + samples if each.case.n), key=lambda each: each.case.n)
        if found := self._refills(evidence) or self._named_as_goal() or self._another_way(evidence):
            # Other words with wrong moves may be only the look of a mistake in the code.
            is_doubtful = found.cause is Cause.OTHER_WORDING and not found.are_moves_right
            repaired = self._from_the_code(evidence, seen) if is_doubtful else None
            is_better = repaired and repaired.place and repaired.cause is not Cause.MISSING_STEP
            return repaired if is_better else found
        return self._parameter_order(evidence) or self._from_the_code(evidence, seen)

    def _try(self, case: Case, variation: Variation | None = None) -> Outcome:
        return judged(case, partial(self._program.try_variation, variation=variation or Variation()))

    def _refills(self, evidence: list[Outcome]) -> Diagnosis | None:
        """Its first act is to push the bottom item of a taller stack onto that same stack."""
        for outcome in evidence:
            if outcome.code in (Code.DUPLICATED_ITEM, Code.LARGER_ON_SMALLER) and outcome.case.n > 2:
                stack, item = trace.decode(outcome.trace[0])
                if outcome.case.puzzle.start[stack][:-1][:1] == (item,):
                    frames = self._program.locate(outcome.case, 0, 1, then_stop=True).frames
                    return Diagnosis(Cause.REFILLS_SOURCE, Place(frames[-1].file, frames[-1].line) if frames else None)
        return None

    def _named_as_goal(self) -> Diagnosis | None:
        """The tower is on a stack whose name, in the student's own parameters, says that it is the destination."""
        exercise, headline, call = self._exercise, self._headline, self._exercise.task.call
        if (stack := headline.tower_elsewhere) is None or not call:
            return None
        names = dict(zip(call.arguments, headline.ending.parameters.split(", "), strict=False))
        label = exercise.labels[stack]
        name = names.get(exercise.stacks[stack]) or names.get(repr(label)) or names.get(label, "")
        goals = [
            exercise.stacks[index] for goal in headline.case.puzzle.goals for index, pile in enumerate(goal) if pile
        ]
        if name != exercise.stacks[stack] and (name in goals or _DESTINATION.match(name)):
            return Diagnosis(Cause.SWAPPED_DESTINATION, headline.ending.definition, label)
        return None

    def _another_way(self, evidence: list[Outcome]) -> Diagnosis | None:
        """The code gave no move in the way that is asked for. Does it give them in another?"""
        if any(outcome.trace or outcome.code not in (Code.NO_MOVES, Code.WRONG_ANSWER) for outcome in evidence):
            return None
        task = self._exercise.task
        has_stacks = bool(task.call and task.call.stacks)
        for way in (Way.STACKS, Way.RETURNING, Way.PRINTING)[task.answer.by is Way.STACKS or not has_stacks :]:
            tried = [self._try(case._replace(wants_total=False), Variation(by=way)) for case in self._exercise.samples]
            # A banner that names the stacks is no answer: an answer grows with n.
            if len({len(outcome.trace) for outcome in tried}) > 1 or any(outcome.violation for outcome in tried[1:]):
                cause = Cause.OTHER_WORDING if way is task.answer.by else _OTHER_WAYS[way]
                if cause is not Cause.OTHER_WORDING or task.answer.pattern:
                    return Diagnosis(cause, are_moves_right=all(outcome.solved for outcome in tried))
        return None

    def _parameter_order(self, evidence: list[Outcome]) -> Diagnosis | None:
        call, ending = self._exercise.task.call, self._headline.ending
        if not call or len(call.arguments) > _MOST_ARGUMENTS or len(self._exercise.samples) < 3:
            return None
        # Any tower that ends on the spare stack is repaired by another order, so that proves nothing.
        if self._is_as_asked or any(each.tower_elsewhere or (each.solved and each.case.n > 1) for each in evidence):
            return None
        for order in list(permutations(range(len(call.arguments))))[1:]:
            variation = Variation(call.reordered(order))
            if all(self._try(case, variation).solved for case in self._exercise.samples):
                return Diagnosis(Cause.PARAMETER_ORDER, ending.definition, ending.parameters)
        return None

    @property
    def _is_as_asked(self) -> bool:
        call = self._exercise.task.call
        return bool(call and ", ".join(call.arguments) == self._headline.ending.parameters)

    @property
    def _has_names_reordered(self) -> bool:
        call, names = self._exercise.task.call, self._headline.ending.parameters.split(", ")
        return bool(call and sorted(call.arguments) == sorted(names) and not self._is_as_asked)

    def _from_the_code(self, evidence: list[Outcome], seen: Diagnosis | None) -> Diagnosis | None:
        headline, samples = self._headline, self._exercise.samples
        small_only = _small_only(evidence)
        repair = self._repair(with_pairs=not small_only)
        pattern = _wrong_tower(self._exercise, evidence)
        # A step that swaps the stacks back, or a pair of edits, only makes up for the order of the parameters.
        if not (repair and repair.is_alone) or repair.edit.cause is Cause.MISSING_STEP:
            if pattern and pattern.cause is Cause.SWAPPED_DESTINATION and not self._is_as_asked:
                return pattern._replace(place=headline.ending.definition)
            if self._has_names_reordered:
                return Diagnosis(Cause.PARAMETER_ORDER, headline.ending.definition)
        has_moved = any(outcome.trace for outcome in evidence)
        if not repair and (has_moved or headline.code is not Code.NO_MOVES):
            return pattern or seen or small_only
        moves = self._program.survey(samples[-1] if samples else headline.case, with_edits=False).moves
        idle = _idle_move(moves, repair, has_moved)
        if repair:
            return self._named(repair, seen, pattern)._replace(idle=idle, is_alone=repair.is_alone)
        return self._why_nothing_moved(evidence, moves, idle)

    def _repair(self, *, with_pairs: bool) -> Repair | None:
        exercise, headline = self._exercise, self._headline
        known = {*exercise.samples, *(each.case for each in self._outcomes)}
        small = sorted(known, key=lambda case: (case.n, case.group))
        usual = filter(None, map(exercise.usual_case, (5, 6)))
        cases = [case for case in (*small, *usual) if case.target_moves <= _MOST_CONFIRMING_MOVES]
        cases = list(dict.fromkeys([headline.case, *cases]))
        if len(cases) < 3 or headline.case.target_moves > _MOST_CONFIRMING_MOVES:
            return None
        edits = self._program.survey(headline.case, with_edits=True).edits
        return Search(self._program, headline, cases).repair(edits, with_pairs=with_pairs)

    def _why_nothing_moved(
        self, evidence: list[Outcome], moves: tuple[MoveLine, ...], idle: MoveLine | None
    ) -> Diagnosis | None:
        if guess := _guess(evidence, Cause.GENERATOR_NOT_RUN):
            return Diagnosis(guess, self._headline.ending.definition)
        made = next((move for move in moves if not move.blocker), None)
        if made and self._exercise.task.answer.by is Way.STACKS:
            return Diagnosis(Cause.OWN_STACKS, made.place)
        if idle and not made:
            return Diagnosis(Cause.MOVE_NEVER_RUNS, idle.place._replace(line=idle.blockers_line), idle=idle)
        prints_more = len({outcome.ending.output.tail.count("\n") for outcome in evidence}) > 1
        return Diagnosis(guess) if prints_more and (guess := _guess(evidence, Cause.PRINTS_ONLY)) else None

    def _named(self, repair: Repair, seen: Diagnosis | None, pattern: Diagnosis | None) -> Diagnosis:
        """A repair gives the line. What else was seen may give the mistake a more telling name."""
        cause, place, headline = repair.edit.cause, repair.edit.place, self._headline
        if pattern and (pattern.cause is Cause.PARITY or cause is Cause.WRONG_STACKS_IN_CALL):
            return pattern._replace(place=place)
        if seen and seen.cause is Cause.N_NEVER_SHRINKS and cause is Cause.WRONG_NUMBER:
            return Diagnosis(seen.cause, place)
        if cause is Cause.BASE_CASE_SKIPS_DISK and not (headline.finished and headline.case.n == 1):
            cause = Cause.WRONG_CONDITION
        if cause is Cause.MISSING_BASE_CASE and not (seen and seen.cause is cause):
            cause = Cause.MISSING_STEP
        return Diagnosis(Cause.MISSING_STEP if cause is Cause.PARITY else cause, place)


def _idle_move(moves: tuple[MoveLine, ...], repair: Repair | None, has_moved: bool) -> MoveLine | None:
    """A move that never ran. In code that makes others, a branch that this size never takes is no news."""
    idlers = [move for move in moves if move.blocker not in (None, Blocker.STOPS)]
    blocked = [move for move in idlers if repair and move.blockers_line == repair.edit.place.line]
    if not (idle := next(iter(blocked or idlers), None)) or not has_moved:
        return idle
    is_beside_the_repair = repair and abs(idle.place.line - repair.edit.place.line) <= 1
    return idle if is_beside_the_repair or (blocked and idle.blocker is Blocker.LEAVES) else None


def _guess(evidence: list[Outcome], cause: Cause) -> Cause | None:
    return cause if all(outcome.ending.cause is cause for outcome in evidence) else None


def _wrong_tower(exercise: Exercise, evidence: list[Outcome]) -> Diagnosis | None:
    if len({outcome.case.n for outcome in evidence}) < 3 or len({outcome.case.n % 2 for outcome in evidence}) < 2:
        return None
    elsewhere = [outcome.tower_elsewhere for outcome in evidence]
    if len(set(elsewhere)) == 1 and elsewhere[0] is not None:
        return Diagnosis(Cause.SWAPPED_DESTINATION, subject=exercise.labels[elsewhere[0]])
    for remainder, name in enumerate(("even", "odd")):
        pairs = zip(evidence, elsewhere, strict=True)
        if all(each.solved if each.case.n % 2 == remainder else stack is not None for each, stack in pairs):
            return Diagnosis(Cause.PARITY, subject=name)
    return None


def _small_only(evidence: list[Outcome]) -> Diagnosis | None:
    solved = list(takewhile(lambda outcome: outcome.solved, evidence))
    rest = evidence[len(solved) :]
    if len(solved) < 2 or len(rest) < 2 or any(outcome.solved or outcome.code in LIMITS for outcome in rest):
        return None
    # Each larger case does the same as the rest: a fixed list of moves, or a failed look-up before any move.
    lengths = {len(outcome.trace) for outcome in rest}
    is_fixed = len(lengths) == 1 and max(lengths) <= len(solved[-1].trace)
    if is_fixed and all(outcome.finished or not outcome.trace for outcome in rest):
        return Diagnosis(Cause.SMALL_N_ONLY, subject=str(solved[-1].case.n))
    return None
