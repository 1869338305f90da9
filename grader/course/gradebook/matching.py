"""Decides which row of a sheet is which student's.

A site's own id decides. Otherwise a match must be the only one, and nothing may speak against it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from grader.course import names, sites
from grader.course.gradebook.roster import Roster, distinct
from grader.course.sheet.form import Row
from grader.course.sites.site import Likeness, Sender, Site
from grader.course.students import Student

_LONGEST_RUN = 8
_SHORT_NUMBER = re.compile(r"\d{1,3}")
_NO_ROW = "has no row"


class Group(Enum):
    WHOLE = auto()
    ONE_MEMBER = auto()
    """The download names no others."""


class Match(NamedTuple):
    rows: list[Row]
    """One; or a group's; or none, with a doubt."""
    doubt: str = ""
    by_id: str = ""
    """The id in a plain file's name that found the row."""
    group: Group | None = None


class _Hit(NamedTuple):
    """Some words of a file's name that are an id or a name in the sheet."""

    words: range
    rows: list[Row]
    is_id: bool


class Matcher:
    def __init__(self, roster: Roster, students: list[Student]) -> None:
        self._roster = roster
        self._sheet = roster.sheet
        self._names = {site: self._order(site, students) for site in {student.site for student in students}}
        self._copied = {site for site in self._names if self._has_ids_of(site, students)}
        labels = [set(names.words(student.sender.name)) for student in students if student.site is sites.PLAIN]
        counts = Counter(word for label in labels for word in label)
        # As in cs1-hanoi-apark: what most names share says nothing about who.
        shared = {word for word, count in counts.items() if count > max(1, len(labels) / 2)}
        self._impersonal = (shared | set(names.words(self._sheet.grid.title))) - roster.name_words
        public = {names.as_id(each) for student in students for each in student.sender.public_ids}
        self._public_columns = tuple(
            column
            for column in roster.id_columns
            if any(names.as_id(row.cell(column)) in public for row in self._sheet.form.rows)
        )

    def _has_ids_of(self, site: Site, students: list[Student]) -> bool:
        """Whether a sheet that is not the site's has its ids all the same: for most, id and name lead to one row."""
        own = [student for student in students if student.site is site]
        found = ((student, row) for student in own for row in _look_up(self._roster.ids, [student.sender.id])[:1])
        return sum(self._likeness(*pair) is Likeness.SAME for pair in found) > max(2, 0.8 * len(own))

    def _order(self, site: Site, students: list[Student]) -> tuple[dict[str, list[Row]], bool]:
        """A site writes all names in one order, so Morgan Lee is not Lee Morgan. Also, whether the class shows it."""
        usual, other = self._roster.straight, self._roster.turned
        if site.writes_family_name_first:
            usual, other = other, usual
        keys = [_name_key(site, student.sender) for student in students if student.site is site]
        for_usual = sum(key in usual and key not in other for key in keys)
        for_other = sum(key in other and key not in usual for key in keys)
        is_fixed = site.writes_family_name_first and all(map(self._roster.states_order, self._sheet.form.rows))
        # One or two names the other way round may be strangers.
        return (other, True) if for_other > max(1, 4 * for_usual) and not is_fixed else (usual, for_usual > 0)

    def match(self, student: Student) -> Match:
        site, sender = student.site, student.sender
        is_own_sheet = self._sheet.site is sites.PLAIN
        if is_own_sheet and not self._roster.knows(sender.name) and (group := self._by_group(sender.name)):
            return group
        if site is sites.PLAIN:
            return self._by_label(sender.name)
        if self._sheet.id_column is not None:
            ids = (sender.id, *sender.other_ids, *sender.public_ids)
            rows = _look_up(self._roster.ids, ids)
            return self._by_id(student, rows, (Likeness.SAME, Likeness.UNCLEAR)) if rows else self._by_name(student)
        if site is self._sheet.site and self._sheet.form.own_id is not None:
            return self._by_own_id(student)
        if rows := _look_up(self._roster.ids, (sender.id,) if site in self._copied else sender.public_ids):
            return self._by_id(student, rows, (Likeness.SAME, Likeness.UNCLEAR))
        return self._by_name(student)

    def _by_own_id(self, student: Student) -> Match:
        """Somebody who has left the course must not land on a namesake's row, so the name is never searched for."""
        sender = student.sender
        rows = _look_up(self._roster.own_ids, (sender.id, *sender.other_ids))
        likenesses = [self._likeness(student, row) for row in rows]
        if Likeness.SAME not in likenesses:
            if group := self._by_group(sender.name):
                return group
            if any(row.cell(column) for row in rows for column in self._sheet.form.groups):
                return Match([], "may be a group, and no row names it")
        match = self._by_id(student, rows, student.site.id_decides_despite) if rows else Match([], _NO_ROW)
        is_group = Likeness.ANOTHERS not in student.site.id_decides_despite and likenesses == [Likeness.DIFFERENT]
        return match._replace(group=Group.ONE_MEMBER if is_group else None)

    def _by_group(self, name: str) -> Match | None:
        keys = (names.squeezed(name), "".join(word for word in names.words(name) if word not in self._impersonal))
        rows = next(filter(None, map(self._roster.groups.get, keys)), None)
        if not rows or not (names.personal_words(name) or self._sheet.site is not sites.PLAIN):
            return None
        # C++ and C# are two groups, though a download may not keep their punctuation.
        by_name: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            cells = (row.cell(column) for column in self._sheet.form.groups)
            by_name[next(cell for cell in cells if names.squeezed(cell) in keys).casefold()].append(row)
        members = by_name.get(name.casefold(), rows if len(by_name) == 1 else [])
        return Match(members, group=Group.WHOLE) if members else Match([], f"could be {' or '.join(by_name)}")

    def _by_id(self, student: Student, rows: list[Row], accepted: tuple[Likeness, ...]) -> Match:
        if len(rows) > 1:
            rows = [row for row in rows if self._likeness(student, row) is Likeness.SAME] or rows
        if len(rows) == 1 and self._likeness(student, rows[0]) not in accepted:
            return Match([], f"has the id of {self._sheet.label(rows[0])}, but another name")
        return self._only(rows)

    def _likeness(self, student: Student, row: Row) -> Likeness:
        sender = student.sender
        sent, listed_words = names.given_first(sender.name), self._roster.orders(row)[0]
        named = self._roster.named(_name_key(student.site, sender))
        own_id = self._sheet.form.own_id if self._sheet.form.own_id_prefix else None
        # Blind marking calls everybody by the word that is in the identifier.
        is_blind = own_id is not None and "".join(sent) == names.squeezed(row.cell(own_id)).rstrip("0123456789")
        if any(each is row for each in named) or is_blind or (len(listed_words) > 1 and set(listed_words) <= set(sent)):
            return Likeness.SAME
        if not (sent and listed_words) or sender.name in (sender.id, "anon"):
            return Likeness.UNCLEAR
        if named:
            return Likeness.ANOTHERS
        may_be_garbled = not (self._sheet.name(row).isascii() or (sender.name.isascii() and "?" not in sender.name))
        overlaps = any(word in sent or (len(sent) == 1 and len(word) > 2 and word in sent[0]) for word in listed_words)
        return Likeness.UNCLEAR if may_be_garbled or overlaps else Likeness.DIFFERENT

    def _by_name(self, student: Student) -> Match:
        sender, key = student.sender, _name_key(student.site, student.sender)
        index, is_order_shown = self._names[student.site]
        if not self._sheet.form.names:
            return Match([], "goes by name, and the sheet has no names; export it again with them")
        rows, either_way = index.get(key, []), self._roster.named(key)
        if not rows and either_way:
            return Match([], f"is not {self._sheet.label(either_way[0])}, unless the name is the other way round")
        if not (is_order_shown or all(map(self._roster.states_order, either_way))):
            rows = either_way
        if student.site.is_loose and (by_id := _look_up(self._roster.ids, [sender.id])):
            # The name may only look like the site's, and then its number could be anything.
            rows = distinct([*rows, *by_id]) if rows else []
        if sender.public_ids and len(rows) == 1 and any(map(rows[0].cell, self._public_columns)):
            return Match([], f"has the name of {self._sheet.label(rows[0])}, but another id")
        return self._only(rows)

    def _by_label(self, label: str) -> Match:
        """A plain file's name may hold an id, a name or both, among other words."""
        words = names.words(re.sub(r" ?\(\d{1,2}\)", "", label))
        hits = list(self._hits(label, words))
        hits = [hit for hit in hits if not any(_is_within(hit.words, other.words) for other in hits)]
        if not hits:
            return Match([], _NO_ROW)
        rows = [row for row in hits[0].rows if all(any(row is each for each in hit.rows) for hit in hits[1:])]
        if len(rows) != 1:
            return self._only(rows or distinct(row for hit in hits for row in hit.rows))
        own = set(self._roster.orders(rows[0])[0])
        rest = [word for place, word in enumerate(words) if not any(place in hit.words for hit in hits)]
        found = [" ".join(words[place] for place in hit.words) for hit in hits if hit.is_id]
        # alex-99 and j_smith may be usernames of their own.
        beside = {place for hit in hits if hit.is_id for place in (hit.words.start - 1, hit.words.stop)}
        numbered = {place + 1 for place, word in enumerate(words) if names.is_about_the_work(word)}  # As in lab_3.
        extras = [word for place, word in enumerate(words) if place in beside - numbered and word in rest]
        may_go_on = any(not each.isdigit() for each in found) and any(
            (word.isdigit() or len(word) == 1) and word not in self._impersonal for word in extras
        )
        if may_go_on or not self._is_convincing(
            hits, found, [word for word in rest if word not in own], own & set(rest)
        ):
            return Match([], f"might be {self._sheet.label(rows[0])}, but the name leaves doubt")
        ids = (each for each in sorted(self._roster.ids_of(rows[0])) if " ".join(names.words(each)) in found)
        return Match(rows, by_id=next(ids, ""))

    def _hits(self, label: str, words: list[str]) -> Iterator[_Hit]:
        is_told = self._sheet.id_column is not None
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_RUN, len(words)) + 1):
                run = words[start:end]
                if len(run) < len(words) and self._impersonal.issuperset(run):
                    continue
                key = " ".join(run)
                if rows := self._roster.id_words.get(key):
                    exact = [row for row in rows if any(each in label.casefold() for each in self._roster.ids_of(row))]
                    yield _Hit(range(start, end), exact or rows, is_id=True)
                if not (is_told and rows) and (rows := self._roster.named(key)):
                    yield _Hit(range(start, end), rows, is_id=False)

    def _is_convincing(self, hits: list[_Hit], ids: list[str], rest: list[str], own_words: set[str]) -> bool:
        """`rest` are the words that say nothing for the row. They may be a stranger's name or id."""
        is_told = self._sheet.id_column is not None
        rest = [word for word in rest if not (word in self._impersonal or names.is_about_the_work(word))]
        strangers = [word for word in rest if not re.search(r"\d", word)]
        has_name = not all(hit.is_id for hit in hits)
        if any(word in self._roster.name_words for word in strangers):
            return False
        if not ids:
            return not strangers and not any(map(self._is_like_an_id, rest))
        if all(map(_SHORT_NUMBER.fullmatch, ids)) and not (has_name or own_words):
            # The 1 of group-1 must not pass for the student whose id is 1.
            is_alone = sum(len(hit.words) for hit in hits) == len(hits) == 1 and hits[0].words.start == 0
            return not strangers and (is_told or (is_alone and not rest))
        is_long = any(len(each) > 4 and re.search(r"\d", each) for each in ids)
        has_no_names = not self._sheet.form.names
        return (
            not strangers
            or has_name
            or ((is_told or is_long) and (has_no_names or bool(own_words) or len(strangers) < 2))
        )

    def _is_like_an_id(self, word: str) -> bool:
        shape = re.sub(r"\d", "0", word)
        samples = (each for row in self._sheet.form.rows[:20] for each in self._roster.ids_of(row))
        is_year = re.fullmatch(r"20[2-4]\d", word)
        return len(word) > 3 and not is_year and any(re.sub(r"\d", "0", each) == shape for each in samples)

    def _only(self, rows: list[Row]) -> Match:
        if len(rows) > 1:
            return Match([], f"could be {' or '.join(map(self._sheet.label, rows[:5]))}")
        return Match(rows, "" if rows else _NO_ROW)


def _name_key(site: Site, sender: Sender) -> str:
    return ("" if site.writes_family_name_first else " ").join(names.given_first(sender.name))


def _look_up(index: dict[str, list[Row]], ids: tuple[str, ...] | list[str]) -> list[Row]:
    return distinct(row for each in ids for row in index.get(names.as_id(each), ()))


def _is_within(inner: range, outer: range) -> bool:
    return inner != outer and outer.start <= inner.start and inner.stop <= outer.stop
