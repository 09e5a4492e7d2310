"""Puts one of the extension's workers on each Dask worker, and carries its bytes."""

from __future__ import annotations

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap
from threading import Lock
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from dask.sizeof import sizeof
from dask.task_spec import Task, TaskRef
from distributed import Client, Future, get_client, wait
from scipy.sparse import issparse

from kentron import _core
from kentron._convert import Data, as_matrix, as_weights
from kentron._frames import as_cells, is_table

# With their pauses, they outlast the time that Dask takes to give up on a silent machine.
_MOST_ATTEMPTS = 11


def partitions_of(data: Data) -> list[Any]:
    """Delayed blocks of whole rows."""
    if not isinstance(data, da.Array):
        # Dask's full optimizer joins Parquet files, and in other ways for each use of a frame.
        return list(data.simplify().to_delayed(optimize_graph=False))
    return list(np.ravel((data.rechunk({1: -1}) if data.ndim == 2 else data).to_delayed()))


def map_rows(work: Any, partitions: list[Any], lengths: list[int] | None, none: Any) -> Any:
    """A lazy array with a chunk for each partition. `none` is the result for no rows."""
    name, across = f"kentron-{uuid4().hex}", none.shape[1:]
    keys = [(name, number, *[0] * len(across)) for number in range(len(partitions))]
    pairs = zip(keys, partitions, strict=True)
    tasks = {key: Task(key, work, TaskRef(partition.key)) for key, partition in pairs}
    # The partitions share one graph.
    graph = HighLevelGraph.from_collections(name, tasks, partitions[:1])
    chunks = tuple(lengths or [np.nan] * len(partitions)), *((size,) for size in across)
    return da.Array(graph, name, chunks, meta=none)


def weights_beside(weights: Any, lengths: list[int]) -> list[Any]:
    """Delayed weights for partitions of these lengths."""
    if weights is None:
        return [None] * len(lengths)
    if not hasattr(weights, "to_delayed"):
        weights = da.from_array(as_weights(weights, sum(lengths)), -1)
    weights = weights.astype(np.float64)
    if not isinstance(weights, da.Array):
        weights = map_rows(np.asarray, partitions_of(weights), None, np.empty(0))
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
        self, partitions: list[Any], rows: list[range], weights: Any, threads: int
    ) -> _core.Worker:
        if list(map(len, partitions)) != list(map(len, rows)):
            raise RuntimeError("a partition was lost, and has other rows when computed again")
        indices = [each.start for each in rows]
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
        self, recipe: Recipe, partitions: list[Any], rows: list[range], weights: list[Any]
    ) -> None:
        self._arguments = recipe, partitions, rows, weights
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
                recipe, partitions, rows, weights = self._arguments
                joined = None if weights[0] is None else np.concatenate(weights)
                self._worker = recipe.worker(partitions, rows, joined, threads)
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

    def __call__(self, request: bytes) -> list[bytes]:
        replies: dict[str, bytes] = {}
        for attempt in range(_MOST_ATTEMPTS):
            wanted = set(self._keys) - set(replies)
            found = self._client.run(
                _reply, wanted, request, workers=self._places(), on_error="return"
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
        raise RuntimeError(f"the fit's workers keep failing: {found!r:.500}")

    def _places(self) -> list[str]:
        """Asked for each time, since a call to a worker that has left waits for half a minute."""
        if any(holder.status != "finished" for holder in self._holders):
            wait(self._holders)
        for holder in self._holders:
            if holder.status in ("error", "cancelled"):
                holder.result()
        places = self._client.who_has(self._holders).values()
        return sorted({min(addresses) for addresses in places if addresses})


def _current_client() -> Client:
    try:
        return get_client()
    except ValueError:
        raise ValueError(
            "a fit on Dask needs a cluster; start one here with dask.distributed.Client()"
        ) from None


class Spread:
    """Data in the memory of the cluster, until `scope` ends. A traceback would keep it longer."""

    def __init__(self, scope: ExitStack, data: Data, weights: Any, as_table: bool) -> None:
        if data.ndim != 2:
            raise ValueError(f"Expected a 2D array, got {data.ndim} dimensions")
        self._scope, self._client = scope, _current_client()
        is_matrix = isinstance(data, da.Array) and not np.ma.isMaskedArray(data._meta)
        of_numbers = not as_table or (is_matrix and data.dtype.kind in "fiub")
        self.partitions = partitions_of(data)
        self._futures = self._scoped(self._client.compute(self.partitions))
        wait(self._futures)
        measured = self._client.map(_shape_of, self._futures, of_numbers=of_numbers, pure=False)
        shapes: list[_Shape] = self._client.gather(self._scoped(measured))
        self.lengths = [shape.rows for shape in shapes]
        filled = {number: shape for number, shape in enumerate(shapes) if shape.rows}
        _require_alike(filled)
        self.columns = next(iter(filled.values())).columns
        single = all(shape.single for shape in filled.values())
        self.dtype = (np.float32 if single else np.float64) if of_numbers else None
        self._weights = self._scoped(self._client.compute(weights_beside(weights, self.lengths)))

    def group(self, recipe: Recipe, like: _core.Cells) -> _core.Group:
        rows = list(starmap(range, pairwise([0, *accumulate(self.lengths)])))
        holders = [
            self._client.submit(
                _Holder,
                recipe,
                *([each[n] for n in numbers] for each in (self._futures, rows, self._weights)),
                workers=place,
                allow_other_workers=place is not None,
                pure=False,
            )
            for place, numbers in self._shares().items()
        ]
        return _core.Group(_Rounds(self._client, self._scoped(holders)), sum(self.lengths), like)

    def _scoped(self, futures: list[Any]) -> list[Any]:
        for future in filter(None, futures):
            self._scope.callback(future.release)
        return futures

    def _shares(self) -> dict[str | None, list[int]]:
        """A partition that lies on several workers goes to the one with the fewest rows."""
        places = self._client.who_has(self._futures)
        shares = defaultdict(list)
        rows: Counter[str | None] = Counter()
        for number, future in enumerate(self._futures):
            if self.lengths[number]:
                place = min(places[future.key], key=rows.__getitem__, default=None)
                shares[place].append(number)
                rows[place] += self.lengths[number]
        return shares
