"""Wrong parameters, wrong data and interrupts: the right exception, and the model as it was."""

import os
import pickle
import signal
import threading
import time

import numpy as np
import pandas
import polars
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils._param_validation import InvalidParameterError

from kentron import KMeans, MiniBatchKMeans, kmeans_plusplus

ROWS = np.random.default_rng(0).normal(size=(200, 3))
HOLED = np.where(np.arange(600).reshape(200, 3) == 53, np.nan, ROWS)


def fitted_state(model):
    parameters = model.get_params()
    return pickle.dumps({name: v for name, v in vars(model).items() if name not in parameters})


@pytest.fixture(params=[KMeans, MiniBatchKMeans])
def model(request):
    """It must come out of the test as it went in."""
    fitted = request.param(3, random_state=0).fit(ROWS)
    before = fitted_state(fitted)
    yield fitted
    assert fitted_state(fitted) == before


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_clusters", 0),
        ("n_clusters", 3.0),
        ("n_clusters", 2**70),
        ("init", None),
        ("init", "best"),
        ("n_init", "many"),
        ("tol", None),
        ("tol", np.nan),
        ("random_state", -1),
        ("metric", "l7"),
        ("n_threads", -2),
        ("device", 0),
    ],
)
def test_wrong_parameters(model, name, value):
    with pytest.raises(
        InvalidParameterError, match=f"'{name}' parameter of {type(model).__name__}"
    ):
        model.set_params(**{name: value}).fit(ROWS)


def test_wrong_parameters_of_plus_plus():
    with pytest.raises(InvalidParameterError, match="n_local_trials"):
        kmeans_plusplus(ROWS, 3, n_local_trials=0)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (HOLED, "NaN at row index 17, column index 2; kentron.TableKMeans"),
        (HOLED[17:20], "NaN at row index 0, column index 2; kentron.TableKMeans"),
        (sparse.csr_array(HOLED), "NaN at row index 17, column index 2; kentron.TableKMeans"),
        (pandas.DataFrame(HOLED).astype("Float64"), "TableKMeans"),
        (np.ma.masked_invalid(HOLED), "masked.*TableKMeans"),
        ([[1, None, 3]] * 5, "TableKMeans"),
        ([[1, "red", 3]] * 5, "TableKMeans"),
        (pandas.DataFrame([[1, "red", 3]] * 5), "TableKMeans"),
        (pandas.DataFrame([[1, "red", 3]] * 5).astype("category"), "TableKMeans"),
        (ROWS[:0], "0 sample"),
        (sparse.csr_array(ROWS[:0]), "0 sample"),
        (ROWS[0], "2D array"),
        (ROWS * 1j, "Complex"),
        (sparse.csr_array(ROWS * 1j), "Complex"),
        (ROWS * 1e200, "rescale"),
    ],
)
def test_wrong_data(model, data, words):
    for method in ("fit", "partial_fit", "predict", "transform", "score"):
        if not hasattr(model, method):
            continue
        with pytest.raises(ValueError, match=words):
            getattr(model, method)(data)


def test_a_named_frame_that_is_refused_leaves_no_names(model):
    with pytest.raises(ValueError, match="TableKMeans"):
        model.fit(polars.DataFrame({"a": [1.0, None, 3.0], "b": [1, 2, 3]}))
    with pytest.raises(TypeError, match="string names"):
        model.fit(pandas.DataFrame(ROWS, columns=["a", 1, 2]))


def test_a_bad_value_deep_in_a_large_transform():
    rows = np.ones((70_001, 16))
    model = KMeans(1).fit(rows[:1])
    for value, words in [(np.nan, "NaN at row index 70000"), (1e150, "rescale")]:
        rows[-1, 3] = value
        with pytest.raises(ValueError, match=words):
            model.transform(rows)


def test_no_fit_or_another_width(model):
    for method in ("predict", "transform", "score"):
        with pytest.raises(NotFittedError):
            getattr(type(model)(), method)(ROWS)
        with pytest.raises(ValueError, match="X has 2 features"):
            getattr(model, method)(ROWS[:, :2])


def test_a_build_without_cuda_says_so(model):
    with pytest.raises(RuntimeError, match="KENTRON_CUDA"):
        model.set_params(device="cuda").fit(ROWS)


@pytest.mark.parametrize("kind", [KMeans, MiniBatchKMeans])
def test_too_few_distinct_rows_warn_at_the_callers_line(kind):
    with pytest.warns(ConvergenceWarning, match=r"distinct clusters \(2\)") as caught:
        kind(3).fit_predict([[0.0], [1.0], [1.0]])
    assert caught[0].filename == __file__


def test_other_threads_run_during_a_fit_and_ctrl_c_ends_it(model):
    endless = {"max_iter": 10**9, "max_no_improvement": None}
    model.set_params(**({"n_init": 10**9} if isinstance(model, KMeans) else endless))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        model.fit(ROWS)
    signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - began < 30
