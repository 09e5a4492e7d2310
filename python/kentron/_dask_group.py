"""Puts one of the extension's workers on each Dask worker, and carries its bytes."""

from __future__ import annotations

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from threading import Lock
from typing import Any

import dask.array as da
import numpy as np
from dask.sizeof import sizeof
from distributed import Client, Future, get_client, wait
from scipy.sparse import issparse

from kentron import _core
from kentron._convert import Data, as_matrix, as_weights
from kentron._frames import as_cells, is_table

# With their pauses, they outlast the time that Dask takes to give up on a silent machine.
_MOST_ATTEMPTS = 11


def partitions_of(data: Data) -> list[Any]:
    """Delayed blocks of whole rows."""
    if isinstance(data, da.Array) and data.ndim == 2:
        data = data.rechunk({1: -1})
    return list(np.ravel(data.to_delayed()) if isinstance(data, da.Array) else data.to_delayed())


def weights_beside(weights: Any, lengths: list[int]) -> list[Any]:
    """Delayed weights for partitions of these lengths."""
    if weights is None:
        return [None] * len(lengths)
    if not hasattr(weights, "to_delayed"):
        weights = da.from_array(as_weights(weights, sum(lengths)), -1)
    if not isinstance(weights, da.Array):
        weights = weights.to_dask_array()
    if np.isnan(weights.size):
        weights = weights.copy().compute_chunk_sizes()
    if weights.shape != (sum(lengths),):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(sum(lengths),)}!")
    return partitions_of(weights.rechunk((tuple(lengths),)))


@dataclass(frozen=True)
class _Shape:
    rows: int
    #: Their names, or else their number.
    columns: list[str] | int
    #: Whether a matrix of it is float32.
    single: bool


def _shape_of(partition: Any, of_numbers: bool) -> _Shape:
    if issparse(partition):
        raise TypeError("a Dask array must be dense; kentron.KMeans takes sparse matrices")
    if np.ndim(partition) != 2:
        raise ValueError(f"Expected a 2D array, got {np.ndim(partition)} dimensions")
    rows, width = partition.shape
    single = rows > 0 and of_numbers and as_matrix(partition[:1]).dtype == np.float32
    return _Shape(rows, list(map(str, partition.columns)) if is_table(partition) else width, single)


def _require_alike(shapes: dict[int, _Shape]) -> None:
    if not shapes:
        raise ValueError("the data has no rows")
    (first, usual), *others = shapes.items()
    for number, shape in others:
        if shape.columns != usual.columns:
            raise ValueError(
                f"partition {number} has other columns than partition {first}: "
                f"{shape.columns!s:.200}, not {usual.columns!s:.200}"
            )


@dataclass(frozen=True)
class Recipe:
    """How a worker is made of its partitions."""

    #: What a partition of numbers is turned into; None for a data frame that is read as a table.
    dtype: Any
    #: Those of a table's fit; None for a matrix.
    settings: dict[str, Any] | None
    threads: int
    memory: int

    def worker(
        self, partitions: list[Any], indices: list[int], weights: Any, threads: int
    ) -> _core.Worker:
        run = self.threads or threads, "cpu", self.memory
        if self.dtype is not None:
            partitions = [as_matrix(part).astype(self.dtype, copy=False) for part in partitions]
        if self.settings is None:
            return _core.Worker.of_rows(list(map(_core.Rows, partitions)), indices, weights, run)
        cells = list(map(as_cells, partitions))
        return _core.Worker.of_table(cells, indices, weights, run, self.settings)


class _Holder:
    """If Dask moves or spills it, it comes back as new, and requests bring it up to date."""

    def __init__(
        self, recipe: Recipe, partitions: list[Any], indices: list[int], weights: list[Any]
    ) -> None:
        self._arguments = recipe, partitions, indices, weights
        self._worker: _core.Worker | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Holder, self._arguments

    def __sizeof__(self) -> int:
        """Coarse rows and bounds, which Dask would not see."""
        return int(sum(map(sizeof, self._arguments[1]))) // 2

    def reply(self, request: bytes, threads: int) -> bytes:
        with self._lock:
            if self._worker is None:
                recipe, partitions, indices, weights = self._arguments
                joined = None if weights[0] is None else np.concatenate(weights, dtype=np.float64)
                self._worker = recipe.worker(partitions, indices, joined, threads)
            return self._worker.reply(request)


