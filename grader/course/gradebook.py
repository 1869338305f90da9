"""The instructor's own export, with one column filled in."""

import re
from collections import Counter
from decimal import Decimal
from itertools import islice
from pathlib import Path

from grader import points
from grader.course.layouts import Site
from grader.course.matching import POINTS_LABELS, Roster, heading
from grader.course.overview import Row
from grader.course.sheet import SEPARATORS, Record, Sheet
from grader.errors import UsageError
from grader.text import listed

_HEADER_WITHIN = 30
# What Canvas, Blackboard, Brightspace and Moodle add to a column's title.
_DECORATION = re.compile(
    r"(?i) \(\d+\)$| ?\[[^\[\]]*\] ?\|\d+$| ?\|\d+$| points grade(?: <.*>)?$|^assignment: | \(real\)$"
)
_POINTS_IN_TITLE = re.compile(r"(?i)(?:\[[^\[\]:]*:\D*(?=[^\[\]]*\] ?\|)|maxpoints: ?)(\d[\d.,]*)")
_POINTS_COLUMN = ("maximumgrade", "maxgrade", "maxpoints", "pointspossible")


class Gradebook:
    """Reading it checks it, so that a wrong file or column is known before any grading."""

    def __init__(self, path: Path, column: str) -> None:
        self._sheet = Sheet(path)
        self._title = column
        self._separator, place, self._column = self._find(column)
        self._records = list(self._sheet.records(self._separator, strict=True))
        self._header = self._records[place]
        body = [record for record in self._records[place + 1 :] if any(cell.strip() for cell in record.cells)]
        for record in body:
            if any(cell.strip() for cell in record.cells[len(self._header.cells) :]):
                raise self._fault(record, "this row has more cells than the header; export the gradebook again")
        self._roster = Roster(self._header, [record for record in body if record.cells != self._header.cells])
        if self._column in self._roster.identity_columns:
            raise self._fault(self._header, f"{column!r} says who the student is; give the column for the grade")
        if heading(self._header.cell(self._column)) in _POINTS_COLUMN:
            raise self._fault(self._header, f"{column!r} says what the work is worth; give the column for the grade")
        if not self._roster.records:
            raise self._fault(
                self._header, "there are no students here under an English heading such as ID, Username, Email or Name"
            )
        self._decimal_mark = self._find_decimal_mark(body)
        maximum = self._find_maximum(body)
        named = next((index for index, cell in enumerate(self._header.cells) if heading(cell) in _POINTS_COLUMN), None)
        if named is not None and not any(record.cell(named) for record in body):
            named = None
        self._maxima = {record.line: self._own_maximum(record, named) or maximum for record in self._roster.records}

    def _fault(self, record: Record, advice: str) -> UsageError:
        return UsageError(f"{self._sheet.path}, line {record.line}: {advice}")

    def _find(self, wanted: str) -> tuple[str, int, int]:
        """The separator, the header's place and the column. A title may stand above the header."""
        tops = [
            (separator, place, record)
            for separator in SEPARATORS
            for place, record in enumerate(islice(self._sheet.records(separator, strict=False), _HEADER_WITHIN))
        ]
        # The header is the first row that names a way to tell students apart, cut where that gives the most cells.
        headers = [top for top in tops if len(top[2].cells) > 1 and Roster.is_header(top[2])] or tops
        headers.sort(key=lambda top: (-len(top[2].cells), top[1]))
        for separator, place, record in headers:
            titles = [" ".join(cell.split()) for cell in record.cells]
            for spelling in (str, str.casefold, lambda title: _DECORATION.sub("", title).casefold()):
                target = " ".join(wanted.split()) if spelling is str else " ".join(wanted.split()).casefold()
                found = [index for index, title in enumerate(titles) if spelling(title) == target]
                if len(found) > 1:
                    raise self._fault(
                        record,
                        f"several columns fit {wanted!r}: {listed([repr(titles[i]) for i in found])}; give one in full",
                    )
                if found:
                    return separator, place, found[0]
        seen = listed([repr(cell) for cell in headers[0][2].cells], 25) if headers else "none"
        raise UsageError(f"{self._sheet.path} has no column {wanted!r}; its columns are {seen}")

    def _find_decimal_mark(self, body: list[Record]) -> str:
        """That of the column itself, or else of the sheet, or else the one that goes with its separator."""
        others = set(range(len(self._header.cells))) - self._roster.identity_columns
        for columns in ({self._column}, others):
            cells = (record.cell(column) for record in body[:2000] for column in columns)
            if marks := Counter(m[1] for cell in cells if (m := re.fullmatch(r"-?\d+([.,])(?:\d\d?|\d{4,})", cell))):
                return str(marks.most_common(1)[0][0])
        if m := re.search(r"\d([.,])\d\d?$", self._points_in_title()):
            return m[1]
        return "," if self._separator == ";" else "."

    def _points_in_title(self) -> str:
        return m[1] if (m := _POINTS_IN_TITLE.search(self._header.cell(self._column))) else ""

    def _find_maximum(self, body: list[Record]) -> Decimal | None:
        if written := self._points_in_title():
            return self._points(self._header, written)
        for record in body:
            is_labelled = any(heading(cell) in POINTS_LABELS for cell in record.cells[: self._column])
            # In Canvas's other languages it is the row with a number but no student.
            is_canvas_own = self._roster.is_canvas and record.line < self._roster.records[0].line
            if (written := record.cell(self._column)) and (is_labelled or (is_canvas_own and written[0].isdigit())):
                return self._points(record, written)
        return None

    def _own_maximum(self, record: Record, column: int | None) -> Decimal | None:
        return None if column is None else self._points(record, record.cell(column))

    def _worksheet_maximum(self, record: Record) -> Decimal | None:
        """Moodle's worksheet has it just after the grade, under a heading in any language."""
        is_number = re.fullmatch(r"\d[\d.,]*", record.cell(self._column + 1))
        return self._own_maximum(record, self._column + 1) if self._roster.is_moodle_worksheet and is_number else None

    def _points(self, record: Record, written: str) -> Decimal:
        m = re.fullmatch(r"(\d{1,3}(?:[., \u00a0\u202f']\d{3})+(?=[.,])|\d{1,9})(?:([.,])(\d+))?", written)
        if not m or (len(m[3] or "") == 3 and m[1].isdigit() and len(m[1]) <= 3):
            raise self._fault(
                record, f"the column's points, {written!r}, are not clearly a number; write them like 10 or 1000.00"
            )
        if not (number := Decimal(f"{re.sub(r'[^0-9]', '', m[1])}.{m[3] or 0}")):
            raise self._fault(record, "the column is worth 0 points; give it some on the course site, and export again")
        return number

    def filled(self, rows: list[Row], max_score: float) -> tuple[bytes, str, list[tuple[str, list[str]]]]:
        """The new file, a sentence on what was done, and lists of whatever was left."""
        matches = self._roster.match([row.student for row in rows], self._title)
        texts = {record.line: record.text for record in self._records}
        kept = []
        maxima: set[object] = set()
        for number, record in matches.records.items():
            student, score = rows[number].student, rows[number].mark.score
            if score is None or record.cell(self._column).upper() == "EX":
                kept.append(f"{student.label}: {'grader-error' if score is None else 'excused'}")
                continue
            maximum = self._maxima[record.line]
            if not maximum and student.site is Site.MOODLE:
                maximum = self._worksheet_maximum(record)
            maxima.add(maximum and points.rounded(maximum))
            if maximum:
                score = points.scaled(score, max_score, maximum)
            texts[record.line] = record.with_cell(
                self._column, str(score).replace(".", self._decimal_mark), self._separator
            )
        scale = _describe_scale(maxima, max_score)
        done = f"{len(matches.records) - len(kept):,} filled in {self._header.cell(self._column)!r}, {scale}"
        notices = [
            ("Submissions with no row in the gradebook", matches.unmatched),
            ("Ambiguous, so not filled in", matches.ambiguous),
            ("Gradebook rows with no submission, left as they were", matches.absent),
            ("Matched, but left as they were", kept),
        ]
        return self._sheet.encode("".join(texts.values())), done, [notice for notice in notices if notice[1]]


def _describe_scale(maxima: set[object], max_score: float) -> str:
    if not maxima:
        return "so check that the export has the columns that the download is matched by"
    if len(maxima) > 1:
        return "scaled to each row's points"
    (only,) = maxima
    return f"scaled to {only} points" if only else f"out of {max_score}, as the sheet states no points"
