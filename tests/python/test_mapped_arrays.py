"""Arrays that are mapped from files, in less memory than they take."""

import subprocess
import sys

import numpy as np
import pytest

import kentron


def mapped(path, array, mode="r"):
    np.save(path, array)
    return np.load(path, mmap_mode=mode)


def numbers(dtype):
    random = np.random.default_rng(0)
    return (
        random.normal(size=(70_000, 16)) * 9 + 40 * random.integers(3, size=(70_000, 1))
    ).astype(dtype)


@pytest.mark.parametrize(
    ("dtype", "order", "metric"),
    [
        ("f4", "C", "euclidean"),
        ("f8", "C", "cosine"),
        ("f4", "C", "manhattan"),
        ("f2", "C", "euclidean"),
        (">f4", "F", "euclidean"),
        ("i2", "C", "euclidean"),
    ],
)
def test_little_memory_changes_no_bit(tmp_path, dtype, order, metric):
    array = np.asarray(numbers(dtype), order=order)
    X, weights = mapped(tmp_path / "x.npy", array)[3:], np.arange(len(array) - 3) % 5 / 3
    options = {"n_clusters": 7, "metric": metric, "random_state": 0, "max_iter": 12}
    expected = kentron.KMeans(**options).fit(array[3:], sample_weight=weights)
    found = kentron.KMeans(**options, memory="1M").fit(X, sample_weight=weights)
    assert found.cluster_centers_.tobytes() == expected.cluster_centers_.tobytes()
    assert np.array_equal(found.labels_, expected.labels_)
    assert np.array_equal(found.predict(X), expected.labels_)
    assert found.score(X, sample_weight=weights) == -expected.inertia_
    assert np.array_equal(found.transform(X), expected.transform(array[3:]))


def test_a_table_may_be_mapped(tmp_path):
    array = numbers("f4")
    array[::11, 4] = np.nan
    X = mapped(tmp_path / "x.npy", array)
    expected = kentron.TableKMeans(5).fit(array)
    found = kentron.TableKMeans(5, memory=1 << 20).fit(X)
    assert np.array_equal(found.cluster_centers_, expected.cluster_centers_)
    assert np.array_equal(found.labels_, expected.labels_)
    assert np.array_equal(found.distances(X), expected.distances(array))


@pytest.mark.parametrize("mode", ["c", "r+"])
def test_changes_that_are_not_saved_are_kept(tmp_path, mode):
    X = mapped(tmp_path / "x.npy", numbers("f4"), mode)
    X[:, 0] = 1000
    assert (kentron.KMeans(2, memory="1M").fit(X).cluster_centers_[:, 0] == 1000).all()
    assert (X[:, 0] == 1000).all()


def test_a_full_or_missing_temporary_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(OSError, match=r"cannot be written in .*absent"):
        kentron.KMeans(2, memory="1M").fit(numbers("f4"))
    with pytest.raises(ValueError, match="memory must be a size"):
        kentron.KMeans(2, memory="lots").fit(numbers("f4"))


UNDER_A_CAP = """
import re, resource, sys, numpy as np, kentron
def used(name):
    return 1024 * int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
X = np.load(sys.argv[1], mmap_mode="r")
kentron.KMeans(2).fit(np.array(X[:50_000]))
before = used("VmRSS")
resource.setrlimit(resource.RLIMIT_DATA, (used("VmData") + X.nbytes // 4,) * 2)
model = kentron.KMeans(20, max_iter=8, random_state=0).fit(X)
print(model.inertia_, (used("VmHWM") - before) / X.nbytes)
"""


def test_data_four_times_an_enforced_cap(tmp_path):
    array = np.random.default_rng(0).random((800_000, 64), np.float32)
    np.save(tmp_path / "x.npy", array)
    command = [sys.executable, "-c", UNDER_A_CAP, tmp_path / "x.npy"]
    error, resident = map(float, subprocess.check_output(command).split())
    assert error == kentron.KMeans(20, max_iter=8, random_state=0).fit(array).inertia_
    assert resident < 0.25
