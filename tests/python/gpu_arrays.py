"""Arrays that lie on a GPU. It needs one, so scripts/gpu runs it and scripts/test does not."""

import cupy
import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

from kentron import KMeans

ROWS = np.random.default_rng(0).normal(size=(20_000, 24)).astype(np.float32)
FORMS = {
    "numpy": lambda rows: rows,
    "cupy": cupy.asarray,
    "torch": lambda rows: torch.tensor(rows, device="cuda"),
    "torch with gradients": lambda rows: torch.tensor(rows, device="cuda", requires_grad=True),
    "torch by columns": lambda rows: torch.tensor(rows.T.copy(), device="cuda").t(),
    "cupy by columns": lambda rows: cupy.asfortranarray(cupy.asarray(rows)),
}


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("form", FORMS)
def test_the_gpu_gives_the_cpus_bits(form, metric):
    weights = np.arange(len(ROWS)) % 5.0
    options = {"n_clusters": 30, "random_state": 1, "metric": metric}
    expected = KMeans(**options).fit(ROWS, sample_weight=weights)
    rows = FORMS[form](ROWS)
    model = KMeans(**options, device="cuda").fit(rows, sample_weight=FORMS[form](weights))
    assert_array_equal(model.cluster_centers_, expected.cluster_centers_)
    assert_array_equal(model.labels_, expected.labels_)
    assert (model.inertia_, model.n_iter_) == (expected.inertia_, expected.n_iter_)
    assert_array_equal(model.predict(rows), expected.labels_)
    assert model.score(rows) == expected.score(ROWS)


def test_a_tensor_is_not_copied():
    rows = torch.tensor(ROWS, device="cuda")
    start = rows[:5]
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    KMeans(5, init=start, device="cuda").fit(rows)
    assert torch.cuda.max_memory_allocated() == before


def test_work_on_another_stream_is_waited_for():
    rows = torch.zeros((1000, 3), device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        rows += 7
    assert_array_equal(KMeans(1, device="cuda").fit(rows).cluster_centers_, [[7, 7, 7]])


def test_other_input_is_refused():
    rows = torch.tensor(ROWS, device="cuda")
    with pytest.raises(ValueError, match="float32 or float64"):
        KMeans(device="cuda").fit(rows.half())
    with pytest.raises(ValueError, match="2D"):
        KMeans(device="cuda").fit(rows[0])
    with pytest.raises(ValueError, match="GPU memory"):
        KMeans().fit(rows)
