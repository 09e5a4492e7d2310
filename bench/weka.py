"""The whole process of `kentron weka` beside that of Weka, on a table of numbers and categories.

It needs `java` and `kentron` on PATH, and Debian's `weka` package or another weka.jar.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

NUMBERS = 8
CATEGORIES = 8
LABELS = ["red", "green", "blue", "black", "white"]
GROUPS = 10
MISSING = 0.05


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    iterations: int
    error: float


def write_table(path: Path, rows: int) -> None:
    """Row by row: a child's peak memory is never reported below that of this process."""
    draw = random.Random(0)
    groups = [
        ([draw.gauss(0, 1) for _ in range(NUMBERS)], draw.choices(LABELS, k=CATEGORIES))
        for _ in range(GROUPS)
    ]
    with path.open("w") as file:
        file.write("@relation mixed\n")
        file.writelines(f"@attribute x{j} numeric\n" for j in range(NUMBERS))
        file.writelines(f"@attribute c{j} {{{','.join(LABELS)}}}\n" for j in range(CATEGORIES))
        file.write("@data\n")
        for _ in range(rows):
            means, modes = draw.choice(groups)
            cells = [f"{draw.gauss(mean, 1):.4f}" for mean in means]
            cells += [mode if draw.random() < 0.6 else draw.choice(LABELS) for mode in modes]
            print(*("?" if draw.random() < MISSING else cell for cell in cells), sep=",", file=file)


def measure(command: list[str]) -> Run:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        report = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - began
    found = re.search(r"Number of iterations: (\d+)\n.*: (\S+)", report)
    if found is None:
        raise SystemExit(f"no report came from: {' '.join(command)}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6, int(found[1]), float(found[2]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5, help="the fastest run counts")
    parser.add_argument("--jar", default="/usr/share/java/weka.jar")
    arguments = parser.parse_args()
    programs = {
        "Weka": ["java", "-cp", arguments.jar, "weka.clusterers.SimpleKMeans"],
        "kentron": ["kentron", "weka"],
    }
    heads = ["Distance", "Program", "Seconds", "CPU seconds", "Peak MB", "Iterations", "Error"]
    print(f"| {' | '.join(heads)} | Speed |\n{'| --- ' * (len(heads) + 1)}|")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "mixed.arff"
        write_table(table, arguments.rows)
        for distance in ["Euclidean", "Manhattan"]:
            flags = ["-t", str(table), "-N", str(GROUPS), "-A", f"weka.core.{distance}Distance"]
            runs = {
                name: min(measure(command + flags) for _ in range(arguments.repeats))
                for name, command in programs.items()
            }
            for name, run in runs.items():
                print(
                    f"| {distance} | {name} | {run.seconds:.3f} | {run.cpu_seconds:.3f} "
                    f"| {run.megabytes:.0f} | {run.iterations} | {run.error:.10g} "
                    f"| {runs['Weka'].seconds / run.seconds:.1f}x |"
                )


if __name__ == "__main__":
    main()
