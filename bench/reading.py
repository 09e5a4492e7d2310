"""How fast `kentron` reads and writes CSV, beside pyarrow.csv.

It needs numpy, pyarrow, and on PATH `time_csv`, which is built with the tests. Both readers go from
a file in the page cache to typed columns. On one thread the figures are from CPU time, and on
several from the clock.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped, import-not-found, unused-ignore]
from pyarrow import csv

Columns = dict[str, object]
WORDS = np.array(["north", "south", "east", "west", "basic plan", "premium plan", "yes", "no"])


def tables(megabytes: int) -> dict[str, Callable[[], tuple[Columns, str]]]:
    """Each maker gives columns and pyarrow's name for the quoting."""
    random = np.random.default_rng(0)

    def numbers(bytes_in_cell: int, draw: Callable[[int], object]) -> tuple[Columns, str]:
        rows = megabytes * 10**6 // (16 * bytes_in_cell)
        return {f"x{j}": draw(rows) for j in range(16)}, "none"

    def mixed(quoting: str) -> tuple[Columns, str]:
        rows = megabytes * 10**6 // 110
        columns: Columns = {f"x{j}": random.normal(50, 20, rows).round(2) for j in range(8)}
        return columns | {f"c{j}": random.choice(WORDS, rows) for j in range(8)}, quoting

    return {
        "3-digit integers": lambda: numbers(4, lambda rows: random.integers(100, 1000, rows)),
        "6-character decimals": lambda: numbers(7, lambda rows: random.random(rows).round(4)),
        "17-digit decimals": lambda: numbers(20, lambda rows: random.normal(size=rows)),
        "numbers and words": lambda: mixed("none"),
        "numbers and quoted words": lambda: mixed("needed"),
        "every cell quoted": lambda: mixed("all_valid"),
    }


def time_kentron(path: Path, threads: int) -> list[float]:
    """The seconds to read the file, and to write it with a cluster column."""
    command = ["time_csv", str(path), str(threads)]
    return [float(word) for word in subprocess.check_output(command).split()]


def time_pyarrow(path: Path, threads: int) -> float:
    clock = time.process_time if threads == 1 else time.perf_counter
    pa.set_cpu_count(threads)
    start = clock()
    csv.read_csv(path, csv.ReadOptions(use_threads=threads > 1))
    return clock() - start


def measure(path: Path, threads: int, repeats: int) -> list[float]:
    """The best megabytes a second: kentron reading, kentron writing, pyarrow reading."""
    runs = [[*time_kentron(path, threads), time_pyarrow(path, threads)] for _ in range(repeats)]
    return [path.stat().st_size / 1e6 / min(seconds) for seconds in zip(*runs, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="about how large each file is")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, len(os.sched_getaffinity(0))])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print("| File | Threads | kentron reads, MB/s | `--out`, MB/s | pyarrow reads, MB/s |")
    print("| --- | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, make in tables(options.megabytes).items():
            columns, quoting = make()
            csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style=quoting))
            for threads in options.threads:
                speeds = measure(path, threads, options.repeats)
                print(f"| {name} | {threads} |", *(f"{speed:.0f} |" for speed in speeds))


if __name__ == "__main__":
    main()
