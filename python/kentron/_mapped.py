"""Arrays that are mapped from files, and may be larger than memory."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from typing import Any

import numpy as np

from kentron import _core
from kentron._convert import Data, as_matrix, as_rows

_BLOCK_CELLS = 1 << 20


def _shared_mapping(data: Data) -> mmap.mmap | None:
    """Of a large matrix of numbers. A private mapping would lose its changes with its pages."""
    large = type(data) is np.memmap and data.ndim == 2 and data.size > _BLOCK_CELLS
    if not large or data.dtype.kind not in "fiub" or data.mode in (None, "c"):
        return None
    while isinstance(data, np.ndarray):
        data = data.base
    return data if isinstance(data, mmap.mmap) else None


def _converted_blocks(data: Data, mapping: mmap.mmap) -> Iterator[Any]:
    step = _BLOCK_CELLS // data.shape[1] + 1
    for first in range(0, len(data), step):
        yield as_matrix(data[first : first + step])
        mapping.madvise(mmap.MADV_DONTNEED)


def lend(data: Data, memory: int) -> tuple[Any, _core.Rows]:
    """`as_matrix` and `as_rows`, but a mapped array is never in memory all at once."""
    if (mapping := _shared_mapping(data)) is None:
        matrix = as_matrix(data)
        return matrix, as_rows(matrix)
    if data.flags.c_contiguous and np.shares_memory(as_matrix(data[:1]), data[:1]):
        return data, _core.Rows.mapped(data)
    return data, _core.Rows.joined(_converted_blocks(data, mapping), memory)
