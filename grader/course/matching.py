"""Decides which row of a gradebook is which student's. Where that is in doubt, it says so and picks none."""

import re
import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

from grader.course.layouts import Site
from grader.course.sheet import Record
from grader.course.students import Student
from grader.text import printable

_ID = re.compile(
    r"(sis|student|user|login|github|net|orgdefined)*(id|idnumber|login|username|user)|identifier|github"
    r"|student(number|no)|(student)?e?mail(address)?"
)
_FULL_NAME = re.compile(r"student|(student|full)?name")
_FIRST_NAME = re.compile(r"(first|given)names?|first")
_LAST_NAME = re.compile(r"(last|family|sur)name|last")
_PARTICIPANT = re.compile(r"(\D{5,}|\D*[^\x00-\x7f]\D*)(\d+)")  # A word, and not the S of S0042.
POINTS_LABELS = ("pointspossible", "maxpoints", "maximumpoints", "outof")

_Index = dict[tuple[str, str], list[Record]]


class Matches(NamedTuple):
    records: dict[int, Record]
    """By the student's place in the list."""
    unmatched: list[str]
    ambiguous: list[str]
    absent: list[str]


def heading(cell: str) -> str:
    return "".join(_words(cell))


def _words(text: str) -> list[str]:
    """Without letter case, accents or punctuation, which downloads and exports do not keep alike."""
    # Bytes that were not UTF-8 are most often from Excel on a western Windows.
    text = re.sub("[\udc80-\udcff]", lambda m: bytes([ord(m[0]) & 0xFF]).decode("cp1252", "replace"), text)
    plain = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[\x00-/:-@\[-`{-\x7f]", " ", plain).split()


def _id(text: str) -> str:
    """Ids are text: 0042 is not 42. Brightspace puts # before them."""
    return unicodedata.normalize("NFC", text).strip().removeprefix("#").casefold()


class Roster:
    @staticmethod
    def is_header(record: Record) -> bool:
        kinds = (_ID, _FULL_NAME, _LAST_NAME)
        return any(kind.fullmatch(heading(cell)) for cell in record.cells for kind in kinds)

    def __init__(self, header: Record, body: list[Record]) -> None:
        headings = [heading(cell) for cell in header.cells]

        def columns(pattern: re.Pattern[str]) -> list[int]:
            return [index for index, name in enumerate(headings) if pattern.fullmatch(name)]

        self._ids = columns(_ID)
        self._names = columns(_FULL_NAME)[:1] or columns(_LAST_NAME)[:1] + columns(_FIRST_NAME)[:1]
        self._site_columns: dict[Site, int] = {}
        self.is_canvas = "id" in headings and not {"section", "sisloginid", "sisuserid"}.isdisjoint(headings)
        if self.is_canvas:
            self._site_columns[Site.CANVAS] = headings.index("id")
            body = [record for record in body if record.cell(headings.index("id"))]
        participants = self._find_participants(headings, body)
        self.is_moodle_worksheet = participants is not None
        if participants is not None:
            self._site_columns[Site.MOODLE] = participants
        if "username" in headings:
            self._site_columns[Site.BLACKBOARD] = headings.index("username")
        self.identity_columns = {*self._ids, *self._names, *self._site_columns.values()}
        self.records = [
            record
            for record in body
            if any(map(record.cell, self.identity_columns)) and heading(record.cell(0)) not in POINTS_LABELS
        ]

    @staticmethod
    def _find_participants(headings: list[str], body: list[Record]) -> int | None:
        """Moodle's worksheet has cells like "Participant 5512", with that word and the headings in any language."""
        column = headings.index("identifier") if "identifier" in headings else 0
        found = [_PARTICIPANT.fullmatch(record.cell(column)) for record in body]
        words = {m and m[1] for m in found}
        is_names = _FULL_NAME.fullmatch(headings[column])
        return column if len(words) == 1 and None not in words and not is_names else None

    def _name(self, record: Record) -> str:
        return " ".join(map(record.cell, self._names))

    def _label(self, record: Record) -> str:
        # A Moodle worksheet has the name second, whatever its language calls it.
        name = self._name(record).strip() or (record.cell(1) if self.is_moodle_worksheet else "")
        first_id = next(filter(None, map(record.cell, sorted(self.identity_columns - set(self._names)))), "")
        return printable(f"{name} ({first_id})" if name and first_id else name or first_id)

    def _index(self) -> _Index:
        index: _Index = defaultdict(list)
        for record in self.records:
            ids = {_id(record.cell(column)) for column in self._ids}
            keys = {("id", each) for each in ids | {each.partition("@")[0] for each in ids}}
            keys |= _name_keys(self._name(record))
            for site, column in self._site_columns.items():
                cell = record.cell(column)
                # Moodle puts a word before its number, and a spreadsheet may have put .0 after Canvas's.
                keys.add((site.name, _id(cell) if site is Site.BLACKBOARD else re.sub(r"^\D*|\.0+$", "", cell)))
            for key in keys:
                if key[1]:
                    index[key].append(record)
        return index

    def match(self, students: list[Student], title: str) -> Matches:
        index = self._index()
        prefixes = _prefixes([student.name for student in students if student.site is Site.NONE], title)
        candidates = [self._candidates(student, index, prefixes) for student in students]
        claims = Counter(record.line for found in candidates for record in found)
        matches = Matches({}, [], [], [self._label(record) for record in self.records if not claims[record.line]])
        for number, (student, found) in enumerate(zip(students, candidates, strict=True)):
            if not found:
                matches.unmatched.append(student.label)
            elif len(found) > 1:
                matches.ambiguous.append(f"{student.label} could be {' or '.join(map(self._label, found[:5]))}")
            elif claims[found[0].line] > 1:
                matches.ambiguous.append(
                    f"{student.label} is not the only submission that fits {self._label(found[0])}"
                )
            else:
                matches.records[number] = found[0]
        return matches

    def _candidates(self, student: Student, index: _Index, prefixes: list[str]) -> list[Record]:
        def look_up(*keys: tuple[str, str]) -> list[Record]:
            return list({record.line: record for key in keys for record in index.get(key, [])}.values())

        own_ids = [student.id, *(student.parts[0].other_ids if student.parts else ())]
        if student.site in self._site_columns:
            # The site's own id settles it: somebody who has left the course must not land on a namesake's row.
            found = look_up(*((student.site.name, _id(each)) for each in own_ids))
            return [record for record in found if self._is_same_person(student, record)]
        # The other sites' numbers are internal, and would match a student number only by chance.
        names = student.name.split(" - ") if student.site is Site.BRIGHTSPACE else [student.name]
        ids = {Site.NONE: names, Site.BRIGHTSPACE: names, Site.BLACKBOARD: own_ids}.get(student.site, [])
        # What is left of group-1 must not pass for the student whose id is 1.
        rests = [student.name[len(prefix) :] for prefix in prefixes if student.name.startswith(prefix)]
        rests = [rest for rest in rests if student.site is Site.NONE and not (rest.isdigit() and len(rest) < 4)]
        return (
            look_up(*(("id", _id(each)) for each in ids))
            or look_up(*map(_name_key, names))
            or look_up(*(("id", _id(rest)) for rest in rests), *map(_name_key, rests))
        )

    def _is_same_person(self, student: Student, record: Record) -> bool:
        """Where a number in a download's name may not be the student's id, the name must agree as well."""
        if student.site is Site.MOODLE:
            # A group's number can equal some participant's. Blind marking names everybody like the identifier.
            column = self._site_columns[Site.MOODLE]
            sent, listed = set(_words(student.name)), set(_words(self._name(record) or record.cell(column + 1)))
            is_blind = heading(student.name) == heading(record.cell(column)).rstrip("0123456789")
            return is_blind or sent <= listed or listed <= sent
        if student.site is Site.CANVAS and any(re.match(r"\d+_", part.file_name or "") for part in student.parts):
            # In team_312_311_9002_x.py, either number could be the id.
            return student.name == "anon" or _name_key(student.name) in _name_keys(self._name(record))
        return True


def _name_key(name: str) -> tuple[str, str]:
    return "name", " ".join(sorted(_words(name)))


def _name_keys(name: str) -> set[tuple[str, str]]:
    """Its words in any order; or run together from any one on, since Canvas writes "Park, Ada" as parkada."""
    words = _words(name)[:10]
    return {_name_key(name), *(("name", "".join(words[start:] + words[:start])) for start in range(len(words)))}


def _prefixes(names: list[str], title: str) -> list[str]:
    """Cloned repositories are like cs1-hanoi-apark: a start that most share, or ending in the column's title."""
    counts = Counter(name[: m.end()] for name in names for m in re.finditer("[-_]", name))
    most = max(1, len(names) / 2)
    return [
        start
        for start, count in counts.items()
        if count > most or (len(names) == 1 and _words(start)[-1:] == _words(title))
    ]
