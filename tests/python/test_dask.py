"""Fits on a real scheduler and worker processes, on loopback, against those of one process."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import warnings

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import kentron
import kentron.dask
from kentron._dask_group import _Rounds


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as client:
        yield client


def blobs(rows=6000, columns=7, dtype=np.float64):
    random = np.random.default_rng(rows)
    middles = 4 * random.normal(size=(9, columns))
    return (middles[random.integers(9, size=rows)] + random.normal(size=(rows, columns))).astype(
        dtype
    )


def customers(rows=3000):
    """The last rows have a plan and a spelling of their own, and the first have no note."""
    random = np.random.default_rng(1)
    late = np.arange(rows) > 0.8 * rows
    frame = pd.DataFrame(
        {
            "id": np.arange(rows),
            "age": np.where(random.random(rows) < 0.1, np.nan, random.normal(40, 12, rows)),
            "spend": random.lognormal(3, 1, rows),
            "plan": np.where(late, "gold", random.choice(["basic", "plus"], rows)),
            "town": np.where(late, "Zu\u0308rich", random.choice(["Z\u00fcrich", "Bern"], rows)),
            "code": random.integers(3, size=rows) + 5 * late,
            "share": random.integers(0, 4, rows) / 2,
        }
    )
    frame["extra"] = frame["plan"].where(np.arange(rows) > rows / 2)
    return frame


def cut(frame, ends):
    parts = [frame.iloc[a:b] for a, b in zip([0, *ends], [*ends, len(frame)], strict=True)]
    return from_parts(parts)


def from_parts(parts):
    return dd.from_map(pd.DataFrame, parts, meta=parts[0][:0], enforce_metadata=False)


def assert_same(spread, local):
    assert isinstance(spread.labels_, da.Array)
    assert np.array_equal(spread.labels_.compute(), local.labels_)
    assert (spread.inertia_, spread.n_iter_) == (local.inertia_, local.n_iter_)
    assert pd.DataFrame(spread.cluster_centers_).equals(pd.DataFrame(local.cluster_centers_))


@pytest.mark.parametrize(
    ("chunks", "dtype", "options"),
    [
        ((6000,), np.float64, {}),
        ((0, 1, 2999, 0, 3000, 0), np.float32, {}),
        ((700,) * 8 + (400,), np.float32, {"metric": "cosine", "init": "farthest"}),
        ((2500, 3500), np.float64, {"metric": "manhattan", "max_iter": 6}),
        ((2000,) * 3, np.int16, {"init": "random", "n_init": 2, "effort": "plain"}),
    ],
)
def test_any_chunks_give_the_bits_of_one_process(client, chunks, dtype, options):
    X = blobs(dtype=dtype)
    spread = kentron.dask.KMeans(12, random_state=3, **options)
    spread.fit(da.from_array(X, (chunks, (3, 4))))
    assert_same(spread, kentron.KMeans(12, random_state=3, **options).fit(X))


def test_weights_may_be_chunked_otherwise_and_empty_clusters_are_refilled(client):
    X = blobs()
    weights = np.random.default_rng(0).integers(0, 4, len(X)) / 3
    weights[:2000] = 0
    start = np.vstack([X[:4], np.full((2, 7), 1e3)])
    local = kentron.KMeans(6, init=start).fit(X, sample_weight=weights)
    assert len(set(local.labels_)) == 6
    for given in (weights, da.from_array(weights, 1300)):
        spread = kentron.dask.KMeans(6, init=start)
        assert_same(spread.fit(da.from_array(X, (2000, 7)), sample_weight=given), local)


def test_a_fitted_model_labels_lazily_and_is_stored_without_its_data(client, tmp_path):
    frame = pd.DataFrame(blobs(dtype=np.float32), columns=list("abcdefg"))
    parts = cut(frame, [1000, 1000])
    spread = kentron.dask.KMeans(5, random_state=0).fit(parts)
    local = kentron.KMeans(5, random_state=0).fit(frame)
    assert_same(spread, local)
    assert list(spread.feature_names_in_) == list("abcdefg")
    assert np.array_equal(spread.predict(parts).compute(), local.predict(frame))
    assert np.array_equal(spread.transform(parts).compute(), local.transform(frame))
    assert spread.score(parts) == pytest.approx(local.score(frame), rel=1e-14)
    assert len(pickle.dumps(spread)) < 5000
    spread.save(tmp_path / "model.json")
    assert np.array_equal(kentron.load(tmp_path / "model.json").predict(frame), local.labels_)


@pytest.mark.filterwarnings("ignore::kentron.TableWarning")
@pytest.mark.parametrize(
    "options",
    [
        {"ignore": "share"},
        {"weights": "share", "describe": "spend", "truth": "code"},
        {"metric": "manhattan", "categories": "mode", "categorical": "code", "max_iter": 4},
        {"missing": "keep", "scale": "range", "effort": "plain"},
    ],
)
def test_partitions_with_other_categories_give_the_file_of_one_process(client, tmp_path, options):
    frame = customers()
    local = kentron.TableKMeans(4, **options).fit(frame)
    spread = kentron.dask.TableKMeans(4, **options).fit(cut(frame, [0, 900, 1400, 1400, 2700]))
    assert_same(spread, local)
    assert "id" in spread.left_out_
    local.save(tmp_path / "local.json")
    spread.save(tmp_path / "spread.json")
    assert (tmp_path / "spread.json").read_text() == (tmp_path / "local.json").read_text()


def test_each_partition_may_declare_its_own_categories(client):
    frame = customers()[["age", "plan"]]
    parts = [part.astype({"plan": "category"}) for part in (frame[:2500], frame[2500:])]
    assert set(parts[1]["plan"].cat.categories) == {"gold"}
    spread = kentron.dask.TableKMeans(3).fit(from_parts(parts))
    local = kentron.TableKMeans(3).fit(frame.astype({"plan": "category"}))
    assert_same(spread, local)
    assert np.array_equal(spread.distances(from_parts(parts)).compute(), local.distances(frame))
    assert np.array_equal(spread.transform(from_parts(parts)).compute(), local.transform(frame))


def test_some_columns_of_parquet_files_which_dask_would_join(client, tmp_path):
    frame = customers()
    cut(frame, range(500, 3000, 500)).to_parquet(tmp_path, schema=None)
    stored = dd.read_parquet(tmp_path)
    for parts in (stored, stored[stored["code"] < 5]):
        rows, weights = parts[["spend", "share"]], parts["code"].astype("Int64")
        spread = kentron.dask.KMeans(3, random_state=0).fit(rows, sample_weight=weights)
        local = kentron.KMeans(3, random_state=0)
        assert_same(spread, local.fit(rows.compute(), sample_weight=weights.compute()))
        assert np.array_equal(spread.predict(rows).compute(), local.labels_)
        assert spread.labels_.npartitions == rows.npartitions


def test_persisted_data_is_fitted_and_stays(client):
    X = blobs()
    local = kentron.KMeans(4, random_state=0).fit(X)
    for kept in (da.from_array(X, (2000, 7)).persist(), dd.from_array(X, 2000).persist()):
        spread = kentron.dask.KMeans(4, random_state=0).fit(kept)
        assert_same(spread, local)
        assert np.array_equal(spread.transform(kept).compute(), local.transform(X))


def test_an_array_is_a_table_too_and_k_can_be_chosen(client):
    X = blobs()
    X[::17, 2] = np.nan
    spread = kentron.dask.TableKMeans(4).fit(da.from_array(X, (2500, 7)))
    assert_same(spread, kentron.TableKMeans(4).fit(X))
    masked = da.ma.masked_invalid(da.from_array(X, (2500, 7)))
    assert_same(kentron.dask.TableKMeans(4).fit(masked), kentron.TableKMeans(4).fit(X))
    chosen = kentron.choose_k(da.from_array(blobs(), (2500, 7)), range(8, 11))
    assert isinstance(chosen.model.labels_, da.Array)
    assert chosen.scores == kentron.choose_k(blobs(), range(8, 11)).scores


def watch_rounds(monkeypatch, watch):
    """Calls `watch(request, replies)` after each round."""
    exchange = _Rounds.__call__

    def watched(self, request):
        replies = exchange(self, request)
        watch(request, replies)
        return replies

    monkeypatch.setattr(_Rounds, "__call__", watched)


def test_rounds_grow_little_with_k_and_an_iteration_carries_no_rows(client, monkeypatch):
    X = da.random.default_rng(0).random((40_000, 4), chunks=(5000, 4))
    sizes = []
    watch_rounds(monkeypatch, lambda request, replies: sizes.append(sum(map(len, replies))))

    def rounds(k, iterations):
        sizes.clear()
        kentron.dask.KMeans(k, max_iter=iterations, tol=0, effort="plain", random_state=0).fit(X)
        return len(sizes)

    few = rounds(10, 1)
    assert rounds(10, 40) == few + 39
    assert sizes[-2] < 4000
    assert rounds(1000, 1) <= few + 6


@pytest.mark.parametrize("at", [2, 9, 22])
def test_a_killed_worker_changes_nothing(client, monkeypatch, at):
    frame = customers()[["age", "spend", "plan"]]
    client.wait_for_workers(2)
    rounds = []

    def kill_one(request, replies):
        rounds.append(len(replies))
        if len(rounds) == at:
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)

    watch_rounds(monkeypatch, kill_one)
    options = {"n_clusters": 9, "effort": "plain", "tol": 0}
    spread = kentron.dask.TableKMeans(**options).fit(cut(frame, range(300, 3000, 300)))
    assert rounds[0] == 2
    assert len(rounds) > at
    assert_same(spread, kentron.TableKMeans(**options).fit(frame))


def test_a_retired_worker_is_not_called_again(client, monkeypatch):
    client.cluster.scale(3)
    client.wait_for_workers(3)
    run, called = client.run, []

    def watched(*arguments, workers, **options):
        called.append(workers)
        replies = run(*arguments, workers=workers, **options)
        if len(called) == 5:
            client.retire_workers(workers[:1])
        return replies

    monkeypatch.setattr(client, "run", watched)
    spread = kentron.dask.KMeans(9, random_state=0).fit(da.from_array(blobs(), 500))
    assert called[4][0] not in called[5]
    assert_same(spread, kentron.KMeans(9, random_state=0).fit(blobs()))


def test_an_interrupted_fit_frees_the_cluster_while_its_traceback_lives(client, monkeypatch):
    def interrupt(request, replies):
        raise KeyboardInterrupt

    watch_rounds(monkeypatch, interrupt)
    before = set(client.futures)
    with pytest.raises(KeyboardInterrupt) as kept:
        kentron.dask.KMeans(2).fit(da.from_array(blobs(), 1000), sample_weight=np.ones(6000))
    client.sync(asyncio.sleep, 0)
    assert kept.traceback
    assert set(client.futures) <= before


def test_data_that_cannot_be_computed_again_is_said_to_be_lost(client, monkeypatch):
    scattered = client.scatter(blobs(), hash=False)
    watch_rounds(monkeypatch, lambda request, replies: client.cancel(scattered, force=True))
    with pytest.raises(RuntimeError, match="lost or cancelled"):
        kentron.dask.KMeans(9).fit(da.from_delayed(scattered, (6000, 7), float))


def test_errors_name_the_partition_or_the_row(client):
    frame = customers()[["age", "spend"]]
    with pytest.raises(ValueError, match="partition 1 has other columns than partition 0"):
        kentron.dask.TableKMeans(2).fit(from_parts([frame, frame.rename(columns={"age": "old"})]))
    with pytest.raises(ValueError, match=r"partition from row index 3000.*'spend'"):
        kentron.dask.TableKMeans(2).fit(from_parts([frame, frame.assign(spend="much")]))
    texts = frame.dropna().astype(str)
    texts.iloc[2000, 0] = texts.iloc[10, 1] = "oops"
    for table in (texts, cut(texts, [1000])):
        with pytest.raises(ValueError, match=r"\b(10|11)\b.*'spend'"):
            kentron.dask.TableKMeans(2).fit(table)
    X = blobs()
    X[4321, 5] = np.nan
    with pytest.raises(ValueError, match="NaN at row index 4321, column index 5"):
        kentron.dask.KMeans(2).fit(da.from_array(X, (1000, 7)))
    with pytest.raises(ValueError, match="no rows"):
        kentron.dask.KMeans(2).fit(da.zeros((0, 3)))


def test_a_fit_without_a_client_says_how_to_start_one():
    fit = "import dask.array as da, kentron.dask; kentron.dask.KMeans(2).fit(da.ones((9, 2)))"
    done = subprocess.run([sys.executable, "-c", fit], capture_output=True, check=False)
    assert b"start one here with dask.distributed.Client()" in done.stderr


def test_other_data_is_fitted_here():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        labels = kentron.dask.KMeans(3, random_state=0).fit_predict(blobs())
    assert np.array_equal(labels, kentron.KMeans(3, random_state=0).fit_predict(blobs()))
