"""Fits of matrices, beside scikit-learn's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import sklearn.cluster
from scipy.spatial.distance import cdist
from sklearn.metrics import calinski_harabasz_score, pairwise_distances_argmin_min
from sklearn.preprocessing import normalize

import kentron
from harness import Feature, Inputs, Race, Runs, calls, driver, fit_command, inertia, shape_of
from workloads import Array

# Makes rows, and the number of clusters to find in them.
Data = Callable[[Inputs], tuple[Array, int]]
BATCH_ROWS = 1024


def groups(inputs: Inputs, n: int, d: int, k: int, dtype: type = np.float64) -> tuple[Array, int]:
    return inputs.source.mixture(n, d, k * 3 // 2, dtype), k


def short_rows(inputs: Inputs) -> tuple[Array, int]:
    return groups(inputs, inputs.about(5000, 500_000), 2 + inputs.large, inputs.about(15, 30))


def usual_rows(inputs: Inputs) -> tuple[Array, int]:
    return groups(inputs, inputs.about(1000, 200_000), inputs.about(10, 20), inputs.about(8, 16))


def long_rows(inputs: Inputs) -> tuple[Array, int]:
    n, d, k = inputs.about(300, 20_000), inputs.about(100, 300), inputs.about(20, 64)
    return groups(inputs, n, d, k, np.float32)


def texts(inputs: Inputs, most_k: int = 20) -> tuple[Array, int]:
    k = inputs.about(most_k // 3, most_k)
    n, terms = inputs.about(1000, 20_000), inputs.about(5000, 30_000)
    return inputs.source.texts(n, terms, k * 3 // 2), k


def beside_sklearn(rows: Array, k: int | str, theirs: Runs, ours: dict[str, Runs]) -> Race:
    return Race(shape_of(rows, k), "scikit-learn", theirs, ours, imports="sklearn.cluster")


def fitting(estimator: Any, rows: Array, k: int, **options: Any) -> Runs:
    return calls(lambda seed: estimator(k, random_state=seed, **options).fit(rows), inertia)


def each_interface(inputs: Inputs, rows: Array, k: int, **options: Any) -> dict[str, Runs]:
    files = inputs.matrix(rows)
    in_python = {name.replace("restarts", "n_init"): value for name, value in options.items()}
    ours = {
        "C++": driver("fit", k=k, **files, **options),
        "Python": fitting(kentron.KMeans, rows, k, **in_python),
    }
    if not scipy.sparse.issparse(rows):
        ours["command"] = fit_command(inputs.npy("rows", rows), k, **options)
    return ours


def default_fit(data: Data, inputs: Inputs, **options: Any) -> Race:
    rows, k = data(inputs)
    theirs = fitting(sklearn.cluster.KMeans, rows, k)
    return beside_sklearn(rows, k, theirs, each_interface(inputs, rows, k, **options))


def random_starts(inputs: Inputs) -> Race:
    """Both libraries make ten runs from random rows, unless told otherwise."""
    rows, k = groups(inputs, inputs.about(1000, 40_000), inputs.about(10, 20), inputs.about(8, 16))
    theirs = fitting(sklearn.cluster.KMeans, rows, k, init="random")
    return beside_sklearn(
        rows, k, theirs, each_interface(inputs, rows, k, init="random", restarts=10)
    )


def farthest_rows(rows: Array, k: int, random_state: np.random.RandomState) -> Array:
    chosen, nearest = [random_state.randint(len(rows))], np.full(len(rows), np.inf)
    while len(chosen) < k:
        nearest = np.minimum(nearest, cdist(rows[chosen[-1:]], rows, "sqeuclidean")[0])
        chosen.append(int(nearest.argmax()))
    return rows[chosen]


def farthest_start(inputs: Inputs) -> Race:
    rows, k = usual_rows(inputs)
    theirs = fitting(sklearn.cluster.KMeans, rows, k, init=farthest_rows, n_init=1)
    return beside_sklearn(rows, k, theirs, each_interface(inputs, rows, k, init="farthest"))


def given_start(inputs: Inputs) -> Race:
    rows, k = usual_rows(inputs)
    data, start = inputs.npy("rows", rows), inputs.npy("start", rows[:k])
    ours = {
        "C++": driver("fit", k=k, rows=data, init_file=start),
        "Python": fitting(kentron.KMeans, rows, k, init=rows[:k]),
        "command": fit_command(data, k, init=start),
    }
    return beside_sklearn(rows, k, fitting(sklearn.cluster.KMeans, rows, k, init=rows[:k]), ours)


def plus_plus(inputs: Inputs) -> Race:
    rows, k = groups(inputs, inputs.about(1000, 50_000), inputs.about(30), inputs.about(20, 100))

    def seeding(library: Any) -> Runs:
        return calls(
            lambda seed: library.kmeans_plusplus(rows, k, random_state=seed)[0],
            lambda start: np.square(pairwise_distances_argmin_min(rows, start)[1]).sum(),
        )

    ours = {"C++": driver("start", k=k, **inputs.matrix(rows)), "Python": seeding(kentron)}
    return beside_sklearn(rows, k, seeding(sklearn.cluster), ours)


def cosine(inputs: Inputs) -> Race:
    rows, k = long_rows(inputs)

    def error(model: Any) -> float:
        own_centers = normalize(model.cluster_centers_)[model.labels_]
        return float((1 - (normalize(rows) * own_centers).sum(axis=1)).sum())

    peer = partial(sklearn.cluster.KMeans, k)
    theirs = calls(lambda seed: peer(random_state=seed).fit(normalize(rows)), error)
    return beside_sklearn(rows, k, theirs, each_interface(inputs, rows, k, metric="cosine"))


def k_medians(rows: Array, k: int, seed: int) -> float:
    """The error of a fit with scikit-learn's start and its rule for ending."""
    centers = sklearn.cluster.kmeans_plusplus(rows, k, random_state=seed)[0]
    least_shift = 1e-4 * rows.var(axis=0).mean()
    for _ in range(300):
        distances = cdist(rows, centers, "cityblock")
        labels, before = distances.argmin(axis=1), centers.copy()
        for j in np.unique(labels):
            centers[j] = np.median(rows[labels == j], axis=0)
        if np.square(centers - before).sum() <= least_shift:
            break
    return float(distances.min(axis=1).sum())


