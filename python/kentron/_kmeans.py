"""K-means on all rows."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import StrOptions

from kentron import _core
from kentron._base import CenterEstimator, Init
from kentron._convert import Data, Floats
from kentron._messages import warn
from kentron._parameters import (
    EFFORT,
    MEMORY,
    METRIC,
    SHARED,
    Constraints,
    Seed,
    as_generator,
    as_seed,
)


def _print_iteration(searching: bool, run: int, iteration: int, moved: int) -> None:
    if searching:
        print(f"Searching for a start for run {run}.")
        return
    if iteration == 1:
        print(f"Initialization complete for run {run}.")
    print(f"Iteration {iteration}: {moved} rows moved.")


class KMeans(CenterEstimator):
    """K-means with exact labels and the same bits on any machine.

    Parameters
    ----------
    n_clusters : int
    init : "k-means++", "random", "farthest", array or callable
        Greedy k-means++, distinct random rows, each time the row farthest from those taken, the
        centers to start from, or a function `init(X, n_clusters, random_state)` that returns them.
        From given centers, a run is plain.
    n_init : "auto" or int
        The number of runs; the best is kept. "auto" is 10 for "random" or a callable, and else 1.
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
    metric : "euclidean", "cosine" or "manhattan"
        Centers are means, means at unit length, or medians.
    effort : "auto", "plain" or "best"
        How hard to search for a low error. "plain" is one run of Lloyd's algorithm.
    n_threads : int or None
        None means OMP_NUM_THREADS, or else all available cores.
    device : "cpu" or "cuda"
        With "cuda", PyTorch and CuPy arrays on the GPU are read where they are.
    memory : int, str or None
        The most memory to work in, in bytes or as in "2G". None means what is available. What does
        not fit goes to temporary files, and a `numpy.memmap` is read a window at a time.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        Float32 if the data is.
    labels_ : ndarray of shape (n_samples,)
        Each row's nearest center.
    inertia_ : float
        The weighted sum of squared distances, of one minus the cosines, or of Manhattan distances.
    n_iter_ : int
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only if the data's columns are named by strings.
    """

    _random_starts = 10
    _parameter_constraints: ClassVar[Constraints] = {
        **SHARED,
        "copy_x": ["boolean"],
        "algorithm": [StrOptions({"lloyd", "elkan"})],
        "metric": METRIC,
        "effort": EFFORT,
        "memory": MEMORY,
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: Seed = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        metric: str = "euclidean",
        effort: str = "auto",
        n_threads: int | None = None,
        device: str = "cpu",
        memory: int | str | None = None,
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
        self.effort = effort
        self.n_threads = n_threads
        self.device = device
        self.memory = memory

    def _choose(self, X: Data, ks: _core.Ks, sample_weight: Any) -> _core.Choice | None:
        if not isinstance(self.init, str):
            raise ValueError("starting centers fix k, so they do not go with a range")
        self._fit_afresh(partial(self._fit, ks=ks), X, sample_weight)
        return self._choice

    def _fit(
        self,
        matrix: Any,
        rows: _core.Rows | _core.Group,
        weights: NDArray[np.float64] | None,
        ks: _core.Ks | None = None,
    ) -> None:
        def run(start: Floats | None, restarts: int = 1, seed: int = 0) -> _core.Fit:
            return _core.fit(
                rows,
                weights,
                k=int(self.n_clusters) if ks is None else ks,
                metric=self.metric,
                effort=self.effort,
                init=self._named_init(),
                start=start,
                restarts=restarts,
                max_iter=int(self.max_iter),
                tol=float(self.tol),
                seed=seed,
                run=self._run(),
                on_iteration=_print_iteration if self.verbose else None,
            )

        if self.algorithm == "elkan" and self.n_clusters == 1:
            warn("algorithm='elkan' doesn't make sense for a single cluster.", RuntimeWarning)
        count = 1 if ks is not None and self.n_init == "auto" else self._count_starts()
        if isinstance(self.init, str):
            best = run(None, count, as_seed(self.random_state))
        else:
            generator = as_generator(self.random_state) if callable(self.init) else None
            runs = (run(self._start(matrix, generator)) for _ in range(count))
            best = min(runs, key=lambda fit: fit[2])
        centers, labels, error, iterations, converged, filled, choice = best
        if choice is not None:
            self.n_clusters, self._choice = len(centers), choice
        if self.verbose:
            print(f"Iteration {iterations}, inertia {error}: {self._ending(converged)}.")
        if filled < len(centers):
            self._warn_of_duplicates(filled)
        self.cluster_centers_, self.labels_ = centers, labels
        self.inertia_, self.n_iter_ = error, iterations

    def _ending(self, converged: bool) -> str:
        if not converged:
            return "max_iter was reached"
        return "the center shift is within tolerance" if self.tol > 0 else "strict convergence"
