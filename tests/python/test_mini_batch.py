import pickle

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics import homogeneity_score

from answers import assert_same_groups, check, planted
from kentron import MiniBatchKMeans

ROWS = np.random.default_rng(0).normal(size=(3000, 6))
WEIGHTS = np.arange(len(ROWS)) % 4 / 2


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_steps_from_the_same_start_are_scikit_learns(form):
    ours, theirs = (
        kind(7, init=ROWS[:7].copy(), reassignment_ratio=0)
        for kind in (MiniBatchKMeans, sklearn.cluster.MiniBatchKMeans)
    )
    for batch in np.split(np.arange(len(ROWS)), [1000, 1001, 1010, 2000]):
        for model in (ours, theirs):
            model.partial_fit(form(ROWS[batch]), sample_weight=WEIGHTS[batch] + 1)
        assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, rtol=0, atol=1e-12)
        assert_array_equal(ours.labels_, theirs.labels_)
        assert_allclose(ours.inertia_, theirs.inertia_)
        assert ours.n_steps_ == theirs.n_steps_


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_labels_and_inertia_belong_to_the_centers(dtype):
    rows = (ROWS + 1000).astype(dtype)
    model = MiniBatchKMeans(20, random_state=0).fit(rows, sample_weight=WEIGHTS)
    check(model, rows, WEIGHTS, converged=False)


def test_the_error_is_no_worse_than_scikit_learns():
    rows = planted(1, ROWS[:40], 1, each=200)[0]
    ours, theirs = (
        np.mean([kind(25, random_state=seed).fit(rows).inertia_ for seed in range(5)])
        for kind in (MiniBatchKMeans, sklearn.cluster.MiniBatchKMeans)
    )
    assert ours <= theirs


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_topics_are_found_although_no_text_is_near_another(metric):
    rng = np.random.default_rng(2)
    topics = rng.integers(8, size=4000)
    words = 500 * topics[:, None] + rng.integers(500, size=(4000, 20))
    texts = sparse.csr_array((np.ones(words.size), words.ravel(), 20 * np.arange(4001)))
    model = MiniBatchKMeans(24, metric=metric, random_state=0).fit(texts)
    assert homogeneity_score(topics, model.labels_) > 0.9


def test_rows_without_weight_draw_no_center():
    rows, groups, _ = planted(3, [[0, 0], [9, 0], [500, 500]], 1, each=500)
    for method in ("fit", "partial_fit"):
        model = getattr(MiniBatchKMeans(2, random_state=0), method)(rows, None, groups < 2)
        assert_same_groups(model.labels_[groups < 2], groups[groups < 2])
        assert model.cluster_centers_.max() < 10


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_pickled_model_goes_on_as_the_original_does(method):
    model = getattr(MiniBatchKMeans(30, reassignment_ratio=0.5), method)(ROWS[:500])
    copy, steps = pickle.loads(pickle.dumps(model)), model.n_steps_
    for batch in np.split(ROWS, 20):
        assert_array_equal(
            copy.partial_fit(batch).cluster_centers_, model.partial_fit(batch).cluster_centers_
        )
    assert copy.n_steps_ == steps + 20


def test_without_labels_the_centers_are_the_same_and_inertia_is_estimated():
    model = MiniBatchKMeans(5, random_state=0).fit(ROWS, sample_weight=WEIGHTS)
    centers, labels, inertia = model.cluster_centers_, model.labels_, model.inertia_
    model.set_params(compute_labels=False)
    assert_array_equal(model.fit_predict(ROWS, sample_weight=WEIGHTS), labels)
    assert_array_equal(model.cluster_centers_, centers)
    assert not hasattr(model, "labels_")
    assert_allclose(model.inertia_, inertia, rtol=0.05)


@pytest.mark.parametrize(
    ("options", "size"),
    [({"batch_size": 5}, 15), ({"batch_size": 1}, 30), ({"init_size": 10**6}, len(ROWS))],
)
def test_a_callable_start_sees_a_sample_and_the_best_is_kept(options, size):
    sizes = []

    def init(sample, k, random_state):
        sizes.append(len(sample))
        return sample[:k] + (0 if len(sizes) == 2 else 100)

    model = MiniBatchKMeans(10, init=init, reassignment_ratio=0, **options).partial_fit(ROWS)
    assert sizes == [size] * 3
    assert np.abs(model.cluster_centers_).max() < 10


def test_verbose_prints_each_step(capsys):
    model = MiniBatchKMeans(4, verbose=1).fit(ROWS)
    assert len(capsys.readouterr().out.splitlines()) == model.n_steps_ + 1
