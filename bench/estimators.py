"""Time the rest of the estimators beside scikit-learn's: sparse and mini-batch fits, and uses.

Fits report the mean time and error over some seeds; the other tasks report the best time.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pandas
import sklearn.cluster

import kentron
from workloads import MAIN, SWEEP, TEXTS, Array, Source

LIBRARIES = (kentron, sklearn.cluster)
WORKLOADS = MAIN | SWEEP | TEXTS
DENSE = ["tiny", "1kx4,3", "points", "table", "features", "fashion10", "fashion256", "descriptors"]
BATCH_ROWS = 1024
MOST_DISTANCES = 50_000_000
Clock = Callable[[], float]
# A row of the table: what was done, and each library's seconds and error.
Line = tuple[str, list[tuple[float, float | None]]]


@cache
def load(name: str) -> Array:
    return WORKLOADS[name].make(Source(np.random.default_rng(1)))


def best_time(clock: Clock, work: Callable[[], Any]) -> tuple[float, None]:
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 0.3 and len(times) < 300):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times), None


def fits(estimator: str, name: str, clock: Clock, seeds: int) -> Iterator[Line]:
    def measure(library: Any, **options: Any) -> tuple[float, float | None]:
        make = partial(getattr(library, estimator), WORKLOADS[name].k, **options)
        rows, began = load(name), clock()
        errors = [make(random_state=seed).fit(rows).inertia_ for seed in range(seeds)]
        return (clock() - began) / seeds, statistics.fmean(errors)

    theirs = measure(sklearn.cluster)
    yield name, [measure(kentron), theirs]
    if estimator == "KMeans":
        yield f"{name}, plain", [measure(kentron, effort="plain"), theirs]


def partial_fits(name: str, clock: Clock, seeds: int) -> Iterator[Line]:
    rows, k = load(name), WORKLOADS[name].k
    size = max(BATCH_ROWS, k)
    batches = [rows[first : first + size] for first in range(0, rows.shape[0], size)[:50]]

    def measure(library: Any) -> tuple[float, float | None]:
        models = [library.MiniBatchKMeans(k, random_state=seed) for seed in range(seeds)]
        began = clock()
        for model in models:
            for batch in batches:
                model.partial_fit(batch)
        seconds = (clock() - began) / seeds / len(batches)
        return seconds, statistics.fmean(-model.score(rows[:50_000]) for model in models)

    yield name, [measure(library) for library in LIBRARIES]


def models_of(name: str, form: Callable[[Array], Any] = lambda rows: rows) -> list[Any]:
    """A model of each library, with about the same centers."""
    k = WORKLOADS[name].k
    rows = load(name)[: 20 * k]
    start = kentron.KMeans(k, random_state=0, max_iter=2, effort="plain").fit(rows).cluster_centers_
    return [lib.KMeans(k, init=start, max_iter=1).fit(form(rows)) for lib in LIBRARIES]


def transforms(name: str, clock: Clock, _seeds: int) -> Iterator[Line]:
    models, rows = models_of(name), load(name)[: MOST_DISTANCES // WORKLOADS[name].k]
    for part in (rows[:1], rows[:100], rows):
        times = [best_time(clock, partial(model.transform, part)) for model in models]
        yield f"{name}, {part.shape[0]:,} rows", list(times)


def one_row(name: str, clock: Clock, _seeds: int) -> Iterator[Line]:
    forms: dict[str, Callable[[Array], Any]] = {name: lambda rows: rows}
    if name not in TEXTS:
        forms[f"{name}, data frame"] = lambda rows: pandas.DataFrame(rows).add_prefix("x")
    for title, form in forms.items():
        row = form(load(name)[-1:])
        yield title, [best_time(clock, partial(m.predict, row)) for m in models_of(name, form)]


TASKS: dict[str, tuple[Callable[[str, Clock, int], Iterator[Line]], list[str]]] = {
    "sparse": (partial(fits, "KMeans"), list(TEXTS)),
    "mini-batch": (partial(fits, "MiniBatchKMeans"), [*DENSE, *TEXTS]),
    "partial-fit": (partial_fits, [*DENSE, *TEXTS]),
    "transform": (transforms, [*DENSE, *TEXTS]),
    "one-row": (one_row, [*DENSE, *TEXTS]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="the default is each task's own list")
    parser.add_argument("--task", choices=TASKS, action="append", help="the default is all")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cpu-time", action="store_true", help="for one thread on a busy machine")
    args = parser.parse_args()
    clock = time.process_time if args.cpu_time else time.perf_counter
    for task in args.task or TASKS:
        measure, usual = TASKS[task]
        heads = [task, "kentron, ms", "scikit-learn, ms", "Ratio", "Error over scikit-learn's"]
        print(f"\n| {' | '.join(heads)} |\n{'| --- ' * len(heads)}|")
        for name in args.workloads or usual:
            for title, ((ours, error), (theirs, their_error)) in measure(name, clock, args.seeds):
                errors = f"{error / their_error:.4f}" if error and their_error else ""
                times = f"{1000 * ours:.4g} | {1000 * theirs:.4g} | {theirs / ours:.1f}x"
                print(f"| {title} | {times} | {errors} |", flush=True)


if __name__ == "__main__":
    main()
