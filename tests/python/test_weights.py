"""What the weights of rows mean."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from answers import check, fit, nearest, planted
from kentron import KMeans


def test_integer_weights_equal_repeated_rows():
    """From the same start, weight w acts as w copies in centers, inertia and score."""
    rng = np.random.default_rng(16)
    rows, counts = rng.normal(size=(300, 3)), rng.integers(1, 6, 300)
    weighted = fit(rows, rows[:5].copy(), counts, algorithm="lloyd")
    repeated = fit(np.repeat(rows, counts, axis=0), rows[:5].copy(), algorithm="lloyd")
    check(weighted, rows, counts)
    assert_array_equal(np.repeat(weighted.labels_, counts), repeated.labels_)
    assert_allclose(weighted.inertia_, repeated.inertia_, rtol=1e-9)
    assert_allclose(-weighted.score(rows, sample_weight=counts), repeated.inertia_, rtol=1e-9)


def test_zero_weight_rows_never_hold_a_center():
    """Rows of weight zero are labelled, but neither seed, refill nor move a center."""
    real = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]])
    ghosts = np.random.default_rng(17).uniform(50, 90, (60, 2))
    rows, weights = np.vstack([ghosts, real]), np.array([0.0] * 60 + [1.0, 2.0, 3.0])
    for init in ("k-means++", "random", np.vstack([real[:2], ghosts[:1]])):
        model = KMeans(n_clusters=3, init=init, n_init=1, tol=0.0, random_state=0)
        model.fit(rows, sample_weight=weights)
        assert sorted(model.labels_[60:]) == [0, 1, 2]
        assert_allclose(model.cluster_centers_[model.labels_[60:]], real, rtol=0, atol=1e-12)
        assert_array_equal(model.labels_, nearest(rows, model.cluster_centers_))


def test_zero_weight_outlier_does_not_end_the_fit_early():
    """A far row of weight zero does not loosen tol: the result is that of the other rows alone."""
    real = np.random.default_rng(31).normal(size=(400, 3))
    rows, weights = np.vstack([real, [[1e5, 0, 0]]]), np.append(np.ones(400), 0.0)
    alone = fit(real, real[:6].copy(), tol=1e-4, algorithm="lloyd")
    model = fit(rows, real[:6].copy(), weights, tol=1e-4, algorithm="lloyd")
    check(model, rows, weights, converged=False)
    assert_allclose(model.cluster_centers_, alone.cluster_centers_, rtol=0, atol=1e-9)


def test_meaningless_weights_are_refused():
    """Negative, NaN, infinite, all-zero or wrongly sized weights raise ValueError."""
    rows, _, start = planted(18, [[0.0], [5.0]], 1, each=3)
    for weights in [[1.0] * 5, [0.0] * 6] + [[1.0] * 5 + [bad] for bad in (np.nan, np.inf, -1.0)]:
        with pytest.raises(ValueError, match="weight"):
            fit(rows, start, np.array(weights))
