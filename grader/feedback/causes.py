"""Names the cause of the headline and its line, where there is evidence. A false cause is worse than none.

The evidence is of three kinds: a clue from how the case ended, a pattern across sizes, and an experiment, in which a
small change to the call or the code makes the cases pass. No hidden case is ever used.
"""

import re
from collections.abc import Container
from functools import cached_property
from itertools import permutations

from grader.core import trace
from grader.core.outcome import LOAD_FAILURES, Outcome
from grader.core.program import Place
from grader.core.puzzle import Case
from grader.core.words import Cause, Code, Stop, Way
from grader.exercise.model import Exercise
from grader.feedback import idle, patterns, where
from grader.feedback.diagnosis import Diagnosis
from grader.feedback.idle import Blocker, MoveLine
from grader.feedback.problems import Problem, is_told_by_ending
from grader.feedback.repair import Repair, Search, tried
from grader.languages.inspector import Change, Focus, Function, Inspector, Watch, called_function

_DESTINATION = re.compile(r"(?i:dest|dst|target|goal)|to(?![a-z])")
_OTHER_WAYS = {Way.STACKS: Cause.USES_STACKS, Way.PRINTING: Cause.PRINTS_ONLY, Way.RETURNING: Cause.RETURNS_MOVES}
# These clues show away from the line of the mistake, which a repair may yet find.
_SEEN_ELSEWHERE = (
    Cause.UNSET_NAME,
    Cause.MISSING_BASE_CASE,
    Cause.BASE_CASE_NOT_REACHED,
    Cause.N_NEVER_SHRINKS,
    Cause.METHOD_NOT_CALLED,
    Cause.GENERATOR_NOT_RUN,
)
_WRONG_IN_THE_RIGHT_WORDS = (Stop.WRONG_ITEM, Stop.NO_SUCH_ITEM, Stop.SAME_STACK, Stop.WRONG_NUMBER)
_NO_VALUE = (Cause.MISSING_RETURN, Cause.UNSET_NAME)
_MOST_ARGUMENTS = 5
_MOST_CONFIRMING_MOVES = 1100