def manhattan(inputs: Inputs) -> Race:
    rows, k = groups(inputs, inputs.about(1000, 50_000), inputs.about(10, 20), inputs.about(8, 16))
    theirs = calls(partial(k_medians, rows, k), float)
    ours = each_interface(inputs, rows, k, metric="manhattan")
    return Race(shape_of(rows, k), "SciPy and NumPy", theirs, ours, imports="sklearn.cluster")


def weighted(inputs: Inputs) -> Race:
    rows, k = usual_rows(inputs)
    weights = inputs.source.rng.lognormal(size=len(rows))

    def runs(estimator: Any) -> Runs:
        return calls(
            lambda seed: estimator(k, random_state=seed).fit(rows, sample_weight=weights), inertia
        )

    ours = {
        "C++": driver("fit", k=k, weights=inputs.npy("weights", weights), **inputs.matrix(rows)),
        "Python": runs(kentron.KMeans),
        "command": fit_command(inputs.npy("both", np.c_[weights, rows]), k, weights="column1"),
    }
    return beside_sklearn(rows, k, runs(sklearn.cluster.KMeans), ours)


def mini_batch(data: Data, inputs: Inputs) -> Race:
    rows, k = data(inputs)
    ours = {
        "C++": driver("mini_batch", k=k, **inputs.matrix(rows)),
        "Python": fitting(kentron.MiniBatchKMeans, rows, k),
    }
    return beside_sklearn(rows, k, fitting(sklearn.cluster.MiniBatchKMeans, rows, k), ours)


def partial_fits(data: Data, inputs: Inputs) -> Race:
    rows, k = data(inputs)
    size = BATCH_ROWS if inputs.large else BATCH_ROWS // 8
    batches = [rows[first : first + size] for first in range(0, rows.shape[0], size)]

    def stream(estimator: Any, seed: int) -> Any:
        model = estimator(k, random_state=seed)
        for batch in batches:
            model.partial_fit(batch)
        return model

    def runs(library: Any) -> Runs:
        return calls(partial(stream, library.MiniBatchKMeans), lambda model: -model.score(rows))

    in_cpp = driver("partial_fit", k=k, batch=size, **inputs.matrix(rows))
    return beside_sklearn(rows, k, runs(sklearn.cluster), {"C++": in_cpp, "Python": runs(kentron)})


def choosing_k(inputs: Inputs) -> Race:
    rows, most = groups(inputs, inputs.about(1000, 50_000), inputs.about(8), inputs.about(12))
    ks = range(2, most + 1)

    def best_score(seed: int) -> float:
        fits = (sklearn.cluster.KMeans(k, random_state=seed).fit(rows) for k in ks)
        return float(max(calinski_harabasz_score(rows, fit.labels_) for fit in fits))

    ours = {
        "C++": driver("choose_k", k=most, **inputs.matrix(rows)),
        "Python": calls(
            lambda seed: kentron.choose_k(rows, ks, random_state=seed),
            lambda choice: 1 / calinski_harabasz_score(rows, choice.model.labels_),
        ),
        "command": fit_command(inputs.npy("rows", rows), f"2..{most}"),
    }
    return beside_sklearn(rows, f"2..{most}", calls(best_score, lambda score: 1 / score), ours)


FEATURES: dict[str, Feature] = {
    "default fit": partial(default_fit, usual_rows),
    "default fit of short rows": partial(default_fit, short_rows),
    "default fit of long rows": partial(default_fit, long_rows),
    "plain fit": partial(default_fit, usual_rows, effort="plain"),
    "random starts": random_starts,
    "farthest start": farthest_start,
    "given start": given_start,
    "k-means++ alone": plus_plus,
    "cosine": cosine,
    "Manhattan": manhattan,
    "weights": weighted,
    "sparse fit": partial(default_fit, texts),
    "sparse fit of many clusters": partial(default_fit, partial(texts, most_k=100)),
    "mini-batch": partial(mini_batch, usual_rows),
    "mini-batch of long rows": partial(mini_batch, long_rows),
    "sparse mini-batch": partial(mini_batch, texts),
    "partial_fit": partial(partial_fits, usual_rows),
    "sparse partial_fit": partial(partial_fits, texts),
    "choosing k": choosing_k,
}
