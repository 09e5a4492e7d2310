"""Parquet files and workbooks for the command, through the libraries of kentron[files]."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib import import_module
from typing import Any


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


def copy_parquet(
    file: memoryview, labels: memoryview, distances: memoryview, as_parquet: bool
) -> bytes:
    """The file's table, with the results after its columns."""
    table, arrow = _parquet_table(file), import_module("pyarrow")
    for base, values, kind in [
        ("cluster", labels, arrow.int32()),
        ("distance", distances, arrow.float64()),
    ]:
        if values:
            column = arrow.Array.from_buffers(kind, len(table), [None, arrow.py_buffer(values)])
            names = [base, *(f"{base}_{n}" for n in range(2, table.num_columns + 2))]
            table = table.append_column(
                next(n for n in names if n not in table.schema.names), column
            )
    copy = io.BytesIO()
    if as_parquet:
        import_module("pyarrow.parquet").write_table(table, copy)
        return copy.getvalue()
    try:
        import_module("pyarrow.csv").write_csv(table, copy)
    except arrow.ArrowException as failure:
        raise ValueError(f"CSV cannot hold it ({failure}); use a .parquet output") from None
    return copy.getvalue()


def _cell_text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def read_sheet(file: memoryview, wanted: str) -> tuple[str, list[str]]:
    """That sheet as CSV, and notes. By default the fullest, since others are mostly covers."""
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
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell_text, row) for row in sheets[chosen])
    others = ", ".join(f"'{name}'" for name in sheets if cells[name] and name != chosen)
    note = f"read the sheet '{chosen}', which has the most cells; --sheet can choose {others}"
    return text.getvalue(), [note] if others else []
