"""D2L Brightspace: a folder or a file for each attempt, named `<user>-<assignment> - <name> - <date>`."""

import re

from grader.course.names import words
from grader.course.sheet import headings
from grader.course.sheet.form import Form, Grid
from grader.course.sites.site import Feedback, Moment, Part, Role, Sender, Site
from grader.submission.tree import File, Folder, Node

# How each month begins in English, French, Spanish, Portuguese, Italian, German and Dutch.
_MONTHS = (
    *("jan|ene|gen", "fe[bv]", "mar|mrt|maa", "a[pbv]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ago|aou", "se[pt]", "o[cktu]t", "nov", "d[ei][cz]"),
)


class Brightspace(Site):
    title = "Brightspace"
    has_feedback_upload = True
    upload_advice = "Brightspace publishes imported grades at once."
    feedback_advice = "with Add Feedback Files on the assignment's submissions page"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        parts = []
        for node in nodes:
            if fields := _fields(node.name):
                number, about, date, file_name = fields
                # Some sites add a student number or a username. Any other field is part of the name.
                ids = tuple(field for field in about if len(about) > 1 and re.fullmatch(r"\S*\d\S*|[a-z._]+", field))
                name = " - ".join(field for field in about if field not in ids)
                part = Part(
                    node, node, Sender(number, name, number, (), ids), file_name, Role.WORK, date, _moment(date)
                )
                inside = node.children if isinstance(node, Folder) else [node]
                is_typed = all(isinstance(each, File) and each.name.lower().endswith(".html") for each in inside)
                parts.append(part._replace(role=Role.TYPED) if inside and is_typed else part)
        return parts

    def form(self, grid: Grid) -> Form | None:
        rows, every = grid.body, range(len(grid.headings))
        ends = (column for column in every if {row.cell(column) for row in rows} == {"#"})
        last = grid.find("endoflineindicator") if "endoflineindicator" in grid.headings else next(ends, None)
        if last is None:
            return None
        stated = re.search(r"<[^<>:]*: ?(\d[\d.,]*)", grid.title)
        if re.search(r"(?i)(symbol|text grade)( <.*>)?$|<(pass|selectbox)", grid.title):
            raise grid.letters()
        before = [column for column in every if column != last]
        ids = [column for column in before if grid.headings[column] in ("orgdefinedid", "username")] or [
            column for column in before if any(row.cell(column).startswith("#") for row in rows)
        ]
        if not ids:
            raise grid.fault(grid.header, "Brightspace needs OrgDefinedId or Username; export again with one of them")
        known_ids, names = headings.identity(grid)
        family = max(ids) + 1
        return Form(
            rows,
            ids=tuple(dict.fromkeys((*ids, *known_ids))),
            names=(family + 1, family) if len(names) < 2 and family + 1 < grid.column else names,
            maximum=grid.maximum(grid.header, stated[1] if stated else ""),
            stated=stated[1] if stated else "",
            upload=(*ids, grid.column, last),
        )

    def feedback(self, feedback: Feedback) -> tuple[str, bytes]:
        part = feedback.parts[0]
        start = f"{part.top.name}/" if isinstance(part.top, Folder) else part.top.name.removesuffix(part.own_name)
        return f"{start}feedback.html", feedback.page()


def _fields(name: str) -> tuple[str, list[str], str, str] | None:
    """The user's number, the fields that say who they are, the date, and the file's own name."""
    # Dashes set off the fields, and there may be more of them in the name and in the file's name.
    numbers, *fields = re.split(r"( ?- )", name)
    dates = [place for place in range(3, len(fields), 2) if re.search(r"(?<!\d)\d{4}(?!\d).* \D*\d", fields[place])]
    if dates and (m := re.fullmatch(r"(\d+)-\d+", numbers)):
        return m[1], fields[1 : dates[0] : 2], fields[dates[0]], "".join(fields[dates[0] + 2 :])
    return None


def _moment(date: str) -> Moment | None:
    """The time has no colon, so 926 PM is 21:26. Where the day cannot be read, times on one day still compare."""
    plain = " ".join(words(re.sub(r"(?i)(?<![a-z])([ap])\.? ?m\b\.?", r" \1m", date)))
    m = re.fullmatch(r"(.*?\d{4}.*?) (\d{1,2}) ?h? ?(\d\d)(?: ([ap]m))?", plain)
    if not m:
        return None
    day, time = m[1], (int(m[2]) % 12 + 12 * (m[4] == "pm") if m[4] else int(m[2]), int(m[3]))
    numbers = [int(number) for number in re.findall(r"\d+", day)]
    months = [number for number, start in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{start})", day)]
    if len(numbers) == 2 and len(months) == 1:
        return Moment("calendar", (max(numbers), months[0], min(numbers), *time))
    if len(numbers) == 3 and (numbers[0] > 31 or re.match(r"\d+\.\d+\.\d{4}", date)):
        return Moment("calendar", (*(numbers if numbers[0] > 31 else numbers[::-1]), *time))
    return Moment(day, time)


SITE = Brightspace()
