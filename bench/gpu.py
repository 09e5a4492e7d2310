"""Time kentron on a GPU beside flash-kmeans in float16: 25 iterations from the same centers.

A time is the median of whole calls, so kentron's includes checking and packing the rows, a last
labelling, the error, and bringing the labels to the host. It is divided by the iterations done.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
import torch
from flash_kmeans import batch_kmeans_Euclid
from kentron import KMeans

from workloads import GPU, Array

ITERATIONS = 25


def milliseconds(work: Callable[[], Any], repeats: int) -> float:
    work()
    times = []
    for _ in range(repeats):
        torch.cuda.synchronize()
        began = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def for_flash(rows: Array) -> Any:
    return torch.as_tensor(rows).cuda().half()[None]


def compare(name: str, seed: int, repeats: int) -> None:
    rows, start = GPU[name].load(seed, cupy)
    on_host = rows.get()
    options = {"n_clusters": len(start), "init": start, "max_iter": ITERATIONS, "tol": 0}
    model = KMeans(**options, device="cuda")
    ours = milliseconds(lambda: model.fit(rows), repeats) / model.n_iter_
    ours_whole = milliseconds(lambda: model.fit(on_host), repeats)

    def flash(halves: Any) -> Any:
        return batch_kmeans_Euclid(halves, len(start), ITERATIONS, 0.0, first.clone())[0]

    halves, first = for_flash(rows), for_flash(start)
    theirs = milliseconds(lambda: flash(halves), repeats) / ITERATIONS
    theirs_whole = milliseconds(lambda: flash(for_flash(on_host)).cpu(), repeats)

    on_cpu = KMeans(**options).fit(on_host)
    for part in ("labels_", "cluster_centers_", "inertia_", "n_iter_"):
        np.testing.assert_array_equal(getattr(model, part), getattr(on_cpu, part), part)
    print(
        f"| {name} | {model.n_iter_} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.2f}x "
        f"| {ours_whole:.4g} | {theirs_whole:.4g} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(GPU))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    print(f"{torch.cuda.get_device_name()}; each result is checked against the CPU's, bit for bit")
    print("| Workload | Iterations | kentron, ms each | flash-kmeans | Ratio ", end="")
    print("| kentron, ms from the host | flash-kmeans |\n" + "| --- " * 7 + "|")
    for name in args.workloads:
        compare(name, args.seed, args.repeats)


if __name__ == "__main__":
    main()
