import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from kentron import KMeans

ROOT = Path(__file__).resolve().parents[2]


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


def test_any_layout_gives_the_same_bits(rows):
    expected = KMeans(4, random_state=0).fit(rows).cluster_centers_
    unaligned = np.frombuffer(b"\0" + rows.tobytes(), offset=1).reshape(rows.shape)
    for form in (np.asfortranarray(rows), rows.astype(">f8"), rows.tolist(), unaligned):
        assert_array_equal(KMeans(4, random_state=0).fit(form).cluster_centers_, expected)


def test_a_seed_gives_what_the_command_gives(rows, tmp_path):
    np.save(tmp_path / "rows.npy", rows)
    command = ["kentron", "fit", "rows.npy", "-k", "6", "--seed", "5", "--centers", "centers.npy"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    model = KMeans(6, random_state=5).fit(rows)
    assert_array_equal(np.load(tmp_path / "centers.npy"), model.cluster_centers_)


def test_contiguous_rows_are_neither_copied_nor_written():
    rows = np.random.default_rng(1).normal(size=(20_000, 50))
    rows.flags.writeable = False
    tracemalloc.start()
    KMeans(3, max_iter=2).fit(rows).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 20


def test_other_threads_run_during_a_fit_and_ctrl_c_ends_it():
    rows = np.random.default_rng(2).random((50_000, 32))
    model = KMeans(300, init="random", n_init=100_000, tol=0)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        model.fit(rows)
    signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - began < 30
    assert not hasattr(model, "labels_")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n_clusters": 0}, "at least 1"),
        ({"n_clusters": 2.5}, "n_clusters must be an integer"),
        ({"n_clusters": 2001}, "only 2000 rows"),
        ({"init": None}, "init must be"),
        ({"init": "best"}, "init must be"),
        ({"init": np.zeros((3, 2))}, "centers have 2"),
        ({"n_init": "many"}, "n_init"),
        ({"tol": None}, "tol must be a number"),
        ({"random_state": -1}, "negative"),
        ({"algorithm": "full"}, "algorithm"),
        ({"metric": "l7"}, "metric must be"),
        ({"n_threads": -2}, "threads"),
    ],
)
def test_wrong_parameters_leave_the_model_as_it_was(rows, options, words):
    model = KMeans(3, random_state=0).fit(rows)
    before = model.cluster_centers_
    with pytest.raises(ValueError, match=words):
        model.set_params(**options).fit(rows)
    assert model.cluster_centers_ is before


def test_wrong_data(rows):
    with pytest.raises(NotFittedError):
        KMeans().predict(rows)
    model = KMeans(3).fit(rows)
    with pytest.raises(ValueError, match="6 features"):
        model.predict(rows[:, :6])
    with pytest.raises(ValueError, match="0 sample"):
        model.fit(rows[:0])
    with pytest.raises(ValueError, match="masked"):
        model.fit(np.ma.masked_greater(rows, 3))
    rows[17, 2] = np.nan
    with pytest.raises(ValueError, match="NaN at row index 17, column index 2"):
        model.predict(rows)


def test_a_build_without_cuda_says_so(rows):
    with pytest.raises(RuntimeError, match="KENTRON_CUDA"):
        KMeans(device="cuda").fit(rows)


def test_too_few_distinct_rows_warn():
    with pytest.warns(ConvergenceWarning, match="only 2 of the 3"):
        KMeans(3).fit([[0.0], [1.0], [1.0]])


def test_clone_and_pickle(rows):
    model = KMeans(4, random_state=3).fit(rows)
    assert_array_equal(clone(model).fit_predict(rows), model.labels_)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(rows), model.labels_)


def test_verbose_prints_each_iteration(rows, capsys):
    model = KMeans(4, verbose=1).fit(rows)
    assert len(capsys.readouterr().out.splitlines()) == model.n_iter_


def test_an_unknown_instruction_set_is_refused():
    code = "from kentron import KMeans; KMeans(1).fit([[0.0]])"
    env = {**os.environ, "KENTRON_SIMD": "MMX"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "KENTRON_SIMD is 'MMX', but this machine runs" in done.stderr


def test_the_readmes_example(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
    exec(code, {})
    assert capsys.readouterr().out == re.findall(r"# prints (.*\n)", code)[0]
