"""scikit-learn's two functions."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils._param_validation import validate_parameter_constraints

from kentron import _core
from kentron._base import Init
from kentron._convert import Data, Floats, as_matrix, as_rows, as_weights, on_host
from kentron._kmeans import KMeans
from kentron._parameters import COUNT, Seed, as_seed, check_room


def k_means(
    X: Data,
    n_clusters: int,
    *,
    sample_weight: ArrayLike | None = None,
    init: Init = "k-means++",
    n_init: int | str = "auto",
    max_iter: int = 300,
    verbose: int = False,
    tol: float = 1e-4,
    random_state: Seed = None,
    copy_x: bool = True,
    algorithm: str = "lloyd",
    return_n_iter: bool = False,
    metric: str = "euclidean",
    effort: str = "auto",
    n_threads: int | None = None,
    device: str = "cpu",
) -> tuple[Any, ...]:
    """Fit a `KMeans`, and return its centers, labels, inertia and, if asked for, iterations."""
    model = KMeans(
        n_clusters,
        init=init,
        n_init=n_init,
        max_iter=max_iter,
        tol=tol,
        verbose=verbose,
        random_state=random_state,
        copy_x=copy_x,
        algorithm=algorithm,
        metric=metric,
        effort=effort,
        n_threads=n_threads,
        device=device,
    ).fit(X, sample_weight=sample_weight)
    result = model.cluster_centers_, model.labels_, model.inertia_
    return (*result, model.n_iter_) if return_n_iter else result


def kmeans_plusplus(
    X: Data,
    n_clusters: int,
    *,
    sample_weight: ArrayLike | None = None,
    x_squared_norms: ArrayLike | None = None,
    random_state: Seed = None,
    n_local_trials: int | None = None,
    metric: str = "euclidean",
    n_threads: int | None = None,
) -> tuple[Floats, NDArray[np.int64]]:
    """The rows that a plain `KMeans` with this `random_state` starts from, and their indices.

    Each is the best of `n_local_trials` rows drawn by weighted squared distance; None means
    2 + ln(n_clusters). `x_squared_norms` is not needed, and only its length is checked.
    """
    given = {
        "n_clusters": n_clusters,
        "random_state": random_state,
        "n_local_trials": n_local_trials,
        "metric": metric,
        "n_threads": n_threads,
    }
    constraints = {**KMeans._parameter_constraints, "n_local_trials": [COUNT, None]}
    validate_parameter_constraints(constraints, given, "kmeans_plusplus")
    rows = as_rows(as_matrix(on_host(X)))
    check_room(rows.count, n_clusters)
    if x_squared_norms is not None and np.shape(x_squared_norms)[:1] != (rows.count,):
        raise ValueError(
            f"The length of x_squared_norms {np.shape(x_squared_norms)} should be equal to "
            f"the length of n_samples, {rows.count}."
        )
    return _core.plus_plus(
        rows,
        as_weights(sample_weight, rows.count),
        k=int(n_clusters),
        metric=metric,
        trials=int(n_local_trials or 0),
        seed=as_seed(random_state),
        run=(int(n_threads or 0), "cpu", 0),
    )
