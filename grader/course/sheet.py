"""A spreadsheet saved as text, in which single cells can be changed and every other byte stays as it was."""

import codecs
import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError

SEPARATORS = ",;\t|"
_MOST_BYTES = 50 * 2**20
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Record(NamedTuple):
    line: int
    cells: list[str]
    text: str
    """As it is in the file, with its line ending."""

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def with_cell(self, column: int, value: str, separator: str) -> str:
        start = 0
        for index, cell in enumerate(self.cells):
            is_quoted = self.text.startswith('"', start)
            end = start + len(cell) + (cell.count('"') + 2) * is_quoted
            if index == column:
                return self.text[:start] + _written(value, is_quoted or separator in value) + self.text[end:]
            start = end + 1
        missing = separator * (column - len(self.cells) + 1)
        return self.text[: start - 1] + missing + _written(value, separator in value) + self.text[start - 1 :]


def _written(value: str, quoted: bool) -> str:
    return f'"{value}"' if quoted else value


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise UsageError(f"{path} is larger than the limit of {_MOST_BYTES // 2**20} MB")
        self._mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
        self._encoding = _MARKS.get(self._mark, "utf-8")
        # Bytes of a legacy code page pass through as they are.
        self._errors = "surrogateescape" if self._encoding == "utf-8" else "replace"
        text = content[len(self._mark) :].decode(self._encoding, self._errors)
        if "\0" in text:
            raise UsageError(f"{path} is a workbook or another binary file; export the gradebook as CSV")
        self._lines = io.StringIO(text, newline="").readlines()

    def records(self, separator: str, *, strict: bool) -> Iterator[Record]:
        reader = csv.reader(self._lines, delimiter=separator, strict=strict)
        done = 0
        try:
            for cells in reader:
                yield Record(done + 1, cells, "".join(self._lines[done : reader.line_num]))
                done = reader.line_num
        except csv.Error as error:
            if strict:
                raise UsageError(
                    f"{self.path}, line {done + 1}: this is not valid CSV ({error}); export it again"
                ) from None

    def encode(self, text: str) -> bytes:
        return self._mark + text.encode(self._encoding, self._errors)
