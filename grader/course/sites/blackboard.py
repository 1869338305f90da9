"""Blackboard: a flat zip of `<title>_<username>_attempt_<time>_<file name>`, with a receipt for each attempt."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, takewhile

from grader.course.names import squeezed
from grader.course.sheet import headings
from grader.course.sheet.form import PERCENTAGE, Form, Grid
from grader.course.sites.site import Moment, Part, Role, Sender, Site
from grader.submission.tree import File, Folder, Node

_NAME = re.compile(r"(?P<who>.+_.+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
_COLUMN = re.compile(r"(?:\[[^\[\]:]*:\D*(?P<points>\d(?:[\d.,' \xa0]*\d)?) *(?P<shown>[^\[\]]*)\])? ?\|\d+$")
# How a column displays is a translated word, or the name of an institution's own scheme.
_SCORE = re.compile(
    r"scores?|marks?|points?|punt\w*|pont\w*|punkt\w*|poang|note|nota|ergebnis|cijfer|分数|得分|スコア|"
)
_LETTER = re.compile(r"lett?(er|re|ra|era)\w*|buchstabe\w*|te[xk]s?to?|complet\w*")
_NEEDS_GRADING = re.compile(
    r"needs(grading|marking)|(necesita|requiere|pendientede)(calificacion|evaluacion|nota)|precisade(avaliacao|nota)"
    r"|anoter|noterequise|(benotung|bewertung)erforderlich|cijfervereist"
)


class Blackboard(Site):
    title = "Blackboard"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        files = [node for node in nodes if isinstance(node, File)]
        matches = {file.name: m for file in files if (m := _NAME.fullmatch(file.name))}
        people: dict[str, tuple[str, str]] = {}
        listed: dict[str, tuple[re.Match[str], str]] = {}
        for receipt in files:
            if (m := matches.get(receipt.name)) and not m["file"]:
                # The labels follow the site's language, so only the shape is relied on. The person comes first.
                lines = receipt.read(2**16).decode("utf-8-sig", "replace").splitlines()
                values = [line.partition(":")[2].strip() for line in lines] or [""]
                person = re.fullmatch(r"(.*?) ?\(([^()]+)\)", values[0][:300])
                if person and m["who"].lower().endswith(f"_{person[2].lower()}"):
                    people[m["who"]] = person[1], person[2]
                listed |= {stored: (m, original) for original, stored in _listed_files(m, values, matches)}
        # `who` is the assignment's title and then the username, and either may hold underscores.
        titles = [who[: -len(username) - 1] for who, (_, username) in people.items()]
        title = titles[0] if titles else _shared_title([m["who"] for m in matches.values()])
        parts = []
        for file in files:
            m, own_name = listed.get(file.name) or (matches.get(file.name), "")
            if m:
                name, username = people.get(m["who"]) or (m["who"].removeprefix(f"{title}_"),) * 2
                # With no receipt to say where the title ends, the username may begin earlier.
                longer = () if titles else tuple(m["who"][end.end() :] for end in re.finditer("_", title))
                sender = Sender(m["who"], name, username, longer, (username, *longer))
                role = Role.WORK if own_name or m["file"] else Role.TYPED
                moment = Moment("Blackboard", tuple(map(int, m["time"].split("-"))))
                parts.append(Part(file, file, sender, own_name or m["file"] or "", role, m["time"], moment))
        return parts

    def typed_text(self, content: str) -> str:
        """A receipt's sections each begin with a label alone on a line. The first is the text box."""
        sections = re.split(r"(?m)(?:\r?\n){2}(?!else|try|finally|except|class )[^\W\d][\w ]*: ?\r?$", content)
        return sections[1] if len(sections) > 1 else content

    def form(self, grid: Grid) -> Form | None:
        if not any(_COLUMN.search(cell.strip()) for cell in grid.header.cells):
            return None
        if not (column := _COLUMN.search(grid.title)):
            raise grid.fault(
                grid.header, "Blackboard would make a new column of this; create it there, and export again"
            )
        # Exports begin with the last name, the first name and the username.
        ids, names = headings.identity(grid)
        username = grid.find("username")
        if username is None:
            username, names = (2, (1, 0)) if grid.column > 2 else (0, ())
        shown, stated = squeezed(column["shown"] or ""), column["points"] or ""
        if PERCENTAGE.search(column["shown"] or ""):
            maximum = Decimal(100)
        elif _LETTER.fullmatch(shown):
            raise grid.letters()
        elif _SCORE.fullmatch(shown) or grid.points:
            maximum = grid.maximum(grid.header, stated, lone_mark="thousands")
        else:
            raise grid.fault(
                grid.header,
                f"the column is shown as {column['shown']!r}; show it as a score and export again, "
                "or if it does take points, give --points",
            )
        return Form(
            grid.body,
            ids=tuple(dict.fromkeys((username, *ids))),
            names=names,
            own_id=username,
            maximum=maximum,
            stated=stated,
            upload=(username, grid.column),
            is_ungraded=lambda cell: cell == "-" or bool(_NEEDS_GRADING.fullmatch(squeezed(cell))),
        )


def _listed_files(
    receipt: re.Match[str], values: list[str], matches: dict[str, re.Match[str]]
) -> Iterator[tuple[str, str]]:
    """A file's name in the download comes on the line after the name that the student gave it."""
    for original, stored in pairwise(values):
        # Students type into receipts too, so one can claim no file that bears another attempt's name.
        is_own = matches.get(stored, receipt).group("who", "time") == receipt.group("who", "time")
        if original and stored.startswith(receipt["who"] + "_") and stored != receipt[0] and is_own:
            yield original, stored


def _shared_title(names: list[str]) -> str:
    words = zip(*(name.split("_")[:-1] for name in names), strict=False)
    return "_".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, words))


SITE = Blackboard()
