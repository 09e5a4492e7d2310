"""What kentron alone takes for 25 iterations: of threads, memory and the machine's arithmetic.

"Peak" is the rate of a large float32 matrix product in NumPy. A share counts all pairs of a row and
a center, as a plain Lloyd iteration would, so it passes 100% where pairs are skipped.
"""

from __future__ import annotations

import argparse
import multiprocessing
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from contenders import ITERATIONS
from kentron import KMeans
from workloads import MAIN, Array

BYTES_PER_ROW = 32
COPIES_OF_DATA = 1.5


def seconds(work: Callable[[], Any]) -> float:
    times: list[float] = []
    while len(times) < 3 or (sum(times) < 1 and len(times) < 50):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def fit(rows: Array, start: Array, threads: int | None = None, **options: Any) -> KMeans:
    model = KMeans(len(start), init=start, max_iter=ITERATIONS, tol=0, n_threads=threads, **options)
    return model.fit(rows)


def resident_bytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field))


def extra_bytes(rows: Array, start: Array, metric: str) -> int:
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident_bytes("VmRSS")
    fit(rows, start, metric=metric)
    return resident_bytes("VmHWM") - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(MAIN)[1:])
    square = np.ones((4096, 4096), np.float32)
    peak = len(square) ** 3 / seconds(lambda: square @ square)
    print(f"Peak: {peak / 1e9:.0f} G multiply-adds a second\n")
    heads = ["Workload", "Share of peak", "Two threads over one", "Extra memory, MB"]
    heads += ["Under the cosine", "Their limit"]
    print(f"| {' | '.join(heads)} |\n{'| --- ' * len(heads)}|")
    for name in parser.parse_args().workloads:
        rows, start = MAIN[name].load(1)
        # A fresh process has no freed memory to reuse.
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            extra = pool.apply(extra_bytes, (rows, start, "euclidean"))
            # A black pixel has no direction.
            cosine = pool.apply(extra_bytes, (rows + 1e-3, start + 1e-3, "cosine"))
        limit = COPIES_OF_DATA * rows.nbytes + BYTES_PER_ROW * len(rows)
        one, two, every = (seconds(partial(fit, rows, start, t)) for t in (1, 2, None))
        share = rows.size * len(start) * fit(rows, start).n_iter_ / every / peak
        megabytes = " | ".join(f"{size / 1e6:.0f}" for size in (extra, cosine, limit))
        print(f"| {name} | {share:.0%} | {one / two:.2f}x | {megabytes} |")


if __name__ == "__main__":
    main()
