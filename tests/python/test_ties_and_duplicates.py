"""Ties, early stops, repeated rows and empty clusters."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

from answers import assert_same_groups, check, cost, fit, means, nearest
from kentron import KMeans


def test_tie_during_fit_goes_to_the_lowest_index():
    """A row that becomes equidistant moves to the lower index, whatever its earlier label."""
    rows = np.array([[0.0], [1.0], [3.0], [96.0]])
    for algorithm in ("lloyd", "elkan"):
        model = fit(rows, np.array([[-0.5], [1.5], [96.0]]), algorithm=algorithm)
        assert_array_equal(model.labels_, [0, 0, 1, 2], algorithm)
        assert_array_equal(model.cluster_centers_, [[0.5], [3.0], [96.0]], algorithm)


def test_early_stop_leaves_a_consistent_model():
    """After a stop by max_iter or tol, labels and inertia belong to the reported centers."""
    rows = np.random.default_rng(11).uniform(size=(1500, 3))
    for options in ({"max_iter": 1}, {"max_iter": 3}, {"tol": 0.1}):
        model = fit(rows, rows[:9].copy(), **options)
        check(model, rows, converged=False)
        assert 1 <= model.n_iter_ <= options.get("max_iter", 300)
        assert_allclose(-model.score(rows), model.inertia_, rtol=1e-9)


def test_both_algorithms_reach_the_textbook_result():
    """From one start, lloyd and elkan end where plain Lloyd iteration ends, at any data scale."""
    unit = np.random.default_rng(12).normal(size=(800, 4))
    labels, previous = nearest(unit, unit[:7]), None
    while not np.array_equal(labels, previous):
        labels, previous = nearest(unit, means(unit, labels, 7)), labels
    for rows in (unit, unit * 2.0**-40):
        for algorithm in ("lloyd", "elkan"):
            model = fit(rows, rows[:7].copy(), algorithm=algorithm, tol=1e-12)
            assert_array_equal(model.labels_, labels, algorithm)
            assert model.n_iter_ < 300
            check(model, rows)


def test_bad_start_still_gives_k_clusters():
    """Repeated and far-off starting centers end as k non-empty clusters, even at max_iter=1."""
    rows = np.repeat(np.random.default_rng(13).normal(size=(12, 2)), 5, axis=0)
    start = np.array([[0.0, 0.0]] * 3 + [[1e3, 1e3], [-1e3, 1e3], [1e3, -1e3]])
    check(fit(rows, start), rows)
    check(fit(rows, start, max_iter=1), rows, converged=False)


def test_exactly_k_distinct_rows():
    """With exactly k distinct rows, one of them dominant, each gets its own cluster."""
    groups = np.repeat(np.arange(8), [500, 40, 3, 3, 2, 1, 1, 1])
    rows = np.random.default_rng(14).normal(size=(8, 3))[groups]
    for init in ("k-means++", "random"):
        for seed in range(5):
            model = KMeans(n_clusters=8, init=init, n_init=1, tol=0.0, random_state=seed).fit(rows)
            assert_same_groups(model.labels_, groups)
            assert_allclose(model.cluster_centers_[model.labels_], rows, rtol=0, atol=1e-12)


def test_fewer_distinct_rows_than_k():
    """With too few distinct rows, fit warns, stops early and puts a center on every row."""
    for distinct in ([[0.1, 0.7], [0.3, 0.2], [0.9, 0.4]], [[0.0, 0.0]]):
        rows = np.tile(distinct, (30, 1))
        with pytest.warns(ConvergenceWarning):
            model = KMeans(n_clusters=5, n_init=1, tol=0.0, random_state=0).fit(rows)
        assert model.cluster_centers_.shape == (5, 2)
        assert model.n_iter_ < 50
        assert_allclose(model.cluster_centers_[model.labels_], rows, rtol=0, atol=1e-14)
        assert_array_equal(model.labels_, nearest(rows, model.cluster_centers_))


def test_smallest_shapes():
    """k = n, k = 1, one column and one row all give the obvious answer; k > n is refused."""
    rng = np.random.default_rng(15)
    for n, d, k in [(17, 3, 17), (17, 1, 17), (17, 3, 1), (1, 4, 1), (1, 1, 1), (2, 300, 2)]:
        rows = rng.normal(size=(n, d))
        model = KMeans(n_clusters=k, n_init=1, tol=0.0, random_state=0).fit(rows)
        assert sorted(set(model.labels_)) == list(range(k))
        centers = means(rows, model.labels_, k)
        assert_allclose(model.cluster_centers_, centers, rtol=0, atol=1e-13)
        assert_allclose(model.inertia_, cost(rows, centers, model.labels_), rtol=1e-9, atol=1e-24)
        with pytest.raises(ValueError, match="n_clusters"):
            KMeans(n_clusters=n + 1).fit(rows)
