"""An .xlsx file. Its formulas, formats and other sheets are kept."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import MergedCell

from grader.common.errors import UsageError
from grader.course.sheet.form import Row

_MOST_XML_BYTES = 20 * 2**20  # openpyxl needs some ten times as much memory.
_MOST_CELLS = 1_000_000
_NOT_KEPT = re.compile(r"xl/(media|drawings/drawing|slicer|threadedComments|vbaProject)")


def worksheets(path: Path, content: bytes) -> Iterator["Worksheet"]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(record=True) as dropped:
            warnings.simplefilter("always", UserWarning)
            if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > _MOST_XML_BYTES:
                raise UsageError(
                    f"{path} holds more than {_MOST_XML_BYTES // 2**20} MB of cells; save the sheet as CSV"
                )
            # A cell is read as its formula or as that formula's last value, and both are needed.
            values = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
            book = openpyxl.load_workbook(io.BytesIO(content), rich_text=True)
            has_losses = any(map(_NOT_KEPT.match, archive.namelist())) or "removed" in str([w.message for w in dropped])
    except UsageError:
        raise
    except Exception:  # openpyxl passes on whatever its parts raise.
        raise UsageError(f"{path} is not an .xlsx workbook that can be read; save it as .xlsx or CSV") from None
    for sheet in book.worksheets:
        yield Worksheet(path, sheet, values[sheet.title], has_losses)


class Worksheet:
    separator = ","
    suffix = ".xlsx"

    def __init__(self, path: Path, sheet: Any, values: Any, has_losses: bool) -> None:
        self.name: str = sheet.title
        self.losses = "pictures, shapes, macros and some of the look of charts" * has_losses
        self._path = path
        self._sheet = sheet
        self._values = values

    def top(self, count: int) -> list[Row]:
        return self._rows(min(count, self._sheet.max_row))

    def rows(self) -> list[Row]:
        if self._sheet.max_row * self._sheet.max_column > _MOST_CELLS:
            raise UsageError(f"{self._path}: {self.name} spans more than {_MOST_CELLS:,} cells; save it as CSV")
        return self._rows(self._sheet.max_row)

    def _rows(self, count: int) -> list[Row]:
        return [
            Row(line, list(map(self._text, cells))) for line, cells in enumerate(self._sheet.iter_rows(1, count), 1)
        ]

    def _text(self, cell: Any) -> str:
        value = self._values.cell(cell.row, cell.column).value if cell.data_type == "f" else cell.value
        if value is None or isinstance(value, bool) or not isinstance(value, int | float):
            return "" if value is None else str(value)
        if "%" in cell.number_format:
            return f"{Decimal(str(value)).scaleb(2):f}%"
        # An id that shows as 0042 is stored as 42.
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(digits) if value == int(value) else str(value)

    def is_fixed(self, line: int, column: int) -> bool:
        cell = self._sheet.cell(line, column + 1)
        return cell.data_type == "f" or isinstance(cell, MergedCell)

    def formats(self, column: int, rows: list[Row]) -> str:
        cells = [self._sheet.cell(row.line, column + 1) for row in rows]
        formats = {"".join(re.findall(r'%|(?<=")[^"]*\d[^"]*(?=")', cell.number_format)) for cell in cells}
        for rule in self._sheet.data_validations.dataValidation:
            if rule.type in ("whole", "decimal") and cells and cells[0].coordinate in rule.sqref:
                formats.add(f"/{rule.formula2 or rule.formula1}")
        return " ".join(sorted(formats))

    def whole(self, column: int, grades: dict[int, str]) -> bytes:
        for line, grade in grades.items():
            cell = self._sheet.cell(line, column + 1)
            number = Decimal(grade.rstrip("%").replace(",", "."))
            cell.value = float(number.scaleb(-2) if "%" in cell.number_format else number)
        stream = io.BytesIO()
        self._sheet.parent.save(stream)
        return stream.getvalue()

    def extract(
        self, above: list[Row], rows: list[Row], columns: tuple[int, ...], column: int, grades: dict[int, str]
    ) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerows(row.cells for row in above)
        for row in rows:
            writer.writerow(
                grades.get(row.line, row.cell(each)) if each == column else row.cell(each) for each in columns
            )
        return text.getvalue().encode()
