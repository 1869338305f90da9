"""The ways in which an exercise file can lay items out on stacks."""

from typing import Any

from grader.core.puzzle import Position
from grader.exercise.notation import stack_number


def lay_out(layout: dict[str, Any], stacks: tuple[str, ...], n: int, seed: str) -> Position:
    ((kind, where),) = layout.items()
    piles: list[list[int]] = [[] for _ in stacks]
    largest_first = list(range(n, 0, -1))
    if kind == "given":
        for name, items in where.items():
            piles[stack_number(name, stacks)] = list(map(int, items))
        if sorted(item for pile in piles for item in pile) != largest_first[::-1]:
            raise ValueError(f"the stacks must hold each of the numbers 1 to {n} once")
    elif kind == "scattered":
        choices = [stack_number(name, stacks) for name in where]
        for item in largest_first:
            piles[choices[_draw(seed, item) % len(choices)]].append(item)
    elif kind == "shuffled":
        piles[stack_number(where, stacks)] = sorted(largest_first, key=lambda item: _draw(seed, item))
    else:
        piles[stack_number(where, stacks)] = largest_first if kind == "tower" else largest_first[::-1]
    return tuple(map(tuple, piles))


def choices(layout: dict[str, Any]) -> list[dict[str, Any]]:
    """A tower may be allowed on any of several stacks."""
    return [{"tower": name} for name in layout["tower"]] if isinstance(layout.get("tower"), list) else [layout]


def given_size(layout: dict[str, Any]) -> int | None:
    return sum(map(len, layout["given"].values())) if "given" in layout else None


def _draw(seed: str, item: int) -> int:
    """`random` promises the same shuffle on no two versions of Python, and a stored exercise must never change."""
    import hashlib  # Most exercises draw nothing.

    return int.from_bytes(hashlib.sha256(f"{seed} {item}".encode()).digest()[:8], "big")
