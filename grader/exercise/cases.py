"""Makes an exercise's cases from its settings."""

from contextlib import suppress
from itertools import pairwise, permutations
from math import inf
from typing import Any

from grader.common.errors import UsageError
from grader.core import points, shortest
from grader.core.puzzle import Case, Limits, Position, Puzzle
from grader.exercise import formulas, layouts, notation
from grader.exercise.document import Document
from grader.exercise.model import Key

_MOST_CASES = 500
_SAMPLE_SIZES = (1, 2, 3, 4)
_REDRAWS = 100
_SEARCH_FOR_OPTIMUM = 300_000
_SEARCH_FOR_GOAL = 1_000


class CaseMaker:
    """The top level of the file and each entry of `cases` is a *group*: sizes, and how to make a case of each."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._data = data = document.data
        self.stacks = tuple(data["stacks"])
        for index, name in enumerate(self.stacks):
            if name == "n" or not notation.is_name(name):
                raise document.fault(("stacks", index), f"{name!r} cannot name a stack; use a Python name other than n")
        self.limits = Limits(**{key: int(value) for key, value in data.get("limits", {}).items()})
        rules = data.get("rules", {})
        self._ordered = rules.get("order", "smaller-on-top") == "smaller-on-top"
        self._hand = int(rules.get("hand", 0))
        self._routes = frozenset(permutations(range(len(self.stacks)), 2))
        if rules.get("moves", "any") != "any":
            self._routes = frozenset()
            for index, route in enumerate(rules["moves"]):
                with document.blaming("rules", "moves", index):
                    self._routes |= notation.parse_route(route, self.stacks)

    def choose_sizes(self, written: str) -> None:
        """Keep the visible cases of these sizes, and make one the usual way for each size that has none."""
        own = self._sizes(())
        visible = [[] if self._value(group, "hidden") else self._sizes(group) for group in self._groups()[1:]]
        self._document.override("sizes", written)
        wanted = self._sizes(())
        self._data["sizes"] = [n for n in wanted if n in own or not any(n in sizes for sizes in visible)]
        # Groups keep their places, so that a mistake in one is still blamed on its own line.
        for group, sizes in zip(self._data.get("cases", []), visible, strict=True):
            group["sizes"] = [n for n in sizes if n in wanted]

    def all_cases(self) -> tuple[Case, ...]:
        wanted = [(group, n) for group in self._groups() for n in self._sizes(group)]
        if not 0 < len(wanted) <= _MOST_CASES:
            raise self._document.fault(
                ("cases",), f"give `sizes` or `cases` for 1 to {_MOST_CASES} cases, not {len(wanted)}"
            )
        seen = set()
        for group, n in wanted:
            if (recipe := repr([n, *(self._value(group, name) for name in ("start", "goal", "seed"))])) in seen:
                raise self._document.fault(group, f"the same case of n = {n} is given earlier; keep it in one `sizes`")
            seen.add(recipe)
        cases = sorted((self.make(group, n) for group, n in wanted), key=lambda case: (case.hidden, case.n))
        if cases[0].hidden:
            raise self._document.fault(("cases",), "all are hidden, so no mistake could be explained; add some `sizes`")
        if not any(case.max_score for case in cases):
            raise self._document.fault(("points",), "the exercise is worth nothing; give some points")
        return tuple(cases)

    def samples(self, cases: tuple[Case, ...]) -> tuple[Case, ...]:
        graded = {case.n: case for case in reversed(cases) if not case.hidden}
        return tuple(filter(None, (graded.get(n) or self.usual_case(n) for n in _SAMPLE_SIZES)))

    def usual_case(self, n: int) -> Case | None:
        with suppress(UsageError):  # The file need not say how to make a case of this size.
            return self.make((), n)
        return None

    def _groups(self) -> list[Key]:
        return [(), *(("cases", index) for index in range(len(self._data.get("cases", []))))]

    def _value(self, group: Key, name: str) -> Any:
        own = self._data["cases"][group[1]] if group else {}
        return own.get(name, self._data.get(name))

    def _sizes(self, group: Key) -> list[int]:
        own = self._data["cases"][group[1]] if group else self._data
        written = own.get("sizes")
        if written is None and "start" in own and (group or "cases" not in own):
            written = layouts.given_size(own["start"])
        if written is None and group:
            raise self._document.fault(group, "add `sizes`, or a `start` that is `given`")
        with self._document.blaming(*group, "sizes"):
            return [] if written in (None, []) else notation.parse_sizes(written, self.limits.size)

    def make(self, group: Key, n: int) -> Case:
        goals = self._positions(group, "goal", n, "goal")
        for draw in range(_REDRAWS):
            start, *others = self._positions(group, "start", n, str(draw))
            if others:
                raise self._document.fault(self._document.key_for(group, "start"), "only a goal may list several")
            if start not in goals or not n:
                break
        else:
            raise self._document.fault(
                self._document.key_for(group, "start"), f"for n = {n} it is already the goal; change one of them"
            )
        puzzle = Puzzle(start, goals, self._ordered, self._routes, self._hand)
        if not self._document.is_verified:
            with suppress(shortest.TooLarge):
                self._distance(group, puzzle, _SEARCH_FOR_GOAL if n <= 5 else 0)
        worth = self._data["points"] | self._value(group, "points")
        solved, optimal = (points.rounded(worth.get(part, 0)) for part in ("solved", "optimal"))
        hidden = bool(self._value(group, "hidden"))
        has_budget, wants_total = "budget" in self._data, "total" in self._data.get("answer", {})
        return Case(
            puzzle, n, self._target(group, puzzle) if n else 0, has_budget, wants_total, solved, optimal, hidden, group
        )

    def _positions(self, group: Key, name: str, n: int, draw: str) -> tuple[Position, ...]:
        layout = self._value(group, name)
        if layout is None or layouts.given_size(layout) not in (None, n):
            blamed = ("sizes",) if not group else self._document.key_for(group, name)
            raise self._document.fault(
                blamed, f"the exercise has no `{name}` for n = {n}; use another size, or add one"
            )
        is_drawn = not {"shuffled", "scattered"}.isdisjoint(layout)
        if is_drawn and self._value(group, "hidden") and self._value(group, "seed") == self._data.get("seed"):
            raise self._document.fault(
                group, "students can see the top-level seed; give hidden cases a `seed` of their own"
            )
        with self._document.blaming(*self._document.key_for(group, name)):
            seed = f"{self._value(group, 'seed') or 0} {n} {draw}"
            positions = tuple(layouts.lay_out(each, self.stacks, n, seed) for each in layouts.choices(layout))
            if self._ordered and any(below < above for stack in positions[0] for below, above in pairwise(stack)):
                raise ValueError(
                    "this has a larger item on a smaller one; list each stack bottom first, or set rules.order to any"
                )
        return positions

    def _distance(self, group: Key, puzzle: Puzzle, most_positions: int) -> int:
        moves = shortest.distance(puzzle, puzzle.start, most_positions)
        if moves == inf:
            raise self._document.unreachable(group, puzzle.size)
        return int(moves)

    def _target(self, group: Key, puzzle: Puzzle) -> int:
        name, other = ("optimum", "budget") if "optimum" in self._data else ("budget", "optimum")
        if self._value(group, other) is not None:
            raise self._document.fault(
                self._document.key_for(group, other),
                f"this exercise has {name} at its top level; use `{name}` here too",
            )
        written, n = self._value(group, name), puzzle.size
        with self._document.blaming(*self._document.key_for(group, name)):
            if written == "shortest":
                try:
                    moves = self._distance(group, puzzle, _SEARCH_FOR_OPTIMUM)
                except shortest.TooLarge:
                    raise ValueError(
                        f"n = {n} is too large to search; give a formula or a list, or use smaller sizes"
                    ) from None
            elif isinstance(written, list):
                if n > len(written):
                    raise ValueError(
                        f"the list ends at n = {len(written)}; add entries up to n = {n}, or use smaller sizes"
                    )
                moves = int(written[n - 1])
            else:
                moves = formulas.evaluate(str(written), n)
            if moves < 1:
                raise ValueError(f"it comes to {moves} for n = {n}; every case takes at least one move")
        if moves > self.limits.moves:
            advice = (
                f"n = {n} takes more than {self.limits.moves:,} moves (the exercise's limits.moves); use smaller sizes"
            )
            raise self._document.fault((*group, "sizes"), advice)
        return moves
