"""What the features of everything.py share: their inputs, and the ways to time a piece of work."""

from __future__ import annotations

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import scipy.sparse

from workloads import Array, Source

T = TypeVar("T")
THREADS = int(os.environ.get("OMP_NUM_THREADS", len(os.sched_getaffinity(0))))
PIP_COMMAND = (sys.executable, "-m", "kentron")
REPEAT_SECONDS = 0.3
# A first run also pays for cold caches and fresh memory, which only a long one can hide.
ONCE_SECONDS = 0.7
MOST_REPEATS = 100


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    error: float | None = None  # lower is better


# The same work again and again, with the seeds 0, 1, 2... Nothing runs until one is asked for.
Runs = Generator[Run, None, None]


@dataclass(frozen=True)
class Race:
    """One feature on one input: the peer's runs, and kentron's through each interface."""

    shape: str
    peer: str
    theirs: Runs
    ours: dict[str, Runs]
    goal: float = 2
    # A peer in Python is a script where it stands in for a command. It then has these to import.
    imports: str = ""


@dataclass(frozen=True)
class Inputs:
    """Makes one race's inputs, in a folder of its own."""

    source: Source
    large: bool
    folder: Path

    def about(self, small: int, large: int | None = None) -> int:
        """A size within a factor of 1.4 of the one given, so that no shape can be tuned for."""
        usual = large if self.large and large else small
        return max(1, round(usual * 2 ** self.source.rng.uniform(-0.5, 0.5)))

    def npy(self, name: str, values: Array) -> Path:
        np.save(path := self.folder / f"{name}.npy", values)
        return path

    def matrix(self, rows: Array) -> dict[str, object]:
        """The driver's arguments for dense or sparse rows."""
        if not scipy.sparse.issparse(rows):
            return {"rows": self.npy("rows", rows)}
        return {
            "rows": self.npy("values", rows.data),
            "indices": self.npy("indices", rows.indices.astype(float)),
            "row_starts": self.npy("row_starts", rows.indptr.astype(float)),
            "columns": rows.shape[1],
        }


Feature = Callable[[Inputs], Race]


def shape_of(rows: Array, k: int | str | None = None) -> str:
    return f"{rows.shape[0]:,} x {rows.shape[1]:,}" + (f", {k}" if k else "")


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def calls(work: Callable[[int], T], error: Callable[[T], float] | None = None) -> Runs:
    """Times `work(seed)`, and then judges what it returned."""
    for seed in count():
        cpu_began, began = _cpu_seconds(), time.perf_counter()
        result = work(seed)
        seconds, cpu_seconds = time.perf_counter() - began, _cpu_seconds() - cpu_began
        yield Run(seconds, cpu_seconds, error(result) if error else None)
        del result


def execute(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(done.args)} failed:\n{done.stderr}")
    return done.stdout


def processes(*words: object, error: Callable[[str], float] | None = None) -> Runs:
    """Times a whole process, and then judges what it printed."""
    return calls(lambda _: execute(*words), error)


def flags(options: dict[str, object]) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def fit_command(data: Path, k: int | str, **options: object) -> Runs:
    words = ["kentron", "fit", data, "-k", k, *flags({"out": f"{data}.labels.npy"} | options)]
    return calls(lambda seed: execute(*words, "--seed", seed))


def driver_words(task: str, **arguments: object) -> list[str]:
    return ["bench_driver", task, *(f"{name}={value}" for name, value in arguments.items())]


def driver(task: str, **arguments: object) -> Runs:
    """Times the C++ library. driver.cpp has the tasks."""
    words, pipe = driver_words(task, threads=THREADS, **arguments), subprocess.PIPE
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, text=True) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        for seed in count():
            print(seed, file=child.stdin, flush=True)
            if not (line := child.stdout.readline()):
                raise SystemExit(f"{' '.join(words)} failed")
            yield Run(*map(float, line.split()))


def typical(runs: Runs) -> Run:
    """The median time and the mean error of the runs that fit in a short while."""
    done: list[Run] = []
    with closing(runs):
        for run in runs:
            done.append(run)
            enough = REPEAT_SECONDS if len(done) > 1 else ONCE_SECONDS
            if sum(run.seconds for run in done) > enough or len(done) == MOST_REPEATS:
                break
    errors = [run.error for run in done if run.error is not None]
    return Run(
        statistics.median_low(run.seconds for run in done),
        statistics.median_low(run.cpu_seconds for run in done),
        statistics.fmean(errors) if errors else None,
    )


def inertia(model: Any) -> float:
    return float(model.inertia_)


def print_table(heads: list[str], lines: list[list[str]]) -> None:
    for cells in (heads, ["---"] * len(heads), *lines):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
