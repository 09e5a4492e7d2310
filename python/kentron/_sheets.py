"""Workbooks for the command, through calamine."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from kentron._core import inert
from kentron._files import reading, require


def _as_csv(rows: list[list[Any]], decimal: str, of_text: Callable[[str], str]) -> str:
    def text_of(cell: Any) -> str:
        if isinstance(cell, timedelta):
            cell = cell.total_seconds()
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal)
        return of_text(cell) if isinstance(cell, str) else str(cell)

    text = io.StringIO()
    csv.writer(text).writerows(map(text_of, row) for row in rows)
    return text.getvalue()


def read_sheet(file: bytes, wanted: str, decimal: str) -> tuple[str, str, bool, list[str]]:
    """As `ForeignFormats::Sheet`. By default the fullest sheet, since others are mostly covers."""
    calamine = require("python_calamine", "reading a spreadsheet")
    visible = calamine.SheetVisibleEnum.Visible
    with reading("a workbook"):
        book = calamine.load_workbook(io.BytesIO(file))
        listed = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in listed
            if (sheet.name == wanted if wanted else sheet.visible == visible)
        }
    if wanted and not sheets:
        names = ", ".join(f"'{sheet.name}'" for sheet in listed)
        raise ValueError(f"there is no sheet '{wanted}'; the sheets are {names}")
    cells = {name: sum(len(row) - row.count("") for row in rows) for name, rows in sheets.items()}
    if not any(cells.values()):
        raise ValueError("there are no rows")
    chosen = max(cells, key=cells.__getitem__)
    rows = sheets[chosen]
    runs = any(isinstance(cell, str) and inert(cell) != cell for row in rows for cell in row)
    fractions = any(isinstance(cell, float) and cell % 1 for row in rows for cell in row)
    others = ", ".join(f"'{name}'" for name in sheets if cells[name] and name != chosen)
    note = f"read the sheet '{chosen}', which has the most cells; --sheet can choose {others}"
    safe = _as_csv(rows, decimal, inert) if runs else ""
    return _as_csv(rows, decimal, str), safe, fractions, [note] if others else []
