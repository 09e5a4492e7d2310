"""Between data frames and the extension. None of their libraries need be installed."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from os import PathLike
from typing import Any

import numpy as np
from scipy.sparse import issparse

from kentron import _core
from kentron._convert import on_host
from kentron._files import index_columns, require
from kentron._mapped import lend

_LIBRARIES = ("pandas", "polars", "pyarrow")


def library_of(data: Any) -> str | None:
    """Which of the libraries that results can come in has made it, if any."""
    homes = (kind.__module__.partition(".")[0] for kind in type(data).__mro__)
    return next((home for home in homes if home in _LIBRARIES), None)


def is_table(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") or library_of(data) == "pandas"


def _texts(arrow: Any, cells: Any) -> Any:
    """Cells of several types are judged as they would be in a text file."""
    return arrow.array([None if c is None or c is np.nan else str(c) for c in cells], "string")


def _holds_text(data: Any) -> bool:
    if isinstance(data, list):
        data = np.asarray(data, object)
    if not isinstance(data, np.ndarray) or data.ndim != 2 or data.dtype.kind not in "OUT":
        return False
    return any(isinstance(cell, str) for cell in data.flat)


def _arrow_column(arrow: Any, column: Any) -> Any:
    if column.dtype == "category" and column.cat.categories.inferred_type in ("interval", "period"):
        column = column.cat.rename_categories(str)
    with suppress(arrow.ArrowException, TypeError, OverflowError):
        cells = arrow.array(column, from_pandas=True)
        if getattr(cells.type, "extension_name", "") != "arrow.uuid":
            return cells
    return _texts(arrow, column.to_numpy(object, na_value=None))


def _arrow_table(data: Any) -> Any:
    """Without a pandas index, which names the rows and says nothing of them."""
    library = library_of(data)
    if library == "pandas" and data.ndim == 2:
        arrow = require("pyarrow", "a pandas table")
        columns = [_arrow_column(arrow, column) for _, column in data.items()]
        return arrow.table(columns, names=[str(name) for name in data.columns])
    if library == "pyarrow" and hasattr(data, "drop_columns"):
        return data.drop_columns(index_columns(data.schema))
    return data


def as_cells(data: Any, memory: int = 0) -> _core.Cells:
    if is_table(data):
        return _core.Cells(stream=_arrow_table(data).__arrow_c_stream__())
    if library_of(data) == "polars" or isinstance(data, str | PathLike):
        raise TypeError(f"expected a data frame, not a {type(data).__name__}; load the data first")
    if issparse(data):
        raise TypeError("a table cannot be sparse; kentron.KMeans takes sparse matrices")
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    if not _holds_text(data):
        return _core.Cells(lend(on_host(data), memory)[1])
    arrow = require("pyarrow", "an array of texts")
    columns = [_texts(arrow, column) for column in np.asarray(data, object).T]
    return _core.Cells(stream=arrow.table(columns, names=[""] * len(columns)).__arrow_c_stream__())


def make_frame(columns: dict[str, Any], library: str | None) -> Any:
    """Of that library, or else of the first that is installed."""
    library = library or next((name for name in _LIBRARIES if find_spec(name)), None)
    if library is None:
        raise ImportError("a data frame needs pandas, polars or pyarrow; install one with pip")
    module = import_module(library)
    return module.table(columns) if library == "pyarrow" else module.DataFrame(columns)
