"""Time the command on data four times an enforced cap on its addresses, beside the same without."""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas
import pyarrow.csv

from harness import PIP_COMMAND, execute, print_table

GOAL = 2
HEADS = ["Data", "Job", "File, MB", "In memory, s", "Capped, s", "Ratio", "Peak resident, MB"]


def write_files(folder: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    for name, rows, columns in [("vectors", 2_000_000, 128), ("points", 32_000_000, 8)]:
        values = rng.standard_normal((rows, columns), np.float32)
        values += rng.standard_normal((500, columns), np.float32)[rng.integers(500, size=rows)]
        np.save(folder / f"{name}.npy", values)
        if name == "vectors":
            values = np.insert(values, 0, np.array(columns, np.int32).view(np.float32), axis=1)
            values.tofile(folder / f"{name}.fvecs")
    rows = 14_000_000
    table = pandas.DataFrame({f"x{j}": rng.normal(j, 3, rows).round(4) for j in range(8)})
    table["x0"] = table["x0"].mask(rng.random(rows) < 0.03)
    table["plan"] = pandas.Categorical.from_codes(
        rng.integers(3, size=rows), ["free", "plus", "pro"]
    )
    pyarrow.csv.write_csv(pyarrow.table(table), folder / "table.csv")
    table.to_parquet(folder / "table.parquet")


def jobs(folder: Path) -> Iterator[tuple[str, str]]:
    for options in ("-k 16", "-k 256", "-k 256 --metric cosine", "-k 16 --metric manhattan"):
        yield "vectors.npy", f"fit {{}} {options} --max-iter 20 --model {folder}/model.json"
    yield "vectors.npy", f"predict {folder}/model.json {{}}"
    yield "vectors.fvecs", "fit {} -k 256 --max-iter 20"
    yield "points.npy", "fit {} -k 16 --max-iter 20"
    yield "table.csv", f"fit {{}} -k 16 --max-iter 20 --model {folder}/model.json"
    yield "table.csv", f"predict {folder}/model.json {{}}"
    yield "table.parquet", "fit {} -k 16 --max-iter 20"


def best_of_two(words: list[object], peak: Path) -> tuple[float, int, str]:
    """The seconds, the peak resident megabytes, and what it printed."""
    runs = []
    for _ in range(2):
        began = time.perf_counter()
        printed = execute("/usr/bin/time", "-f%M", "-o", peak, *words)
        runs.append((time.perf_counter() - began, int(peak.read_text()) >> 10, printed))
    return min(runs)


def race(folder: Path, name: str, job: str) -> list[str]:
    data, labels, peak = folder / name, folder / "labels.npy", folder / "peak"
    size = data.stat().st_size
    words: list[object] = [*job.format(data).split(), "--out", labels]
    if name.endswith(".parquet"):
        # pyarrow alone reserves more addresses than the cap, and the file is packed.
        free, capped = [*PIP_COMMAND, *words], [*PIP_COMMAND, *words, "--memory", "256M"]
    else:
        free, capped = ["kentron", *words], ["prlimit", f"--as={size // 4}", "kentron", *words]
    usual, _, printed = best_of_two(free, peak)
    expected = printed, labels.read_bytes()
    seconds, resident, printed = best_of_two(capped, peak)
    if (printed, labels.read_bytes()) != expected:
        raise SystemExit(f"{name}, {job}: the results differ")
    title = re.sub(r" (\{\}|--max-iter \d+|(--model )?\S+json)", "", job)
    ratio = f"{seconds / usual:.2f}" + (", missed" if seconds > GOAL * usual else "")
    return [
        name,
        f"`{title}`",
        f"{size >> 20:,}",
        f"{usual:.2f}",
        f"{seconds:.2f}",
        ratio,
        str(resident),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check", action="store_true", help="fail if a goal is missed")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_files(folder := Path(name), args.seed)
        lines = [race(folder, *job) for job in jobs(folder)]
    print_table(HEADS, lines)
    return int(args.check and any("missed" in cell for line in lines for cell in line))


if __name__ == "__main__":
    sys.exit(main())
