"""Parquet files and workbooks for the command, through the libraries of kentron[files]."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib import import_module
from typing import Any

# Text that a spreadsheet would run if it stood in a CSV file. Signed numbers and dashes are safe.
_FORMULA = r"^([=@\t\r]|[+-].*[^-+0-9.,%\s])"


def _inert(text: str) -> str:
    return f"'{text}" if re.match(_FORMULA, text) else text


def require(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as failure:
        raise ImportError(
            f"{purpose} needs {module.partition('.')[0].replace('_', '-')}; "
            "install it with: pip install 'kentron[files]'"
        ) from failure


def index_columns(table: Any) -> list[str]:
    """The columns of a pyarrow table that hold a pandas index."""
    listed = (table.schema.pandas_metadata or {}).get("index_columns", [])
    return [name for name in listed if name in table.column_names]


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, ImportError):
        raise
    except Exception as failure:
        raise ValueError(f"this is not {what}, or it is damaged: {failure}") from None


def _parquet_table(file: memoryview) -> Any:
    parquet = require("pyarrow.parquet", "reading Parquet")
    with _reading("a Parquet file"):
        table = parquet.ParquetFile(import_module("pyarrow").BufferReader(file)).read()
        table.validate(full=True)
    return table


def read_parquet(file: memoryview) -> tuple[Any, list[str]]:
    """An Arrow stream, and notes."""
    table = _parquet_table(file)
    index = index_columns(table)
    notes = [f"column '{name}' is a pandas index, and is not read" for name in index]
    return table.drop_columns(index).__arrow_c_stream__(), notes


def _inert_table(table: Any) -> Any:
    arrow, compute = import_module("pyarrow"), import_module("pyarrow.compute")

    def inert(column: Any) -> Any:
        kind = getattr(column.type, "value_type", column.type)
        if arrow.types.is_nested(column.type) or "string" not in str(kind):
            return column
        return compute.replace_substring_regex(column.cast("large_string"), _FORMULA, r"'\1")

    return arrow.table(list(map(inert, table.columns)), names=list(map(_inert, table.schema.names)))


def copy_parquet(
    file: memoryview,
    labels: memoryview,
    distances: memoryview,
    classes: list[str],
    as_parquet: bool,
) -> bytes:
    """The file's table, with the results after its columns."""
    table, arrow = _parquet_table(file), import_module("pyarrow")
    for base, values, kind in [
        ("class" if classes else "cluster", labels, arrow.int32()),
        ("distance", distances, arrow.float64()),
    ]:
        if values:
            column = arrow.Array.from_buffers(kind, len(table), [None, arrow.py_buffer(values)])
            names = [base, *(f"{base}_{n}" for n in range(2, table.num_columns + 2))]
            table = table.append_column(
                next(n for n in names if n not in table.schema.names),
                arrow.array(classes).take(column) if base == "class" else column,
            )
    copy = io.BytesIO()
    if as_parquet:
        import_module("pyarrow.parquet").write_table(table, copy)
        return copy.getvalue()
    try:
        import_module("pyarrow.csv").write_csv(_inert_table(table), copy)
    except arrow.ArrowException as failure:
        raise ValueError(f"CSV cannot hold it ({failure}); use a .parquet output") from None
    return copy.getvalue()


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


def read_sheet(file: memoryview, wanted: str, decimal: str) -> tuple[str, str, bool, list[str]]:
    """As `ForeignFormats::Sheet`. By default the fullest sheet, since others are mostly covers."""
    calamine = require("python_calamine", "reading a spreadsheet")
    visible = calamine.SheetVisibleEnum.Visible
    with _reading("a workbook"):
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
    formula = re.compile(_FORMULA).match
    runs = any(isinstance(cell, str) and formula(cell) for row in rows for cell in row)
    fractions = any(isinstance(cell, float) and cell % 1 for row in rows for cell in row)
    others = ", ".join(f"'{name}'" for name in sheets if cells[name] and name != chosen)
    note = f"read the sheet '{chosen}', which has the most cells; --sheet can choose {others}"
    inert = _as_csv(rows, decimal, _inert) if runs else ""
    return _as_csv(rows, decimal, str), inert, fractions, [note] if others else []