async def _reply(keys: set[str], request: bytes, dask_worker: Any) -> dict[str, bytes | Exception]:
    """From the holders that this worker has."""

    def reply(holder: _Holder) -> bytes | Exception:
        try:
            return holder.reply(request, dask_worker.state.nthreads)
        except Exception as failure:  # told apart from those of the network
            return failure

    loop, held = asyncio.get_running_loop(), dask_worker.data
    return {
        key: await loop.run_in_executor(dask_worker.executor, reply, held[key])
        for key in keys
        if key in held
    }


class _Rounds:
    """Calls the workers directly: tasks take longer, and the scheduler may move their data."""

    def __init__(self, client: Client, holders: list[Future]) -> None:
        self._client, self._holders = client, holders
        self._keys = [holder.key for holder in holders]
        self._locate()

    def __call__(self, request: bytes) -> list[bytes]:
        replies: dict[str, bytes] = {}
        for attempt in range(_MOST_ATTEMPTS):
            wanted = set(self._keys) - set(replies)
            found = self._client.run(
                _reply, wanted, request, workers=self._places, on_error="return"
            )
            for each in found.values():
                for key, reply in each.items() if isinstance(each, dict) else ():
                    if isinstance(reply, Exception):
                        raise reply
                    replies[key] = reply
            if len(replies) == len(self._keys):
                return [replies[key] for key in self._keys]
            # The scheduler makes a lost holder anew, once it has noticed.
            time.sleep(0.05 * 2**attempt)
            self._locate()
        raise RuntimeError(f"the fit's workers keep failing: {found!r:.500}")

    def _locate(self) -> None:
        wait(self._holders)
        for holder in self._holders:
            if holder.status in ("error", "cancelled"):
                holder.result()
        places = self._client.who_has(self._holders).values()
        self._places = sorted({min(addresses) for addresses in places if addresses})


class Spread:
    """Data in the memory of the cluster, for as long as this lives."""

    def __init__(self, data: Data, weights: Any, as_table: bool) -> None:
        self._client: Client = get_client()
        of_numbers = not as_table or (isinstance(data, da.Array) and data.dtype.kind in "fiub")
        self._partitions: list[Future] = self._client.compute(partitions_of(data))
        wait(self._partitions)
        shapes: list[_Shape] = self._client.gather(
            self._client.map(_shape_of, self._partitions, of_numbers=of_numbers, pure=False)
        )
        self.lengths = [shape.rows for shape in shapes]
        filled = {number: shape for number, shape in enumerate(shapes) if shape.rows}
        _require_alike(filled)
        self.columns = next(iter(filled.values())).columns
        single = all(shape.single for shape in filled.values())
        self.dtype = (np.float32 if single else np.float64) if of_numbers else None
        self._weights = self._client.compute(weights_beside(weights, self.lengths))

    @contextmanager
    def group(self, recipe: Recipe, like: _core.Cells) -> Iterator[_core.Group]:
        holders = self._holders(recipe)
        try:
            yield _core.Group(_Rounds(self._client, holders), sum(self.lengths), like)
        finally:
            for holder in holders:
                holder.release()

    def _holders(self, recipe: Recipe) -> list[Future]:
        indices = [0, *accumulate(self.lengths)]
        places = self._client.who_has(self._partitions)
        shares = defaultdict(list)
        for number, partition in enumerate(self._partitions):
            if self.lengths[number]:
                shares[min(places[partition.key], default=None)].append(number)
        return [
            self._client.submit(
                _Holder,
                recipe,
                *(
                    [each[n] for n in numbers]
                    for each in (self._partitions, indices, self._weights)
                ),
                workers=place,
                allow_other_workers=place is not None,
                pure=False,
            )
            for place, numbers in shares.items()
        ]
