"""Turns the data that users pass into what the extension takes. Values are checked in C++."""

from __future__ import annotations

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array

from kentron import _core

# An array, a list of rows, a data frame or a sparse matrix; they have no type in common.
Data = Any
Floats = NDArray[np.floating[Any]]

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_DLPACK_CUDA = (2, 13)  # device memory and managed memory
# scikit-learn's checks of a smaller frame take longer than its fit. A larger one may be sparse.
_SMALL_FRAME_CELLS = 1 << 16


def on_gpu(data: Any) -> bool:
    return hasattr(data, "__dlpack_device__") and data.__dlpack_device__()[0] in _DLPACK_CUDA


def on_host(data: Any) -> Any:
    if type(data) is np.ndarray or not on_gpu(data):
        return data
    return data.detach().cpu() if hasattr(data, "detach") else data.get()


def is_frame(data: Any) -> bool:
    """Whether it is a data frame of pandas or polars, neither of which need be installed."""
    kind = type(data)
    return kind.__name__ == "DataFrame" and kind.__module__.startswith(("pandas", "polars"))


def _contiguous(array: Any, dtype: Any) -> Any:
    array = np.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()


def _floats(array: Any) -> Any:
    single = array.dtype.kind == "f" and array.dtype.itemsize == 4
    return _contiguous(array, _FLOATS[single])


def _plain_numbers(data: Any) -> Any:
    """The data as a 2D array of real numbers, or None unless it is quick to tell that it is one."""
    if type(data) is np.memmap or (type(data) is list and len(data) == 1):
        data = np.asarray(data)
    elif is_frame(data) and data.shape[0] * data.shape[1] <= _SMALL_FRAME_CELLS:
        data = data.to_numpy()
    plain = type(data) is np.ndarray and data.ndim == 2 and data.size and data.dtype.kind in "fiub"
    return data if plain else None


def _checked(data: Any) -> Any:
    if np.ma.isMaskedArray(data) and np.ma.is_masked(data):
        raise ValueError(f"the array has masked values; {_core.table_advice}")
    if isinstance(data, np.ndarray) and not data.dtype.isnative:
        data = data.astype(data.dtype.newbyteorder("="))
    try:
        return check_array(
            data, accept_sparse="csr", dtype=list(_FLOATS), order="C", ensure_all_finite=False
        )
    except (ValueError, TypeError) as failure:
        if any(words in str(failure) for words in ("convert string", "NAType")):
            raise ValueError(f"{failure}; {_core.table_advice}") from None
        raise


def _tidy_csr(matrix: Any) -> Any:
    if matrix.ndim != 2 or 0 in matrix.shape or matrix.dtype.kind not in "fiub":
        matrix = _checked(matrix)
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def as_matrix(data: Any) -> Any:
    """A contiguous float matrix, or a tidy CSR one: `data` itself where it is one."""
    if (numbers := _plain_numbers(data)) is not None:
        return _floats(numbers)
    if issparse(data):
        return _tidy_csr(data)
    if on_gpu(data):
        if data.ndim != 2:
            raise ValueError(f"Expected a 2D array, got one of shape {tuple(data.shape)}")
        return data.detach() if hasattr(data, "detach") else data
    checked = _checked(data)
    return _tidy_csr(checked) if issparse(checked) else _floats(checked)


def as_rows(matrix: Any) -> _core.Rows:
    """Lends the result of `as_matrix` to the extension."""
    if type(matrix) is np.ndarray or not issparse(matrix):
        return _core.Rows(matrix)
    indices, starts = _contiguous(matrix.indices, np.int32), _contiguous(matrix.indptr, np.int64)
    return _core.Rows(_floats(matrix.data), indices, starts, matrix.shape[1])


def as_centers(centers: Any) -> Floats:
    matrix = as_matrix(on_host(centers))
    dense: Floats = matrix if type(matrix) is np.ndarray else _floats(matrix.toarray())
    return dense


def as_weights(weights: Any, count: int) -> NDArray[np.float64] | None:
    if weights is None:
        return None
    if isinstance(weights, Real):
        weights = np.full(count, float(weights))
    values: NDArray[np.float64] = _contiguous(on_host(weights), np.float64)
    if values.shape != (count,):
        raise ValueError(f"sample_weight.shape == {values.shape}, expected {(count,)}!")
    return values
