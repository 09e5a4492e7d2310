"""Time kentron on a GPU beside flash-kmeans in float16: 25 iterations from the same centers.

Times are medians. "Iteration" is the mean of iterations 2 to 25, with the rows on the GPU. A whole
call of kentron's also checks and packs the rows, labels them once more, and brings labels, centers
and error to the host; flash-kmeans is given float16 rows, and leaves its results on the GPU.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import statistics
import time
from collections.abc import Callable
from functools import partial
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


class Stopwatch(io.StringIO):
    """Notes when each iteration's line is printed."""

    def __init__(self) -> None:
        super().__init__()
        self.times: list[float] = []

    def write(self, text: str) -> int:
        if text.endswith("rows moved."):
            self.times.append(time.perf_counter())
        return len(text)


def iteration_milliseconds(verbose_fit: Callable[[], Any]) -> float:
    with contextlib.redirect_stdout(Stopwatch()) as watch:
        verbose_fit()
    return 1000 * (watch.times[-1] - watch.times[0]) / (len(watch.times) - 1)


def for_flash(rows: Array) -> Any:
    return torch.as_tensor(rows).cuda().half()[None]


def compare(name: str, seed: int, repeats: int) -> None:
    rows, start = GPU[name].load(seed, cupy)
    on_host, halves, first = rows.get(), for_flash(rows), for_flash(start)

    def ours(data: Array, device: str = "cuda", verbose: int = 0) -> Any:
        options: dict[str, Any] = {"max_iter": ITERATIONS, "tol": 0, "verbose": verbose}
        return KMeans(len(start), init=start, device=device, **options).fit(data)

    def flash(data: Array, iterations: int = ITERATIONS) -> Any:
        return batch_kmeans_Euclid(data, len(start), iterations, 0.0, first.clone())[0]

    on_gpu, on_cpu = ours(rows), ours(on_host, device="cpu")
    for part in ("labels_", "cluster_centers_", "inertia_", "n_iter_"):
        np.testing.assert_array_equal(getattr(on_gpu, part), getattr(on_cpu, part), part)
    our_call = milliseconds(lambda: ours(rows), repeats)
    their_call = milliseconds(lambda: flash(halves), repeats)
    pairs = [
        (
            statistics.median(
                iteration_milliseconds(partial(ours, rows, verbose=1)) for _ in range(repeats)
            ),
            (their_call - milliseconds(lambda: flash(halves, 1), repeats)) / (ITERATIONS - 1),
        ),
        (our_call, their_call),
        (
            milliseconds(lambda: ours(on_host), repeats),
            milliseconds(lambda: flash(for_flash(on_host)).cpu(), repeats),
        ),
    ]
    cells = [f"{our:.3g} / {their:.3g} = {their / our:.1f}x" for our, their in pairs]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(GPU))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=7)
    args = parser.parse_args()
    print(f"{torch.cuda.get_device_name()}; each result is checked against the CPU's, bit for bit")
    print("Milliseconds, kentron / flash-kmeans")
    print("| Workload | Iteration | Whole call | Whole call from the host |\n" + "| --- " * 4 + "|")
    for name in args.workloads:
        compare(name, args.seed, args.repeats)


if __name__ == "__main__":
    main()
