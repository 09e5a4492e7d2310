"""K-means on a few rows at a time."""

from __future__ import annotations

from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils._param_validation import Interval, StrOptions

from kentron import _core
from kentron._base import CenterEstimator, Init
from kentron._convert import Data, Floats, as_centers, as_weights
from kentron._messages import warn
from kentron._parameters import (
    COUNT,
    NOT_NEGATIVE,
    SHARED,
    Constraints,
    Seed,
    as_generator,
    as_seed,
    check_parameters,
)

if TYPE_CHECKING:
    from typing_extensions import Self

# In the order of MiniBatchFit::Ending.
_ENDINGS = (
    "Reached max_iter",
    "Converged (small centers change)",
    "Converged (lack of improvement in inertia)",
)


def _print_step(step: int, most_steps: int, error: float, smoothed: float) -> None:
    print(f"Step {step} of at most {most_steps}: mean inertia {error:g}, smoothed {smoothed:g}.")


class MiniBatchKMeans(CenterEstimator):
    """K-means that moves the centers after each small batch, with the same bits on any machine.

    Parameters
    ----------
    n_clusters, init, verbose, random_state, n_threads
        As in `KMeans`. A callable `init` is given `init_size` rows.
    max_iter : int
        The batches add up to at most this many times the rows.
    batch_size : int
    compute_labels : bool
        Whether all rows are labelled at the end. If not, `inertia_` is an estimate.
    tol : float
        If positive, the fit ends when one step's squared moves add up to at most `tol` times the
        mean variance of the columns.
    max_no_improvement : int or None
        The fit ends after this many steps in a row with no new low of the smoothed inertia.
    init_size : int or None
        The number of rows that the start is chosen from. None means three batches' worth, or
        three for each cluster if that would be too few.
    n_init : "auto" or int
        The number of starts; only the best is run. "auto" is 3 for "random" or a callable, and
        else 1.
    reassignment_ratio : float
        A center that has met less than this share of the heaviest one's weight is put to
        splitting another cluster.
    metric : "euclidean" or "cosine"
    device : "cpu" or "cuda"
        Where the rows lie and are labelled at the end. Steps are taken on the CPU.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_features_in_, feature_names_in_
        As in `KMeans`. After `partial_fit`, labels and inertia are those of its rows.
    n_iter_ : int
        The number of passes' worth of rows that `fit` began.
    n_steps_ : int
        The number of batches.
    """

    _random_starts = 3
    _saved = (*CenterEstimator._saved, "n_steps_", "_history")
    _parameter_constraints: ClassVar[Constraints] = {
        **SHARED,
        "batch_size": [COUNT],
        "compute_labels": ["boolean"],
        "max_no_improvement": [Interval(Integral, 0, 2**63, closed="left"), None],
        "init_size": [COUNT, None],
        "reassignment_ratio": [NOT_NEGATIVE],
        "metric": [StrOptions({"euclidean", "cosine"})],
    }

    n_steps_: int
    # The seed, the weight that each center stands for, and the rows since their last review.
    _history: tuple[int, NDArray[np.float64], int]

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        max_iter: int = 100,
        batch_size: int = 1024,
        verbose: int = 0,
        compute_labels: bool = True,
        random_state: Seed = None,
        tol: float = 0.0,
        max_no_improvement: int | None = 10,
        init_size: int | None = None,
        n_init: int | str = "auto",
        reassignment_ratio: float = 0.01,
        metric: str = "euclidean",
        n_threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.verbose = verbose
        self.compute_labels = compute_labels
        self.random_state = random_state
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.init_size = init_size
        self.n_init = n_init
        self.reassignment_ratio = reassignment_ratio
        self.metric = metric
        self.n_threads = n_threads
        self.device = device

    def partial_fit(self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Take one step with all rows of `X`. The first call takes the start from them too."""
        if not hasattr(self, "_history"):
            return self._fit_afresh(partial(self._fit, one_step=True), X, sample_weight)
        check_parameters(self)
        rows = self._new_rows(X)
        seed, met, since_review = self._history
        state = (
            as_centers(self.cluster_centers_),
            np.asarray(met, float),
            self.n_steps_,
            since_review,
        )
        self._step(rows, as_weights(sample_weight, rows.count), seed, True, state=state)
        return self

    def _fit(
        self,
        matrix: Any,
        rows: _core.Rows,
        weights: NDArray[np.float64] | None,
        one_step: bool = False,
    ) -> None:
        count, size = self._count_starts(), self._sample_size(rows.count)
        starts = []
        if callable(self.init):
            generator = as_generator(self.random_state)
            for _ in range(count):
                whole = size == rows.count
                sample = matrix if whole else matrix[generator.choice(rows.count, size, False)]
                starts.append(self._start(sample, generator))
        elif not isinstance(self.init, str):
            starts.append(self._start(matrix, None))
        self._step(rows, weights, as_seed(self.random_state), one_step, count, size, starts)

    def _sample_size(self, rows: int) -> int:
        size = self.init_size or 3 * min(self.batch_size, rows)
        if size < self.n_clusters:
            if self.init_size is not None:
                warn(
                    f"init_size={size} should be larger than n_clusters={self.n_clusters}, "
                    "so three rows are taken for each cluster.",
                    RuntimeWarning,
                )
            size = 3 * self.n_clusters
        return int(min(size, rows))

    def _step(
        self,
        rows: _core.Rows,
        weights: NDArray[np.float64] | None,
        seed: int,
        one_step: bool,
        restarts: int = 1,
        init_size: int = 0,
        starts: list[Floats] | None = None,
        state: _core.BatchState | None = None,
    ) -> None:
        patience = self.max_no_improvement
        state, labels, error, iterations, ending, unfilled = _core.fit_batches(
            rows,
            weights,
            partial=one_step,
            state=state,
            k=int(self.n_clusters),
            metric=self.metric,
            init=self._named_init(),
            starts=starts or [],
            restarts=restarts,
            init_size=init_size,
            batch_size=int(self.batch_size),
            max_iter=int(self.max_iter),
            tol=float(self.tol),
            max_no_improvement=None if patience is None else int(patience),
            reassignment_ratio=float(self.reassignment_ratio),
            compute_labels=bool(self.compute_labels),
            seed=seed,
            run=self._run(),
            on_step=_print_step if self.verbose else None,
        )
        centers, met, steps, since_review = state
        if self.verbose:
            print(f"Step {steps}, inertia {error}. {'' if one_step else _ENDINGS[ending]}".rstrip())
        if unfilled:
            self._warn_of_duplicates(self.n_clusters - unfilled)
        self.cluster_centers_, self.inertia_, self.n_steps_ = centers, error, steps
        self._history = seed, met, since_review
        if not one_step:
            self.n_iter_ = iterations
        if self.compute_labels:
            self.labels_ = labels
        else:
            self.__dict__.pop("labels_", None)
