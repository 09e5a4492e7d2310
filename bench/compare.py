"""Time kentron beside each peer on the same work, and print a table of the ratios.

Each contender runs in a process of its own, in the Python that PYTHON_<CONTENDER> names, or else in
this one. A time is the best of the calls that fit in a few seconds. Default fits take a new
seed each time, and report the median time and the mean error.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from contenders import CONTENDERS
from workloads import MAIN, SWEEP, Array

TASKS = {
    "fit": "25 iterations from the same centers",
    "predict": "labels for all rows",
    "seed": "k-means++ and one iteration",
    "default": "a fit with default settings",
}
REPEAT_SECONDS = 3.0
SEEDS_SECONDS = 15.0
MOST_SEEDS = 10
# Elkan's method keeps a table of all distances.
MOST_ELKAN_CELLS = 5e8


def squared_error(rows: Array, centers: Array) -> float:
    centers = centers.astype(np.float64)
    norms = (centers**2).sum(axis=1)
    total = 0.0
    for first in range(0, len(rows), 4096):
        block = rows[first : first + 4096].astype(np.float64)
        nearest = centers[(norms - 2 * block @ centers.T).argmin(axis=1)]
        total += float(((block - nearest) ** 2).sum())
    return total


def time_here(contender: str, task: str, folder: Path) -> dict[str, float]:
    rows, start = np.load(folder / "rows.npy"), np.load(folder / "start.npy")
    too_large = contender == "elkan" and len(rows) * len(start) > MOST_ELKAN_CELLS
    job = None if too_large else CONTENDERS[contender](task, rows, start)
    if job is None:
        return {}
    times: list[float] = []
    results: list[Array] = []
    limit, most = (SEEDS_SECONDS, MOST_SEEDS) if task == "default" else (REPEAT_SECONDS, 50)
    while sum(times) < limit and len(times) < most:
        began = time.perf_counter()
        results.append(job())
        times.append(time.perf_counter() - began)
    if task != "default":
        return {"seconds": min(times), "error": squared_error(rows, results[-1])}
    errors = [squared_error(rows, centers) for centers in results]
    return {"seconds": statistics.median(times), "error": statistics.fmean(errors)}


def time_apart(contender: str, task: str, folder: Path) -> dict[str, float]:
    python = os.environ.get(f"PYTHON_{contender.upper()}", sys.executable)
    command = [python, __file__, "--worker", contender, task, str(folder)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    result: dict[str, float] = json.loads(done.stdout.splitlines()[-1])
    return result


def compare(name: str, task: str, peers: list[str], seed: int) -> float:
    """Print one workload's line, and return the fastest peer's time over kentron's."""
    rows, start = (MAIN | SWEEP)[name].load(seed)
    with tempfile.TemporaryDirectory() as scratch:
        np.save(Path(scratch, "rows.npy"), rows)
        np.save(Path(scratch, "start.npy"), start)
        results = {c: time_apart(c, task, Path(scratch)) for c in ["kentron", *peers]}
    ours = results["kentron"]
    fastest = min((results[p] for p in peers if results[p]), key=lambda peer: peer["seconds"])
    ratio = fastest["seconds"] / ours["seconds"]
    cells = [f"{result['seconds']:.3g}" if result else "" for result in results.values()]
    shape = f"{rows.shape[0]:,} x {rows.shape[1]}, {len(start)}"
    errors = f"{ours['error'] / results[peers[0]]['error']:.4f}"
    print(f"| {name} | {shape} | {' | '.join(cells)} | {ratio:.1f}x | {errors} |", flush=True)
    return ratio


def main() -> int:
    if sys.argv[1:2] == ["--worker"]:
        print(json.dumps(time_here(sys.argv[2], sys.argv[3], Path(sys.argv[4]))))
        return 0
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="the default is the ten main ones")
    parser.add_argument("--sweep", action="store_true", help="many more shapes and kinds of data")
    parser.add_argument("--task", choices=TASKS, default="fit")
    parser.add_argument("--peers", default=",".join(list(CONTENDERS)[1:]))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--need", type=float, default=0.0, help="fail below this ratio")
    args = parser.parse_args()
    peers = args.peers.split(",")
    print(f"Seconds for {TASKS[args.task]}\n")
    heads = ["Workload", "Shape, k", "kentron", *peers, "Ratio", f"Error over {peers[0]}'s"]
    print(f"| {' | '.join(heads)} |\n{'| --- ' * len(heads)}|")
    names = args.workloads or list(SWEEP if args.sweep else MAIN)
    ratios = {name: compare(name, args.task, peers, args.seed) for name in names}
    worst = min(ratios, key=ratios.__getitem__)
    mean = math.exp(statistics.fmean(map(math.log, ratios.values())))
    print(f"\nWorst {ratios[worst]:.1f}x ({worst}), geometric mean {mean:.1f}x")
    return int(ratios[worst] < args.need)


if __name__ == "__main__":
    sys.exit(main())
