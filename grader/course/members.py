"""The people who get a line in the results: who sent what, which row is theirs, and what the instructor adds."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from grader.common.text import listed
from grader.course import names
from grader.course.adjustments import Adjustment
from grader.course.download.archives import is_archive
from grader.course.gradebook.matching import Group, Match, Matcher
from grader.course.gradebook.roster import Roster
from grader.course.sheet.form import Row
from grader.course.students import Student, labelled
from grader.submission.tree import Folder, is_source


@dataclass(eq=False)
class Member:
    name: str
    id: str
    student: Student | None
    """None for somebody in the sheet who sent nothing."""
    row: Row | None = None
    group: str = ""
    late: bool = False
    adjustment: Adjustment | None = None

    @property
    def label(self) -> str:
        return labelled(self.name, self.id)

    @property
    def shown_id(self) -> str:
        """For their own page. A site may hand a group's page to all its members, so that has nobody's id."""
        return "" if self.group or self.id == self.name else self.id


class Class(NamedTuple):
    members: list[Member]
    unplaced: list[str]
    """Each submission that has no row of its own, and why."""
    part_named_groups: list[str]
    absent: list[Member]


def assemble(students: list[Student], roster: Roster | None, adjustments: list[Adjustment]) -> Class:
    whole = _matched(students, roster) if roster else _unmatched(students)
    if adjustments:
        _adjust([*whole.members, *whole.absent], roster, adjustments)
    members = whole.members + [member for member in whole.absent if member.adjustment]
    members.sort(key=lambda member: (names.order(member.name), member.name, names.order(member.id), member.id))
    return whole._replace(members=members, absent=[member for member in whole.absent if not member.adjustment])


def _unmatched(students: list[Student]) -> Class:
    groups = [each.label for each in students if each.sender.group == each.sender.name]
    return Class([_as_sent(student) for student in students], [], groups, [])


def _as_sent(student: Student) -> Member:
    sender = student.sender
    return Member(names.shown(sender.name), names.shown(sender.id), student, None, sender.group, student.late)


def _matched(students: list[Student], roster: Roster) -> Class:
    sheet = roster.sheet
    matcher = Matcher(roster, students)
    matches = [matcher.match(student) for student in students]
    claims: dict[int, list[Student]] = defaultdict(list)
    for student, match in zip(students, matches, strict=True):
        for row in match.rows:
            claims[row.line].append(student)
    # A report that was sent under a name of its own is no rival to the code.
    claims = {line: list(filter(_may_hold_code, rivals)) or rivals for line, rivals in claims.items()}
    whole = Class([], [], [], [])
    for student, match in zip(students, matches, strict=True):
        own = [row for row in match.rows if len(claims[row.line]) == 1 and claims[row.line][0] is student]
        whole.members.extend([_on_row(student, match, row, roster) for row in own] or [_as_sent(student)])
        if match.doubt:
            whole.unplaced.append(f"{student.label} {match.doubt}")
        for row in match.rows:
            if row not in own:
                whole.unplaced.append(f"{student.label} is not the only submission that fits {sheet.label(row)}")
        if match.group is Group.ONE_MEMBER and own:
            whole.part_named_groups.append(f"{student.label} went to {sheet.label(own[0])} alone")
    taken = {member.row.line for member in whole.members if member.row}
    for row in sheet.form.rows:
        if row.line not in taken:
            first_id = _first_id(row, roster)
            whole.absent.append(Member(names.shown(sheet.name(row)) or first_id, first_id, None, row))
    return whole


def _first_id(row: Row, roster: Roster) -> str:
    return names.shown(next(filter(None, map(row.cell, roster.sheet.form.ids)), ""))


def _may_hold_code(student: Student) -> bool:
    nodes = [part.node for attempt in student.newest for part in attempt.parts]
    return bool(student.sender.id) or any(
        isinstance(node, Folder) or is_source(node.name) or is_archive(node.name) for node in nodes
    )


def _on_row(student: Student, match: Match, row: Row, roster: Roster) -> Member:
    member, sheet = _as_sent(student), roster.sheet
    member.row, member.late = row, member.late or sheet.form.is_late(row)
    if match.group:
        member.group, member.id = member.name, _first_id(row, roster) if match.group is Group.WHOLE else member.id
    elif student.site is sheet.site and sheet.form.own_id is not None:
        member.group = ""  # The sheet has shown that it is a person, whatever the name suggested.
    if name := names.shown(sheet.name(row)):
        member.name, member.id = name, member.id or names.shown(match.by_id) or member.name
    elif match.group:
        member.name = member.id
    return member


def _adjust(members: list[Member], roster: Roster | None, adjustments: list[Adjustment]) -> None:
    exact: dict[str, list[Member]] = defaultdict(list)
    loose: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        ids = {member.id, member.label, member.group}
        spellings = {member.name, member.group}
        if member.student:
            ids |= {member.student.sender.id, *member.student.sender.public_ids}
            spellings.add(member.student.sender.name)
        if member.row and roster:
            ids |= roster.ids_of(member.row, roster.sheet.form.ids)
        for key in {*map(names.as_id, ids), *(" ".join(names.given_first(name)) for name in spellings)}:
            exact[key].append(member)
        for key in {"".join(names.given_first(name)) for name in spellings}:
            loose[key].append(member)
    for adjustment in adjustments:
        words = names.given_first(adjustment.student)
        turns = ("".join(words[start:] + words[:start]) for start in range(len(words)))
        found = [
            each for key in (names.as_id(adjustment.student), " ".join(words)) if key for each in exact.get(key, ())
        ]
        found = list(dict.fromkeys(found or (member for key in turns for member in loose.get(key, ()))))
        if not found:
            raise adjustment.fault(f"no student has the id or the name {adjustment.student!r}")
        if len(found) > 1:
            raise adjustment.fault(f"{adjustment.student!r} fits {listed([each.label for each in found])}; give an id")
        if found[0].adjustment:
            raise adjustment.fault(f"{found[0].label} is also adjusted at {found[0].adjustment.place}; keep one")
        found[0].adjustment = adjustment
