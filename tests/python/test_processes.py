"""Threads, forks, signals and memory. Each job runs in a fresh interpreter."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from answers import digest, fit, nearest, planted
from kentron import KMeans


def launch(job, *arguments, threads=2):
    """Start a function of this file in a fresh interpreter."""
    return subprocess.Popen(
        [sys.executable, __file__, job.__name__, *map(str, arguments)],
        env={**os.environ, "OMP_NUM_THREADS": str(threads)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process, timeout=60):
    """The output of a launched function, which must succeed in time."""
    try:
        output, errors = process.communicate(timeout=timeout)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
        pytest.fail(f"still running after {timeout} s")
    assert process.returncode == 0, f"exit status {process.returncode}: {errors[-1500:]}"
    return output


def in_fork(work, timeout=5):
    """Run `work` in a forked copy of this process, which must succeed in time."""
    pid = os.fork()
    if pid == 0:
        signal.alarm(timeout)
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert status != -signal.SIGALRM, "the forked process hung"
    assert status == 0, f"the forked process ended with status {status}"


def job_print_digests():
    rng = np.random.default_rng(27)
    for dtype, weights in [(np.float32, None), (np.float64, rng.uniform(0.1, 2, 20_000))]:
        rows = rng.normal(size=(20_000, 6)).astype(dtype)
        model = KMeans(n_clusters=10, n_init=2, max_iter=10, random_state=5)
        model.fit(rows, sample_weight=weights)
        print(digest(model), (model.labels_ == nearest(rows, model.cluster_centers_)).all())


def test_same_bits_for_any_thread_count():
    """One seed gives identical centers, labels, inertia and n_iter_ on 1, 2 and 7 threads."""
    outputs = [finish(launch(job_print_digests, threads=threads)) for threads in (1, 2, 7)]
    assert outputs[0] == outputs[1] == outputs[2], "results depend on the thread count"
    assert outputs[0].split()[1::2] == ["True", "True"], "labels are not the nearest centers"


def job_python_threads():
    cases = [planted(seed, 10 * np.eye(4 + seed), 1, each=1500) for seed in range(4)]
    common = fit(cases[0][0], cases[0][2])

    def work(case):
        rows, groups, start = case
        model = fit(rows, start)
        assert_array_equal(model.labels_, groups)
        assert_array_equal(common.predict(cases[0][0]), cases[0][1])
        return digest(model)

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, cases * 3))
    assert together == [work(case) for case in cases] * 3, "results differ under concurrency"


def test_concurrent_python_threads():
    """Fits, and predicts on one model, from four Python threads give the one-at-a-time bits."""
    finish(launch(job_python_threads))


def job_fork():
    rows, groups, start = planted(28, 10 * np.eye(8), 1, each=5000)

    def work():
        assert_array_equal(fit(rows, start).labels_, groups)

    work()
    in_fork(work)
    work()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fit_after_fork():
    """A process forked after a threaded fit can fit too, and so can its parent afterwards."""
    finish(launch(job_fork))


def job_interrupt(marker):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rows = np.random.default_rng(29).random((100_000, 32))
    model = KMeans(
        n_clusters=500, init="random", n_init=1000, max_iter=10_000, tol=0.0, random_state=0
    )
    Path(marker).touch()
    with pytest.raises(KeyboardInterrupt):
        model.fit(rows)
    rows, groups, start = planted(29, [[0, 0], [5, 5]], 1)
    model.set_params(n_clusters=2, init=start, n_init=1)
    assert_array_equal(model.fit(rows).labels_, groups)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_stops_a_long_fit(tmp_path):
    """SIGINT raises KeyboardInterrupt within seconds, and the estimator works afterwards."""
    marker, deadline = tmp_path / "started", time.monotonic() + 60
    process = launch(job_interrupt, marker)
    while not marker.exists() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(0.7)
    process.send_signal(signal.SIGINT)
    finish(process, timeout=6)


def peak_megabytes():
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def job_many_clusters():
    rows = np.random.default_rng(30).random((50_000, 2))
    before = peak_megabytes()
    models = [
        fit(rows, rows[:2000].copy(), max_iter=2, algorithm=name) for name in ("lloyd", "elkan")
    ]
    labels = models[0].predict(rows)
    grown = peak_megabytes() - before
    assert grown < 250, f"memory grew by {grown:.0f} MB"
    assert_array_equal(labels, models[0].labels_)
    for model in models:
        assert_array_equal(model.labels_[::50], nearest(rows[::50], model.cluster_centers_))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the Linux memory counters")
def test_memory_does_not_grow_as_rows_times_clusters():
    """50,000 rows and 2,000 clusters need under 250 MB; a full distance table would be 800 MB."""
    finish(launch(job_many_clusters))


def job_wide_sparse():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))  # a dense copy must fail, not swap
    n, d = 4400, 500_000
    groups = np.arange(n) % 2
    values = np.where(np.arange(n) % 4 < 2, 3.0, 5.0)
    matrix = sparse.csr_matrix((values, groups * (d - 1), np.arange(n + 1)), (n, d))
    model = fit(matrix, matrix[:2].toarray())
    assert_array_equal(model.labels_, groups)
    assert_allclose(model.cluster_centers_, matrix[:2].toarray() * 4 / 3, rtol=0, atol=1e-12)
    assert_allclose(model.inertia_, n, rtol=1e-9)


@pytest.mark.skipif(sys.platform != "linux", reason="sets a Linux memory limit")
def test_sparse_matrix_with_more_than_2_to_31_cells():
    """A sparse matrix whose cell count overflows int32 is clustered rightly and stays sparse."""
    finish(launch(job_wide_sparse))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
