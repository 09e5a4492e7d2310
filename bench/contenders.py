"""Each library's way to do each task. One that is not installed raises ImportError."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import count
from typing import Any

import numpy as np

from workloads import Array

ITERATIONS = 25
# From rows and starting centers, a job: it does the timed work, and returns the centers.
Job = Callable[[], Array]
Contender = Callable[[str, Array, Array], Job | None]


def estimator(module: str, task: str, rows: Array, start: Array, **options: Any) -> Job | None:
    kmeans = partial(import_module(module).KMeans, len(start), n_init=1, **options)
    if task == "predict":
        model = kmeans(init=start, max_iter=2).fit(rows)
        return lambda: (model.predict(rows), model.cluster_centers_)[1]
    if task == "default":
        seeds = count()
        return lambda: kmeans(random_state=next(seeds)).fit(rows).cluster_centers_
    settings: dict[str, Any] = {
        "fit": {"init": start, "max_iter": ITERATIONS, "tol": 0},
        "seed": {"max_iter": 1, "tol": 0, "random_state": 0},
    }[task]
    if module == "kentron":
        settings["effort"] = "plain"
    return lambda: kmeans(**settings).fit(rows).cluster_centers_


def faiss(task: str, rows: Array, start: Array) -> Job | None:
    kmeans = import_module("faiss").Kmeans

    def fit() -> Array:
        limits = {"min_points_per_centroid": 1, "max_points_per_centroid": len(rows)}
        model = kmeans(rows.shape[1], len(start), niter=ITERATIONS, **limits)
        model.train(rows.astype(np.float32, copy=False), init_centroids=start.astype(np.float32))
        return model.centroids

    return fit if task == "fit" else None


def superkmeans(task: str, rows: Array, start: Array) -> Job | None:
    """It draws its own start, and prunes approximately."""
    kmeans = import_module("superkmeans").SuperKMeans

    def fit() -> Array:
        model = kmeans(
            len(start),
            rows.shape[1],
            hierarchical=False,
            iters=ITERATIONS,
            sampling_fraction=1.0,
            max_points_per_cluster=len(rows),
            early_termination=False,
        )
        return model.train(rows.astype(np.float32, copy=False))

    return fit if task == "fit" else None


CONTENDERS: dict[str, Contender] = {
    "kentron": partial(estimator, "kentron"),
    "sklearn": partial(estimator, "sklearn.cluster", algorithm="lloyd"),
    "elkan": partial(estimator, "sklearn.cluster", algorithm="elkan"),
    "sklearnex": partial(estimator, "sklearnex.cluster"),
    "faiss": faiss,
    "superkmeans": superkmeans,
}