class Diagnostician:
    def __init__(self, inspector: Inspector, exercise: Exercise, problem: Problem, outcomes: list[Outcome]) -> None:
        self._inspector = inspector
        self._exercise = exercise
        self._problem = problem
        self._headline = problem.outcome
        self._outcomes = outcomes

    def diagnosis(self) -> Diagnosis | None:
        headline, seen = self._headline, self._seen()
        if seen and seen.cause not in _SEEN_ELSEWHERE:
            return seen
        if headline.ending.output.is_input_unread and headline.code is not Code.EXCEPTION:
            return Diagnosis(Cause.IGNORES_INPUT)
        if headline.code in (*LOAD_FAILURES, Code.TIME_LIMIT) or not headline.was_run:
            return seen
        # No edit to the moves explains a total that is made of a value which was never given.
        if headline.has_wrong_total and (found := self._warned_of(_NO_VALUE)):
            return found
        found = self._refills() or self._named_as_goal() or self._another_way()
        if not found:
            return self._parameter_order() or self._from_the_code(seen)
        # Other words with wrong moves may be only the look of a mistake in the code.
        if found.cause is Cause.OTHER_WORDING and not found.are_moves_right:
            repaired = self._from_the_code(seen)
            if repaired and repaired.place and repaired.cause is not Cause.MISSING_STEP:
                return repaired
        return found

    def _seen(self) -> Diagnosis | None:
        """From the clue, if that is about the headline."""
        clue, frames = self._problem.clue, self._problem.frames
        if not clue:
            return None
        if clue.place:
            return Diagnosis(clue.cause, clue.place, clue.subject)
        if clue.cause is Cause.GENERATOR_NOT_RUN:
            return Diagnosis(clue.cause, self._definition)
        if not is_told_by_ending(self._headline):
            return None
        has_line = frames and clue.cause is not Cause.BASE_CASE_NOT_REACHED
        return Diagnosis(clue.cause, Place(frames[-1].file, frames[-1].line) if has_line else None, clue.subject)

    def _warned_of(self, causes: Container[Cause] = tuple(Cause)) -> Diagnosis | None:
        warning = next((each for each in self._problem.warnings if each.cause in causes), None)
        return Diagnosis(warning.cause, warning.place, warning.subject) if warning else None

    @cached_property
    def _evidence(self) -> list[Outcome]:
        """The graded cases, and the small ones that are not graded, by size."""
        graded = {outcome.case for outcome in self._outcomes}
        samples = [self._try(case, Change()) for case in self._exercise.samples if case not in graded]
        return sorted((each for each in self._outcomes + samples if each.case.n), key=lambda each: each.case.n)

    @cached_property
    def _function(self) -> Function | None:
        call = self._exercise.task.call
        return called_function(self._inspector.outline(), call) if call else None

    @property
    def _definition(self) -> Place | None:
        return self._function.place if self._function else None

    @property
    def _parameters(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._function.parameters) if self._function else ()

    @property
    def _is_as_asked(self) -> bool:
        call = self._exercise.task.call
        return bool(call and call.arguments == self._parameters)

    @property
    def _has_names_reordered(self) -> bool:
        call = self._exercise.task.call
        return bool(call and sorted(call.arguments) == sorted(self._parameters) and not self._is_as_asked)

    def _try(self, case: Case, change: Change) -> Outcome:
        return tried(self._inspector, case, change)[0]

    def _refills(self) -> Diagnosis | None:
        """Its first act is to push the bottom item of a taller stack onto that same stack."""
        for outcome in self._evidence:
            if outcome.code in (Code.DUPLICATED_ITEM, Code.LARGER_ON_SMALLER) and outcome.case.n > 2:
                stack, item = trace.decode(outcome.trace[0])
                pile = outcome.case.puzzle.start[stack]
                if len(pile) > 1 and pile[0] == item:
                    record = self._inspector.watch(outcome.case, Watch(Focus.STEPS, 0, 1, stops=True))
                    links = where.chain(record, record.last) if record else []
                    return Diagnosis(Cause.REFILLS_SOURCE, links[-1].place if links else None)
        return None

    def _named_as_goal(self) -> Diagnosis | None:
        """The tower is on a stack whose name, in the student's own parameters, says that it is the destination."""
        exercise, headline, call = self._exercise, self._headline, self._exercise.task.call
        if (stack := headline.tower_elsewhere) is None or not call:
            return None
        names = dict(zip(call.arguments, self._parameters, strict=False))
        label = exercise.labels[stack]
        name = names.get(exercise.stacks[stack]) or names.get(repr(label)) or names.get(label, "")
        goals = headline.case.puzzle.goals
        goal_names = [exercise.stacks[index] for goal in goals for index, pile in enumerate(goal) if pile]
        if name != exercise.stacks[stack] and (name in goal_names or _DESTINATION.match(name)):
            return Diagnosis(Cause.SWAPPED_DESTINATION, self._definition, label)
        return None

    def _another_way(self) -> Diagnosis | None:
        """The code gave no move in the way that is asked for. Does it give them in another?"""
        if any(each.trace or each.code not in (Code.NO_MOVES, Code.WRONG_ANSWER) for each in self._evidence):
            return None
        if self._headline.ending.stop in _WRONG_IN_THE_RIGHT_WORDS:
            return None
        task = self._exercise.task
        ways = [Way.RETURNING, Way.PRINTING]
        if task.call and task.call.stacks and task.answer.by is not Way.STACKS:
            ways.insert(0, Way.STACKS)
        for way in ways:
            outcomes = [self._try(case._replace(wants_total=False), Change(by=way)) for case in self._exercise.samples]
            # A banner that names the stacks is no answer: an answer grows with n.
            is_answer = len({len(each.trace) for each in outcomes}) > 1 or any(each.violation for each in outcomes[1:])
            cause = Cause.OTHER_WORDING if way is task.answer.by else _OTHER_WAYS[way]
            if is_answer and (cause is not Cause.OTHER_WORDING or task.answer.pattern):
                return Diagnosis(cause, are_moves_right=all(each.solved for each in outcomes))
        return None

    def _parameter_order(self) -> Diagnosis | None:
        call, samples = self._exercise.task.call, self._exercise.samples
        if not call or len(call.arguments) > _MOST_ARGUMENTS or len(samples) < 3 or self._is_as_asked:
            return None
        # Any tower that ends on the spare stack is repaired by another order, so that proves nothing.
        if any(each.tower_elsewhere or (each.solved and each.case.n > 1) for each in self._evidence):
            return None
        for order in list(permutations(range(len(call.arguments))))[1:]:
            change = Change(call.reordered(order))
            if all(self._try(case, change).solved for case in samples):
                return Diagnosis(Cause.PARAMETER_ORDER, self._definition)
        return None

    def _from_the_code(self, seen: Diagnosis | None) -> Diagnosis | None:
        small_only = patterns.small_only(self._evidence)
        pattern = patterns.wrong_tower(self._exercise, self._evidence)
        repair = self._repair(with_pairs=not small_only)
        # A step that swaps the stacks back, or a pair of edits, only makes up for the order of the parameters.
        is_plain_repair = repair and repair.is_alone and repair.edit.cause is not Cause.MISSING_STEP
        if not is_plain_repair and (found := self._order_of_parameters(pattern)):
            return found
        if not is_plain_repair and (found := self._warned_of()):
            return found
        has_moved = any(outcome.trace for outcome in self._evidence)
        if repair:
            idle_move = _idle_move(self._move_lines(), repair, has_moved)
            return self._named(repair, seen, pattern)._replace(idle=idle_move, is_alone=repair.is_alone)
        if has_moved or self._headline.code is not Code.NO_MOVES:
            return pattern or seen or small_only
        return seen or self._why_nothing_moved()

    def _order_of_parameters(self, pattern: Diagnosis | None) -> Diagnosis | None:
        if pattern and pattern.cause is Cause.SWAPPED_DESTINATION and not self._is_as_asked:
            return pattern._replace(place=self._definition)
        return Diagnosis(Cause.PARAMETER_ORDER, self._definition) if self._has_names_reordered else None

    def _repair(self, *, with_pairs: bool) -> Repair | None:
        exercise, headline = self._exercise, self._headline
        known = {*exercise.samples, *(each.case for each in self._outcomes)}
        small = sorted(known, key=lambda case: (case.n, case.group))
        usual = filter(None, map(exercise.usual_case, (5, 6)))
        cases = [case for case in (*small, *usual) if case.target_moves <= _MOST_CONFIRMING_MOVES]
        cases = list(dict.fromkeys([headline.case, *cases]))
        if len(cases) < 3 or headline.case.target_moves > _MOST_CONFIRMING_MOVES:
            return None
        edits = self._inspector.edits(headline.case)
        return Search(self._inspector, headline, cases).repair(edits, with_pairs=with_pairs)

    def _move_lines(self) -> list[MoveLine]:
        samples = self._exercise.samples
        record = self._inspector.watch(samples[-1] if samples else self._headline.case, Watch(Focus.COVERAGE))
        return idle.move_lines(self._inspector.outline(), record.ran) if record else []

    def _why_nothing_moved(self) -> Diagnosis | None:
        moves = self._move_lines()
        made = next((move for move in moves if not move.blocker), None)
        is_by_stacks = self._exercise.task.answer.by is Way.STACKS
        if made and is_by_stacks:
            return Diagnosis(Cause.OWN_STACKS, made.place)
        if not made and (move := _idle_move(moves, None, has_moved=False)):
            return Diagnosis(Cause.MOVE_NEVER_RUNS, move.place._replace(line=move.blockers_line), idle=move)
        outputs = [outcome.ending.output for outcome in self._evidence]
        prints_more_for_more = len({output.tail.count("\n") for output in outputs}) > 1
        if is_by_stacks and prints_more_for_more and all(output.written for output in outputs):
            return Diagnosis(Cause.PRINTS_ONLY)
        return None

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


def _idle_move(moves: list[MoveLine], repair: Repair | None, has_moved: bool) -> MoveLine | None:
    """A move that never ran. In code that makes others, a branch that this size never takes is no news."""
    idlers = [each for each in moves if each.blocker not in (None, Blocker.STOPS)]
    blocked = [each for each in idlers if repair and each.blockers_line == repair.edit.place.line]
    if not (move := next(iter(blocked or idlers), None)) or not has_moved:
        return move
    is_beside_the_repair = repair and abs(move.place.line - repair.edit.place.line) <= 1
    return move if is_beside_the_repair or (blocked and move.blocker is Blocker.LEAVES) else None
