"""Between data frames and the extension. None of their libraries need be installed."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from scipy.sparse import issparse

from kentron import _core
from kentron._convert import as_matrix, on_host
from kentron._files import index_columns, require

_LIBRARIES = ("pandas", "polars", "pyarrow")


def library_of(data: Any) -> str | None:
    """Which of the libraries that results can come in has made it, if any."""
    homes = (kind.__module__.partition(".")[0] for kind in type(data).__mro__)
    return next((home for home in homes if home in _LIBRARIES), None)


def is_table(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") or library_of(data) == "pandas"


def _arrow_column(arrow: Any, column: Any) -> Any:
    try:
        return arrow.array(column, from_pandas=True)
    except (arrow.ArrowException, TypeError, OverflowError):
        # Cells of several types are judged as they would be in a text file.
        pairs = zip(column, column.isna(), strict=True)
        return arrow.array([None if gap else str(cell) for cell, gap in pairs], arrow.string())


def _arrow_table(data: Any) -> Any:
    """Without a pandas index, which names the rows and says nothing of them."""
    library = library_of(data)
    if library == "pandas" and data.ndim == 2:
        arrow = require("pyarrow", "a pandas table")
        columns = [_arrow_column(arrow, column) for _, column in data.items()]
        return arrow.table(columns, names=[str(name) for name in data.columns])
    if library == "pyarrow" and hasattr(data, "drop_columns"):
        return data.drop_columns(index_columns(data))
    return data


def as_cells(data: Any) -> _core.Cells:
    if is_table(data):
        return _core.Cells(stream=_arrow_table(data).__arrow_c_stream__())
    if issparse(data):
        raise TypeError("a table cannot be sparse; kentron.KMeans takes sparse matrices")
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        return _core.Cells(as_matrix(on_host(data)))
    except ValueError as failure:
        if _core.table_advice not in str(failure):
            raise
        raise ValueError("the array holds text; pass a data frame in its place") from None


def make_frame(columns: dict[str, Any], library: str | None) -> Any:
    """Of that library, or else of the first that is installed."""
    library = library or next((name for name in _LIBRARIES if find_spec(name)), None)
    if library is None:
        raise ImportError("a data frame needs pandas, polars or pyarrow; install one with pip")
    module = import_module(library)
    return module.table(columns) if library == "pyarrow" else module.DataFrame(columns)
