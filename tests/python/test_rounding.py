"""Inputs on which rounding has broken k-means libraries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from answers import check, cost, fit, means, planted
from kentron import KMeans


def test_float32_map_coordinates():
    """Street blocks in two distant cities are told apart in float32 degrees."""
    blocks = [
        [lat + 0.002 * i, lon] for lat, lon in [(48.85, 2.35), (-33.87, 151.2)] for i in range(3)
    ]
    rows, groups, start = planted(1, blocks, 2e-4, dtype=np.float32)
    model = fit(rows, start)
    assert_array_equal(model.labels_, groups)
    check(model, rows)


def test_float64_timestamps():
    """Bursts one second apart in epoch seconds get the right labels from fit and from predict."""
    rows, groups, start = planted(2, 1.7e9 + np.arange(5.0)[:, None], 0.1)
    model = fit(rows, start)
    assert_array_equal(model.labels_, groups)
    assert_array_equal(model.predict(rows), groups)
    check(model, rows)


def test_labels_equal_predict_on_offset_float32():
    """On overlapping float32 data, labels_ and predict are both nearest to the reported centers."""
    rows = (np.random.default_rng(3).normal(size=(3000, 5)) + 1000).astype(np.float32)
    model = KMeans(n_clusters=12, n_init=1, random_state=0).fit(rows)
    assert_array_equal(model.predict(rows), model.labels_)
    check(model, rows, converged=False)


def test_one_fill_value_does_not_blur_the_rest():
    """A single 1e20 placeholder gets its own cluster and leaves the other centers accurate."""
    rows, groups, start = planted(4, [[0, 0], [3, 0], [0, 3]], 0.5)
    fill = [[1e20, 1e20]]
    model = fit(np.vstack([rows, fill]), np.vstack([start, fill]))
    assert_array_equal(model.labels_, [*groups, 3])
    assert_allclose(model.cluster_centers_[:3], means(rows, groups, 3), rtol=0, atol=1e-12)


def test_inertia_of_tight_float32_clusters():
    """Inertia and score keep their digits when clusters are tiny next to their separation."""
    rows, _, start = planted(5, [[-50, 20], [70, -30]], 1e-3, dtype=np.float32)
    model = fit(rows, start)
    check(model, rows)
    assert_allclose(
        -model.score(rows), cost(rows, model.cluster_centers_, model.labels_), rtol=1e-5
    )


def test_transform_far_from_the_origin():
    """transform gives true distances far from the origin, and exactly zero at a center."""
    rows, _, start = planted(6, 5e6 + np.array([[0, 0, 0], [2, 0, 1], [0, 3, 0]]), 0.2)
    model = fit(rows, start)
    centers = model.cluster_centers_
    assert_allclose(
        model.transform(rows), np.linalg.norm(rows[:, None] - centers, axis=2), rtol=1e-9
    )
    assert_array_equal(np.diag(model.transform(centers)), 0)


def test_long_float32_sums():
    """Centers and inertia of two million float32 rows come from all rows and do not drift."""
    rows, groups, _ = planted(7, [[0.1], [100.1]], 0.05, each=1_000_000, dtype=np.float32)
    model = KMeans(n_clusters=2, n_init=1, tol=0.0, random_state=0).fit(rows)
    assert_array_equal(model.labels_ == model.labels_[0], groups == groups[0])
    check(model, rows)


@pytest.mark.parametrize("unit", [1e300, 1e-300], ids=["huge", "tiny"])
def test_values_whose_squares_leave_float64(unit):
    """Such values are refused with advice to rescale, and never mislabelled."""
    rows, _, start = planted(8, unit * np.array([[-3, 1], [1, 1], [2, -4]]), unit / 10)
    with pytest.raises(ValueError, match="rescale"):
        fit(rows, start)
