import os
import subprocess
import sys

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

from answers import digest
from kentron import KMeans, k_means, kmeans_plusplus


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(2000, 7))


@pytest.mark.parametrize("options", [{"tol": 0}, {"tol": 1e-2}, {"max_iter": 3}])
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_scikit_learn_from_the_same_start(rows, options, weighted):
    weights = np.arange(len(rows)) % 3 + 1.0 if weighted else None
    ours, theirs = (
        kind(9, init=rows[:9], n_init=1, **options).fit(rows, sample_weight=weights)
        for kind in (KMeans, sklearn.cluster.KMeans)
    )
    assert ours.n_iter_ == theirs.n_iter_
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-12)
    assert_allclose(ours.inertia_, theirs.inertia_)
    assert_array_equal(ours.predict(rows[::-1] + 0.1), theirs.predict(rows[::-1] + 0.1))
    assert_allclose(ours.score(rows), theirs.score(rows))


def test_float32_far_from_the_origin(rows):
    rows = (rows + 1000).astype(np.float32)
    model = KMeans(12, random_state=0).fit(rows)
    assert model.cluster_centers_.dtype == np.float32
    gaps = rows.astype(np.float64)[:, None] - model.cluster_centers_
    assert_array_equal(model.labels_, (gaps**2).sum(axis=2).argmin(axis=1))


def test_cosine_takes_the_smallest_angle(rows):
    model = KMeans(5, metric="cosine", random_state=0).fit(rows)
    cosines = rows @ model.cluster_centers_.T / np.linalg.norm(rows, axis=1, keepdims=True)
    assert_array_equal(model.labels_, cosines.argmax(axis=1))
    assert_allclose(model.inertia_, (1 - cosines.max(axis=1)).sum())


def test_a_seed_gives_what_the_command_gives(rows, tmp_path):
    np.save(tmp_path / "rows.npy", rows)
    command = ["kentron", "fit", "rows.npy", "-k", "6", "--seed", "5", "--centers", "centers.npy"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    model = KMeans(6, random_state=5).fit(rows)
    largest_first = np.argsort(-np.bincount(model.labels_), kind="stable")
    assert_array_equal(np.load(tmp_path / "centers.npy"), model.cluster_centers_[largest_first])


def test_an_unknown_instruction_set_is_refused():
    code = "from kentron import KMeans; KMeans(1).fit([[0.0]])"
    env = {**os.environ, "KENTRON_SIMD": "MMX"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "KENTRON_SIMD is 'MMX', but this machine runs" in done.stderr


def test_manhattan_centers_are_medians(rows):
    model = KMeans(4, metric="manhattan", tol=0, random_state=0).fit(rows)
    medians = [np.median(rows[model.labels_ == j], axis=0) for j in range(4)]
    assert_allclose(model.cluster_centers_, medians)
    assert_allclose(model.inertia_, cdist(rows, medians, "cityblock").min(axis=1).sum())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("metric", "form"),
    [
        ("euclidean", np.asarray),
        ("euclidean", sparse.csr_array),
        ("cosine", np.asarray),
        ("cosine", sparse.csr_array),
        ("manhattan", np.asarray),
    ],
)
def test_transform_gives_the_metrics_distances(rows, metric, form, dtype):
    rows = rows.astype(dtype)
    model = KMeans(37, metric=metric, max_iter=3, random_state=0)
    distances = model.fit_transform(form(rows))
    expected = cdist(rows, model.cluster_centers_, metric.replace("manhattan", "cityblock"))
    assert distances.dtype == dtype
    assert_allclose(distances, expected, rtol=0, atol=50 * np.finfo(dtype).eps * expected.max())
    assert_array_equal(distances.argmin(axis=1), model.labels_)
    assert_array_equal(model.transform(form(rows[5:6])), distances[5:6])


def test_a_callable_start_is_called_for_each_run_and_the_best_is_kept(rows):
    starts = []

    def init(data, k, random_state):
        starts.append(data[random_state.choice(len(data), k, replace=False)])
        return starts[-1]

    model = KMeans(6, init=init, random_state=0).fit(rows)
    errors = [KMeans(6, init=start).fit(rows).inertia_ for start in starts]
    assert len(set(errors)) == len(starts) == 10
    assert model.inertia_ == min(errors)


@pytest.mark.parametrize(("init", "runs"), [("k-means++", 1), ("random", 10)])
def test_verbose_prints_each_run_and_iteration(rows, capsys, init, runs):
    model = KMeans(4, init=init, effort="plain", verbose=1).fit(rows)
    printed = capsys.readouterr().out
    assert printed.count("Initialization complete") == runs
    assert f"Iteration {model.n_iter_}: " in printed
    assert f"Iteration {model.n_iter_}, inertia {model.inertia_}" in printed


def test_the_function_gives_what_the_estimator_gives(rows):
    options = {"n_clusters": 5, "random_state": 2, "metric": "cosine", "max_iter": 4}
    model = KMeans(**options).fit(rows)
    centers, labels, *rest = k_means(rows, return_n_iter=True, **options)
    assert_array_equal(centers, model.cluster_centers_)
    assert_array_equal(labels, model.labels_)
    assert rest == [model.inertia_, model.n_iter_]


def test_plus_plus_gives_the_rows_that_a_plain_fit_starts_from(rows):
    weights = np.arange(len(rows)) % 2
    centers, indices = kmeans_plusplus(rows, 9, sample_weight=weights, random_state=4)
    assert_array_equal(centers, rows[indices])
    assert weights[indices].all()
    seeded, given = KMeans(9, effort="plain", random_state=4), KMeans(9, init=centers)
    assert digest(seeded.fit(rows, None, weights)) == digest(given.fit(rows, None, weights))


def test_more_trials_give_a_better_start(rows):
    def error(trials):
        centers, _ = kmeans_plusplus(rows, 30, random_state=0, n_local_trials=trials)
        return cdist(rows, centers, "sqeuclidean").min(axis=1).sum()

    assert error(50) < error(None) < error(1)
