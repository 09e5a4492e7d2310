"""The scikit-learn estimator."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from kentron import _core
from kentron._convert import (
    as_doubles,
    as_float,
    as_integer,
    as_rows,
    as_seed,
    as_weights,
    on_host,
)

_RANDOM_RESTARTS = 10


def _print_iteration(run: int, iteration: int, moved: int) -> None:
    print(f"Run {run}, iteration {iteration}: {moved} rows moved.")


class KMeans(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """K-means by Lloyd's algorithm, with exact labels and the same bits on any machine.

    Parameters
    ----------
    n_clusters : int
    init : "k-means++", "random" or array of shape (n_clusters, n_features)
        Greedy k-means++, distinct random rows, or the centers for one run to start from.
    n_init : "auto" or int
        The number of runs; the best is kept. "auto" is 10 for "random" and 1 otherwise.
    max_iter : int
    tol : float
        A run ends when the centers' squared moves add up to at most `tol` times the mean
        variance of the columns. At 0 it ends when no row moves.
    verbose : int
        If not 0, a line is printed for each iteration.
    random_state : int, RandomState or None
    copy_x, algorithm
        Accepted as in scikit-learn, and without effect: the data is never written, and the
        engine chooses its own methods.
    metric : "euclidean" or "cosine"
    n_threads : int or None
        None means OMP_NUM_THREADS, or else all available cores.
    device : "cpu" or "cuda"
        With "cuda", PyTorch and CuPy arrays on the GPU are read where they are.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features), float32 if the data is
    labels_ : ndarray of int32, each row's nearest center
    inertia_ : float, the weighted sum of squared distances, or of one minus the cosines
    n_iter_ : int
    n_features_in_, feature_names_in_ : as in scikit-learn
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: int | np.random.RandomState | None = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        metric: str = "euclidean",
        n_threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.metric = metric
        self.n_threads = n_threads
        self.device = device

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> KMeans:
        """Find the centers. `y` is ignored."""
        if self.algorithm not in ("lloyd", "elkan"):
            raise ValueError(f"algorithm must be 'lloyd' or 'elkan', not {self.algorithm!r}")
        rows = as_rows(X)
        if isinstance(self.init, str):
            init, start, seed = self.init, None, as_seed(self.random_state)
        elif self.init is None or callable(self.init):
            raise ValueError(f"init must be 'k-means++', 'random' or centers, not {self.init!r}")
        else:
            init, start, seed = "k-means++", as_rows(on_host(self.init)), 0
        automatic = _RANDOM_RESTARTS if init == "random" else 1
        centers, labels, error, iterations, notes = _core.fit(
            rows,
            as_weights(sample_weight, len(rows)),
            as_integer(self.n_clusters, "n_clusters"),
            str(self.metric),
            init,
            start,
            automatic if self.n_init == "auto" else as_integer(self.n_init, "n_init"),
            as_integer(self.max_iter, "max_iter"),
            as_float(self.tol, "tol"),
            seed,
            self._threads(),
            str(self.device),
            _print_iteration if self.verbose else None,
        )
        self._match_columns(X, rows, reset=True)
        self.cluster_centers_, self.labels_ = centers, labels
        self.inertia_, self.n_iter_ = error, iterations
        for note in notes:
            warnings.warn(note, ConvergenceWarning, stacklevel=2)
        return self

    def fit_predict(
        self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> NDArray[np.int32]:
        """Find the centers, and return each row's."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: ArrayLike) -> NDArray[np.int32]:
        """Each row's nearest center; the lowest index wins a tie."""
        return _core.predict(self._new_rows(X), *self._model())

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the error of the centers on `X`."""
        rows = self._new_rows(X)
        return -_core.error(rows, as_weights(sample_weight, len(rows)), *self._model())

    def _threads(self) -> int:
        return 0 if self.n_threads is None else as_integer(self.n_threads, "n_threads", 31)

    def _model(self) -> tuple[NDArray[np.float64], str, int, str]:
        centers = as_doubles(self.cluster_centers_, "cluster_centers_", 2)
        return centers, str(self.metric), self._threads(), str(self.device)

    def _new_rows(self, X: ArrayLike) -> Any:
        if not hasattr(self, "cluster_centers_"):
            check_is_fitted(self, "cluster_centers_")
        rows = as_rows(X)
        self._match_columns(X, rows, reset=False)
        return rows

    def _match_columns(self, X: ArrayLike, rows: Any, reset: bool) -> None:
        # scikit-learn's search for column names takes longer than a small fit.
        nameless = rows is X and not hasattr(self, "feature_names_in_")
        if nameless and (reset or rows.shape[1] == getattr(self, "n_features_in_", None)):
            self.n_features_in_ = rows.shape[1]
        else:
            validate_data(self, X, reset=reset, skip_check_array=True)
