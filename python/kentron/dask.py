"""K-means on Dask arrays and data frames, with the bits of a fit in one process."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from math import fsum
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

try:
    import dask
    import dask.array as da
    import distributed  # noqa: F401
except ImportError as failure:
    raise ImportError(
        "kentron.dask needs Dask; install it with: pip install 'kentron[dask]'"
    ) from failure

from kentron import _core, _kmeans, _table_kmeans
from kentron._base import column_names
from kentron._convert import Data
from kentron._dask_group import Recipe, Spread, map_rows, partitions_of, weights_beside
from kentron._estimator import Estimator
from kentron._frames import as_cells
from kentron._parameters import check_parameters, check_room

__all__ = ["KMeans", "TableKMeans"]


def _on_partition(model: Any, method: str, none: Any, partition: Any) -> Any:
    return np.asarray(getattr(model, method)(partition), none.dtype) if len(partition) else none


def _score(model: Any, partition: Any, weights: Any) -> float:
    return float(model.score(partition, sample_weight=weights)) if len(partition) else 0.0


class _OnDask(Estimator):
    """Any other data is treated as by the estimator of the same name in `kentron`."""

    labels_: Any
    _local: type[Estimator]

    def __getstate__(self) -> dict[str, Any]:
        """Lazy labels would bring the data along."""
        state = super().__getstate__()
        return {name: value for name, value in state.items() if not dask.is_dask_collection(value)}

    def _copy(self) -> Any:
        """For the workers. It stays as it is if this is fitted again."""
        check_is_fitted(self)
        model = self._local.__new__(self._local)
        model.__dict__.update({k: v for k, v in self.__getstate__().items() if k != "labels_"})
        return model

    def _lazily(self, method: str, X: Data, none: Any, spread: Spread | None = None) -> Any:
        """`none` is the result for no rows."""
        work = partial(_on_partition, self._copy(), method, none)
        if spread is not None:
            return map_rows(work, spread.partitions, spread.lengths, none)
        lengths = list(X.chunks[0]) if isinstance(X, da.Array) else None
        return map_rows(work, partitions_of(X), lengths, none)

    def predict(self, X: Data) -> Any:
        """Each row's nearest center, as a lazy array."""
        if not dask.is_dask_collection(X):
            return super().predict(X)
        return self._lazily("predict", X, np.empty(0, np.int32))

    def score(self, X: Data, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the error of the centers on `X`. Its last digit may depend on the partitions."""
        if not dask.is_dask_collection(X):
            return float(super().score(X, sample_weight=sample_weight))
        model, partitions = dask.delayed(self._copy(), traverse=False), partitions_of(X)
        lengths = [0] * len(partitions)
        if sample_weight is not None:
            lengths = list(dask.compute(*map(dask.delayed(len), partitions)))
        pairs = zip(partitions, weights_beside(sample_weight, lengths), strict=True)
        return fsum(dask.compute(*(dask.delayed(_score)(model, *pair) for pair in pairs)))

    @contextmanager
    def _spread(self, X: Data, sample_weight: Any, as_table: bool) -> Iterator[Spread]:
        """For a fit, which is given its labels at the end."""
        check_parameters(self)
        if self.device != "cpu":
            raise ValueError(f"a fit on Dask takes only the device 'cpu', not {self.device!r}")
        try:
            with ExitStack() as scope:
                spread = Spread(scope, X, sample_weight, as_table)
                check_room(sum(spread.lengths), self.n_clusters)
                yield spread
        except CancelledError as failure:
            raise RuntimeError(
                "the cluster has lost or cancelled some of the data; "
                "what was scattered cannot be computed again"
            ) from failure
        self.labels_ = self._lazily("predict", X, np.empty(0, np.int32), spread)

    def _recipe(self, spread: Spread, settings: dict[str, Any] | None = None) -> Recipe:
        threads, _, memory = self._run()
        return Recipe(spread.dtype, settings, threads, memory)


def _like(spread: Spread) -> _core.Cells:
    width = spread.columns if isinstance(spread.columns, int) else len(spread.columns)
    return as_cells(np.zeros((1, width), spread.dtype))


class KMeans(_OnDask, _kmeans.KMeans):
    """`kentron.KMeans` on a Dask array or data frame, on the cluster of the current client.

    The parameters and the results are the same, whatever the partitions, but `labels_`, `predict`
    and `transform` give lazy Dask arrays. `n_threads` and `memory` hold for each worker, and by
    default a worker uses all its threads.
    """

    _local = _kmeans.KMeans

    def _distances(self, X: Data) -> Any:
        if not dask.is_dask_collection(X):
            return super()._distances(X)
        check_is_fitted(self)
        dtypes = [X.dtype] if isinstance(X, da.Array) else X.dtypes
        dtype = np.float32 if all(each == np.float32 for each in dtypes) else np.float64
        return self._lazily("_distances", X, np.empty((0, self._n_features_out), dtype))

    def _fit_afresh(self, fit: Callable[..., None], X: Data, sample_weight: Any) -> Any:
        if not dask.is_dask_collection(X):
            return super()._fit_afresh(fit, X, sample_weight)
        with self._spread(X, sample_weight, as_table=False) as spread:
            like, names = _like(spread), column_names(X._meta)
            fit(X, spread.group(self._recipe(spread), like), None)
            self._set_columns(len(like.names), names)
        return self


class TableKMeans(_OnDask, _table_kmeans.TableKMeans):
    """`kentron.TableKMeans` on a Dask data frame or array, on the cluster of the current client.

    The parameters and the results are the same, whatever the partitions and their categories, but
    `labels_`, `predict`, `distances` and `transform` give lazy Dask arrays. `n_threads` and
    `memory` hold for each worker, and by default a worker uses all its threads.
    """

    _local = _table_kmeans.TableKMeans

    def distances(self, X: Data) -> Any:
        """How far each row lies from its center, as a lazy array."""
        if not dask.is_dask_collection(X):
            return super().distances(X)
        return self._lazily("distances", X, np.empty(0))

    def _distances(self, X: Data) -> Any:
        if not dask.is_dask_collection(X):
            return super()._distances(X)
        check_is_fitted(self)
        return self._lazily("_distances", X, np.empty((0, self._n_features_out)))

    def _fit(self, X: Data, sample_weight: Any, ks: _core.Ks | None = None) -> None:
        if not dask.is_dask_collection(X):
            return super()._fit(X, sample_weight, ks)
        with self._spread(X, sample_weight, as_table=True) as spread:
            like = _like(spread) if isinstance(X, da.Array) else as_cells(X._meta)
            settings = self._fit_settings(like.names, ks)
            group = spread.group(self._recipe(spread, settings), like)
            self._fit_cells(group, None, settings, X._meta)
        return None
