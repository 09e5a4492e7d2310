"""Turns what users pass into what the extension takes. Values are checked in C++."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array, check_random_state

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_DLPACK_CUDA = (2, 13)  # device memory and managed memory


def on_gpu(data: Any) -> bool:
    return hasattr(data, "__dlpack_device__") and data.__dlpack_device__()[0] in _DLPACK_CUDA


def on_host(data: Any) -> Any:
    if type(data) is np.ndarray or not on_gpu(data):
        return data
    return data.detach().cpu() if hasattr(data, "detach") else data.get()


def as_rows(data: Any) -> Any:
    """A contiguous float matrix: `data` itself where it is one."""
    if type(data) is np.ndarray and data.ndim == 2 and data.dtype in _FLOATS and data.size:
        flags = data.flags
        if flags.c_contiguous and flags.aligned:
            return data
    elif on_gpu(data):
        if data.ndim != 2:
            raise ValueError(f"Expected a 2D array, got one of shape {tuple(data.shape)}")
        return data.detach() if hasattr(data, "detach") else data
    if np.ma.is_masked(data):
        raise ValueError("the array has masked values; fill them or drop their rows")
    if isinstance(data, np.ndarray) and not data.dtype.isnative:
        data = data.astype(data.dtype.newbyteorder("="))
    rows = check_array(data, dtype=list(_FLOATS), order="C", ensure_all_finite=False)
    return np.require(rows, requirements="A")


def as_doubles(data: Any, name: str, ndim: int) -> NDArray[np.float64]:
    values: NDArray[np.float64] = np.asarray(on_host(data), np.float64, order="C")
    if values.ndim != ndim:
        raise ValueError(f"{name} must be a {ndim}D array, not one of shape {values.shape}")
    return values if values.flags.aligned else values.copy()


def as_weights(weights: Any, count: int) -> NDArray[np.float64] | None:
    if weights is None:
        return None
    if isinstance(weights, Real):
        return np.full(count, float(weights))
    values = as_doubles(weights, "sample_weight", 1)
    if len(values) != count:
        raise ValueError(f"sample_weight.shape == {values.shape}, expected {(count,)}!")
    return values


def as_integer(value: Any, name: str, bits: int = 63) -> int:
    if (type(value) is int or isinstance(value, Integral)) and int(value).bit_length() <= bits:
        return int(value)
    raise ValueError(f"{name} must be an integer below 2**{bits}, not {value!r}")


def as_float(value: Any, name: str) -> float:
    if type(value) in (float, int) or isinstance(value, Real):
        return float(value)
    raise ValueError(f"{name} must be a number, not {value!r}")


def as_seed(random_state: Any) -> int:
    """An integer is the seed itself, so that it gives what the command's --seed gives."""
    if isinstance(random_state, Integral):
        if int(random_state) < 0:
            raise ValueError(f"random_state must not be negative, not {random_state}")
        return as_integer(random_state, "random_state", 64)
    return int(check_random_state(random_state).randint(2**63, dtype=np.uint64))
