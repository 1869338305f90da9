"""A sheet's cells, and how to write some of them back. In text, every other byte stays as it was."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Protocol

from grader.common.errors import UsageError
from grader.course.sheet.form import Row

_SEPARATORS = ",;\t|"
_MOST_BYTES = 50 * 2**20
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Table(Protocol):
    """One way to read a file: a worksheet, or text cut at one separator."""

    name: str
    """Of a worksheet."""
    separator: str
    suffix: str
    losses: str
    """What `whole` cannot keep."""

    def top(self, count: int) -> list[Row]:
        """The first rows, however wrong the rest may be."""

    def rows(self) -> list[Row]: ...

    def formats(self, column: int, rows: list[Row]) -> str: ...

    def is_fixed(self, line: int, column: int) -> bool:
        """Whether a cell is a formula or the like, whatever it shows."""

    def whole(self, column: int, grades: dict[int, str]) -> bytes:
        """The file with these grades, by line."""

    def extract(
        self, above: list[Row], rows: list[Row], columns: tuple[int, ...], column: int, grades: dict[int, str]
    ) -> bytes:
        """Just these columns of these rows, with these grades, as text. The rows above them come whole."""


def open_tables(path: Path) -> list[Table]:
    with path.open("rb") as stream:
        content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise UsageError(f"{path} is larger than the limit of {_MOST_BYTES // 2**20} MB")
    if content.startswith(b"PK\3\4"):
        from grader.course.sheet.workbook import worksheets  # openpyxl takes long to load.

        return list(worksheets(path, content))
    mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
    text = content[len(mark) :].decode(*_codec(mark))
    if "\0" in text:
        raise UsageError(f"{path} is an old workbook or another binary file; save it as CSV or .xlsx")
    lines = io.StringIO(text, newline="").readlines()
    return [TextTable(path, mark, lines, separator) for separator in _SEPARATORS]


def _codec(mark: bytes) -> tuple[str, str]:
    """Bytes of a legacy code page pass through as they are."""
    encoding = _MARKS.get(mark, "utf-8")
    return encoding, "surrogateescape" if encoding == "utf-8" else "replace"


class TextTable:
    name = losses = ""
    suffix = ".csv"

    def __init__(self, path: Path, mark: bytes, lines: list[str], separator: str) -> None:
        self.separator = separator
        self._path = path
        self._mark = mark
        self._lines = lines
        self._records: dict[int, tuple[list[str], str]] = {}
        """By line: the cells, and the text that they were read from."""

    def _read(self, *, strict: bool) -> Iterator[Row]:
        reader = csv.reader(self._lines, delimiter=self.separator, strict=strict)
        done = 0
        try:
            for cells in reader:
                self._records[done + 1] = cells, "".join(self._lines[done : reader.line_num])
                yield Row(done + 1, [cell if cell.isascii() else _legible(cell) for cell in cells])
                done = reader.line_num
        except csv.Error as error:
            raise UsageError(f"{self._path}, line {done + 1}: this is not valid CSV ({error}); save it again") from None

    def top(self, count: int) -> list[Row]:
        rows: list[Row] = []
        with suppress(UsageError):
            rows.extend(islice(self._read(strict=False), count))
        return rows

    def rows(self) -> list[Row]:
        self._records.clear()
        return list(self._read(strict=True))

    def formats(self, column: int, rows: list[Row]) -> str:
        return ""

    def is_fixed(self, line: int, column: int) -> bool:
        return False

    def whole(self, column: int, grades: dict[int, str]) -> bytes:
        texts = (
            self._text(line, None, column, grades[line]) if line in grades else text
            for line, (_, text) in self._records.items()
        )
        return self._encode("".join(texts))

    def extract(
        self, above: list[Row], rows: list[Row], columns: tuple[int, ...], column: int, grades: dict[int, str]
    ) -> bytes:
        texts = [self._records[row.line][1] for row in above]
        texts += [self._text(row.line, columns, column, grades.get(row.line)) for row in rows]
        return self._encode("".join(texts))

    def _encode(self, text: str) -> bytes:
        return self._mark + text.encode(*_codec(self._mark))

    def _text(self, line: int, columns: tuple[int, ...] | None, column: int, grade: str | None) -> str:
        """Each cell as it is in the file, quoted or not."""
        cells, text = self._records[line]
        written = []
        start = 0
        for cell in cells:
            end = start + len(cell) + (cell.count('"') + 2) * text.startswith('"', start)
            written.append(text[start:end])
            start = end + 1
        written += [""] * (max(columns or [column]) + 1 - len(written))
        if grade is not None:
            written[column] = f'"{grade}"' if written[column].startswith('"') or self.separator in grade else grade
        kept = written if columns is None else [written[index] for index in columns]
        return self.separator.join(kept) + text[max(start - 1, 0) :]


def _legible(cell: str) -> str:
    """Bytes that were not UTF-8 are most often from Excel on a western Windows."""
    return re.sub("[\udc80-\udcff]", lambda m: bytes([ord(m[0]) & 0xFF]).decode("cp1252", "replace"), cell)
