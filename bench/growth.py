"""How time and peak memory grow at ten times the rows, the columns or the clusters.

A pass of Lloyd's algorithm takes ten times as long in each case. The memory is that of the whole
process, with its data.
"""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from functools import partial

from features.tables import write_csv
from harness import Inputs, Run, Runs, driver, driver_words, processes, typical

HEADS = ["Job", "Usual input", "ms", "Peak MB"]
HEADS += [f"10x the {part}: time, memory" for part in ("rows", "columns", "clusters")]
# More clusters also take more iterations, and larger data leaves the caches.
MOST_TIME_GROWTH = 20
MOST_MEMORY_GROWTH = 10.5
# From the numbers of rows, columns and clusters: timed runs, and a command that makes one of them.
Job = Callable[[Inputs, int, int, int], tuple[Runs, list[str]]]


def in_driver(task: str, **arguments: object) -> tuple[Runs, list[str]]:
    return driver(task, **arguments), driver_words(task, **arguments)


def on_matrix(task: str, inputs: Inputs, n: int, d: int, k: int) -> tuple[Runs, list[str]]:
    rows = inputs.source.mixture(n, d, k * 3 // 2)
    given = {"k": k, **inputs.matrix(rows)}
    if task in ("predict", "transform"):
        given["init_file"] = inputs.npy("centers", rows[:k].astype(float))
    return in_driver(task, **given)


def sparse_fit(inputs: Inputs, n: int, d: int, k: int) -> tuple[Runs, list[str]]:
    return in_driver("fit", k=k, **inputs.matrix(inputs.source.texts(n // 10, 500 * d, k * 3 // 2)))


def labelled_csv(inputs: Inputs, n: int, d: int, k: int) -> tuple[Runs, list[str]]:
    data = inputs.folder / "table.csv"
    write_csv(inputs.source.table(n, d // 2, d // 2, k * 3 // 2, gaps=0.02), data)
    words = ["kentron", "fit", str(data), "-k", str(k), "--out", f"{data}.out"]
    return processes(*words), words


JOBS: dict[str, Job] = {
    "default fit": partial(on_matrix, "fit"),
    "mini-batch fit": partial(on_matrix, "mini_batch"),
    "predict": partial(on_matrix, "predict"),
    "transform": partial(on_matrix, "transform"),
    "choosing k": partial(on_matrix, "choose_k"),
    "sparse fit (a tenth of the rows, 500 times the columns)": sparse_fit,
    "CSV to labelled CSV": labelled_csv,
}
# These make ten times as many fits, too.
FIT_EACH_K = {"choosing k"}


def peak_megabytes(words: list[str]) -> float:
    """Through GNU time, since a child of this process would inherit its peak."""
    command = ["/usr/bin/time", "--format=%M", *words]
    done = subprocess.run(command, input="0", capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def measure(
    title: str, job: Job, inputs: Inputs, clock: Callable[[Run], float]
) -> tuple[list[str], bool]:
    """The cells of a line, and whether the job grows too fast."""

    def costs(n: int, d: int, k: int) -> tuple[float, float]:
        runs, words = job(inputs, n, d, k)
        return clock(typical(runs)), peak_megabytes(words)

    n, d, k = inputs.about(100_000), inputs.about(16), inputs.about(10)
    seconds, megabytes = costs(n, d, k)
    cells = [title, f"{n:,} x {d}, {k}", f"{1000 * seconds:.4g}", f"{megabytes:.0f}"]
    missed = False
    for shape in ((10 * n, d, k), (n, 10 * d, k), (n, d, 10 * k)):
        longer, larger = costs(*shape)
        fits = shape[2] / k if title in FIT_EACH_K else 1
        allowed = MOST_TIME_GROWTH * fits * seconds
        fast = longer > allowed or larger > MOST_MEMORY_GROWTH * megabytes
        cells.append(f"{longer / seconds:.1f}x, {larger / megabytes:.1f}x" + ", missed" * fast)
        missed |= fast
    return cells, missed
