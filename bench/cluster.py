"""Time fits on two Dask workers of one thread, beside two local threads and dask-ml."""

from __future__ import annotations

import argparse
import sys
import time
from typing import Any

import dask.array as da
import dask_ml.cluster
import numpy as np
from distributed import Client, LocalCluster, wait

import kentron
import kentron.dask
from harness import print_table
from kentron._dask_group import _Rounds

ITERATIONS = 25
SHAPES = [(4_000_000, 32, 256), (500_000, 128, 1024), (20_000_000, 8, 64)]
HEADS = [
    *("Shape, k", "Local, s", "Dask, s", "Over local", "dask-ml, s", "Its ratio"),
    *("Default fit: local, s", "Dask, s", "Rounds besides iterations"),
    "An iteration for each worker: out, back, kB",
]
# For each round, the bytes to one worker and back.
rounds: list[tuple[int, int]] = []


def count_rounds() -> None:
    exchange = _Rounds.__call__

    def counted(self: _Rounds, request: bytes) -> list[bytes]:
        replies = exchange(self, request)
        rounds.append((len(request), len(replies[0])))
        return replies

    _Rounds.__call__ = counted  # type: ignore[method-assign]


def seconds_to_fit(model: Any, data: Any, repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        rounds.clear()
        began = time.perf_counter()
        model.fit(data)
        times.append(time.perf_counter() - began)
    return min(times)


def race(rows: int, columns: int, k: int, seed: int) -> list[str]:
    rng = da.random.default_rng(seed)
    spread = rng.standard_normal(
        (rows, columns), chunks=(rows // 16, -1), dtype=np.float32
    ).persist()
    wait(spread)
    # Computing it whole would copy every partition to one worker.
    here = np.concatenate([block.compute() for block in spread.blocks])
    given: dict[str, Any] = {
        "n_clusters": k,
        "init": here[:k].copy(),
        "max_iter": ITERATIONS,
        "tol": 0,
    }
    local, ours = kentron.KMeans(**given, n_threads=2), kentron.dask.KMeans(**given)
    alone, together = seconds_to_fit(local, here), seconds_to_fit(ours, spread)
    out, back = rounds[-2]
    if local.cluster_centers_.tobytes() != ours.cluster_centers_.tobytes():
        raise SystemExit("the results differ")
    theirs = seconds_to_fit(dask_ml.cluster.KMeans(**given), spread, repeats=1)
    default: dict[str, Any] = {"n_clusters": k, "max_iter": ITERATIONS, "random_state": 0}
    default_alone = seconds_to_fit(kentron.KMeans(**default, n_threads=2), here, repeats=1)
    default_together = seconds_to_fit(ours := kentron.dask.KMeans(**default), spread, repeats=1)
    return [
        *(f"{rows:,} x {columns}, {k}", f"{alone:.2f}", f"{together:.2f}"),
        f"{together / alone:.2f}" + (", missed" if together > 1.5 * alone else ""),
        f"{theirs:.1f}",
        f"{theirs / together:.1f}x" + (", missed" if theirs < 3 * together else ""),
        *(f"{default_alone:.2f}", f"{default_together:.2f}", str(len(rounds) - ours.n_iter_)),
        f"{out / 1000:,.0f}, {back / 1000:,.0f}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check", action="store_true", help="fail if a goal is missed")
    args = parser.parse_args()
    count_rounds()
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **here) as cluster, Client(cluster):
        lines = [race(*shape, args.seed) for shape in SHAPES]
    print_table(HEADS, lines)
    return int(args.check and any("missed" in cell for line in lines for cell in line))


if __name__ == "__main__":
    sys.exit(main())
