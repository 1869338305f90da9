"""The notations that exercise files and the command line share. A mistake is a ValueError that says what to do."""

import keyword
import re


def parse_sizes(written: str | int | list[int], largest: int) -> list[int]:
    sizes: set[int] = set()
    text = ",".join(map(str, written)) if isinstance(written, list) else str(written)
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,20})\s*(?:-\s*([0-9]{1,20})\s*)?", part)
        if not match:
            raise ValueError(f"{part.strip()!r} is not a size or a range of sizes; write them like 1-6,20")
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise ValueError(f"the range {first}-{last} runs backwards; write {last}-{first}")
        if last > largest:
            raise ValueError(
                f"sizes go from 0 to {largest} (the exercise's limits.size), so {part.strip()} is out of range"
            )
        sizes.update(range(first, last + 1))
    return sorted(sizes)


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def parse_route(written: str, stacks: tuple[str, ...]) -> set[tuple[int, int]]:
    match = re.fullmatch(r"\s*(\w+)\s*(<?->)\s*(\w+)\s*", written)
    if not match or match[1] == match[3]:
        raise ValueError(f"{written!r} is not a move between two stacks; write it like 'a -> b' or 'a <-> b'")
    source, target = stack_number(match[1], stacks), stack_number(match[3], stacks)
    return {(source, target), (target, source)} if match[2] == "<->" else {(source, target)}


def stack_number(name: str, stacks: tuple[str, ...]) -> int:
    if name not in stacks:
        raise ValueError(f"there is no stack {name!r}; use one of {', '.join(stacks)}")
    return stacks.index(name)
