"""Answers that owe nothing to kentron, and inputs whose groups are known."""

import hashlib
import math
from fractions import Fraction

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from kentron import KMeans


def nearest(rows, centers):
    """Index of the truly nearest center, lowest first; close calls are settled in fractions."""
    rows, centers = np.asarray(rows, np.float64), np.asarray(centers, np.float64)
    assert np.isfinite(centers).all(), "a center is not finite"
    with np.errstate(over="ignore", under="ignore"):
        squared = np.stack([((rows - center) ** 2).sum(axis=1) for center in centers], axis=1)
        close = squared <= squared.min(axis=1, keepdims=True) * (1 + 1e-9) + 1e-290
    labels = squared.argmin(axis=1)
    for i in np.flatnonzero(close.sum(axis=1) > 1):
        exact = {
            j: sum(
                (Fraction(a) - Fraction(b)) ** 2 for a, b in zip(rows[i], centers[j], strict=True)
            )
            for j in np.flatnonzero(close[i])
        }
        labels[i] = min(exact, key=exact.get)
    return labels


def means(rows, labels, k, weights=None):
    """Weighted mean of each cluster, good to a few float64 roundings."""
    rows = np.asarray(rows, np.float64)
    weights = np.ones(len(rows)) if weights is None else np.asarray(weights, np.float64)
    result = []
    for j in range(k):
        share = weights[labels == j] / math.fsum(weights[labels == j])
        result.append([math.fsum(column * share) for column in rows[labels == j].T])
    return np.array(result)


def cost(rows, centers, labels, weights=None):
    """Weighted sum of squared distances, from float64 differences."""
    with np.errstate(over="ignore", under="ignore"):
        gaps = np.asarray(rows, np.float64) - np.asarray(centers, np.float64)[labels]
        return float(((gaps**2).sum(axis=1) * (1.0 if weights is None else weights)).sum())


def check(model, rows, weights=None, converged=True):
    """Labels are nearest, no cluster is empty, inertia is right and, at rest, centers are means."""
    centers, labels, k = model.cluster_centers_, model.labels_, model.n_clusters
    single = centers.dtype == np.float32
    assert centers.shape == (k, rows.shape[1])
    if rows.dtype in (np.float32, np.float64):
        assert centers.dtype == rows.dtype
    assert_array_equal(labels, nearest(rows, centers), "labels are not the nearest centers")
    assert (np.bincount(labels, weights, minlength=k) > 0).all(), "a cluster is empty"
    if converged:
        counted = rows if weights is None else rows[weights > 0]
        slack = (5e-7 if single else 1e-13) * np.abs(counted.astype(np.float64)).max(axis=0)
        error = np.abs(centers - means(rows, labels, k, weights))
        assert (error <= slack).all(), f"centers are {error.max():.3g} from the cluster means"
    right = cost(rows, centers, labels, weights)
    assert_allclose(model.inertia_, right, rtol=1e-5 if single else 1e-9, err_msg="inertia")


def assert_same_groups(labels, groups):
    """The two labellings are equal up to renaming."""
    assert len(set(zip(labels, groups, strict=True))) == len(set(labels)) == len(set(groups)), (
        "wrong groups"
    )


def planted(seed, centers, spread, each=40, dtype=np.float64):
    """Shuffled rows within `spread` of each center, their groups, and one row of each group."""
    rng = np.random.default_rng(seed)
    centers = np.asarray(centers, np.float64)
    groups = rng.permutation(np.repeat(np.arange(len(centers)), each))
    noise = spread * rng.uniform(-1, 1, (len(groups), centers.shape[1]))
    rows = (centers[groups] + noise).astype(dtype)
    return rows, groups, rows[np.unique(groups, return_index=True)[1]]


def fit(rows, start, weights=None, **options):
    """One run from the given centers, until no label changes unless `options` say otherwise."""
    options = {"n_init": 1, "tol": 0.0, **options}
    return KMeans(n_clusters=len(start), init=start, **options).fit(rows, sample_weight=weights)


def digest(model):
    """A fingerprint of every bit of the fitted result."""
    parts = model.cluster_centers_, model.labels_, float(model.inertia_), int(model.n_iter_)
    return hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in parts)).hexdigest()
