"""How each course site names the files in its download.

A layout takes the names at the top of a download and yields a Part for each that it recognises. It says who sent the
part and when; `students.py` gathers parts into students.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from enum import Enum
from itertools import pairwise, takewhile
from typing import NamedTuple

from grader.course.download import Node


class Site(Enum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    NONE = "plain"


class Part(NamedTuple):
    node: Node
    name: str
    id: str
    file_name: str | None = None
    """What the student called the file. None for a folder, and for a site's own receipt."""
    attempt: str = ""
    """Sorts in order of time; begins with "?" where the time cannot be read."""
    version: int = 0
    """Between two files of one name in one attempt, the higher counts."""
    late: bool = False
    other_ids: tuple[str, ...] = ()
    """Other readings of the name, where it leaves doubt."""


def canvas(nodes: list[Node]) -> Iterator[Part]:
    named = r"(?P<name>.+?)(?P<late>_late)?_(?P<id>[1-9]\d*)"
    anonymous = r"(?P<late>late_)?(?P<name>anon)_(?P<id>[a-z0-9]+)"
    sent = r"_(?:(?P<version>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
    resubmitted = r"(?: ?\(\d+\))?(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?(?=\.\w+$)"
    parts = []
    for node in nodes:
        if node.file and (
            m := re.fullmatch(anonymous + sent, node.name, re.I) or re.fullmatch(named + sent, node.name, re.I)
        ):
            file_name = m["typed"] or re.sub(resubmitted, "", m["file"])
            parts.append(
                Part(node, m["name"], m["id"], file_name, version=int(m["version"] or 0), late=bool(m["late"]))
            )
    # hw_1_2027_ada.py and hw_1_2027_bob.py only look like Canvas, where no two of a student's files share a number.
    files = {(part.name, part.id, part.version, part.file_name) for part in parts if part.version}
    if len({file[:3] for file in files}) == len(files):
        yield from parts


def moodle(nodes: list[Node]) -> Iterator[Part]:
    for node in nodes:
        if m := re.fullmatch(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?", node.name):
            yield Part(node, m[1], m[2], (m[3] or node.name) if node.file else None)


def blackboard(nodes: list[Node]) -> Iterator[Part]:
    pattern = r"(?P<who>.+_.+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
    matches = {node.name: m for node in nodes if node.file and (m := re.fullmatch(pattern, node.name))}
    people: dict[str, tuple[str, str]] = {}
    listed: dict[str, tuple[re.Match[str], str]] = {}
    for node in nodes:
        if node.file and (m := matches.get(node.name)) and not m["file"]:
            # A receipt's labels follow the site's language, so only its shape is relied on: the person comes first,
            # and a file's name in the download comes on the line after the name that the student gave it.
            lines = node.file.read(2**16).decode("utf-8-sig", "replace").splitlines()
            values = [line.partition(":")[2].strip() for line in lines] or [""]
            person = re.fullmatch(r"(.*?) ?\(([^()]+)\)", values[0][:300])
            if person and m["who"].lower().endswith(f"_{person[2].lower()}"):
                people[m["who"]] = person[1], person[2]
            for original, stored in pairwise(values):
                # Students type into receipts too, so one can claim no file that bears another attempt's name.
                if (
                    original
                    and stored.startswith(m["who"] + "_")
                    and _attempt_of(matches.get(stored, m)) == _attempt_of(m)
                ):
                    listed[stored] = m, original
    # `who` is the assignment's title and then the username, and either may hold underscores.
    titles = [who[: -len(username) - 1] for who, (_, username) in people.items()]
    title = titles[0] if titles else _shared_title([m["who"] for m in matches.values()])
    for node in nodes:
        m, file_name = listed.get(node.name) or (matches.get(node.name), None)
        if m:
            username = m["who"].removeprefix(f"{title}_")
            # With no receipt to say where the title ends, the username may begin earlier.
            longer = () if titles else tuple(m["who"][end.end() :] for end in re.finditer("_", title))
            person_and_id = people.get(m["who"], (username, username))
            yield Part(node, *person_and_id, file_name or m["file"], m["time"], other_ids=longer)


def _shared_title(names: list[str]) -> str:
    words = zip(*(name.split("_")[:-1] for name in names), strict=False)
    return "_".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, words))


def _attempt_of(match: re.Match[str]) -> tuple[str, str]:
    return match["who"], match["time"]


def brightspace(nodes: list[Node]) -> Iterator[Part]:
    for node in nodes:
        # Dashes set off the fields, and there may be more of them in the name and in the file's name.
        numbers, *fields = re.split(r"( ?- )", node.name)
        dates = [place for place in range(3, len(fields), 2) if re.search(r"\b\d{4}\b.* \d", fields[place])]
        if dates and (m := re.fullmatch(r"(\d+)-\d+", numbers)):
            name, file_name = "".join(fields[1 : dates[0] - 1]), "".join(fields[dates[0] + 2 :]) or node.name
            yield Part(node, name, m[1], file_name if node.file else None, _brightspace_time(fields[dates[0]]))


def _brightspace_time(text: str) -> str:
    """The time has no colon, so 926 PM is 21:26."""
    plain = " ".join(re.sub(r"\b([ap])\.?m\b\.?", r"\1m", text.lower()).replace(",", " ").replace(".", " ").split())
    if m := re.fullmatch(r"(.+) (\d{1,2})[:_]?(\d\d) ?([ap]m)?", plain):
        hour = int(m[2]) % 12 + 12 * (m[4] == "pm") if m[4] else int(m[2])
        day = re.sub(r"([a-z]{3})[a-z]+", r"\1", m[1])
        for order in ("%b %d %Y", "%d %b %Y", "%Y-%m-%d"):
            with suppress(ValueError):
                return f"{datetime.strptime(day, order):%Y-%m-%d} {hour:02}:{m[3]}"
    return f"?{text}"


_LAYOUTS: dict[Site, Callable[[list[Node]], Iterator[Part]]] = {
    Site.MOODLE: moodle,
    Site.BLACKBOARD: blackboard,
    Site.BRIGHTSPACE: brightspace,
    Site.CANVAS: canvas,
}
"""The most particular first, since Canvas's names are the easiest to match by chance."""


def recognise(nodes: list[Node]) -> tuple[Site, list[Part]]:
    found = {site: list(layout(nodes)) for site, layout in _LAYOUTS.items()}
    site = max(found, key=lambda site: len(found[site]))
    enough = site is not Site.CANVAS or 2 * len(found[site]) >= sum(not node.is_nobodys for node in nodes)
    return (site, found[site]) if found[site] and enough else (Site.NONE, [])
