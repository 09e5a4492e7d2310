"""Time each feature through each interface, beside what a user would pick instead.

A time is the median of the runs that fit in 0.3 s, each with a new seed. A ratio is the peer's time
over kentron's. Against a command, a peer in Python is also charged for starting and importing.
Errors are compared in Python; the other interfaces give the same bits. Growth comes last.
"""

from __future__ import annotations

import argparse
import re
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from pathlib import Path

import numpy as np

import growth
from features import FEATURES
from harness import Inputs, Race, Run, print_table, processes, typical
from workloads import Source

# Two runs of Lloyd's algorithm from different starts can differ by nearly this much.
MOST_ERROR = 1.05
HEADS = ["Feature", "Interface", "Input", "Peer", "kentron, ms", "Peer, ms", "Ratio", "Goal"]
Clock = Callable[[Run], float]


@dataclass(frozen=True)
class Line:
    name: str
    interface: str
    race: Race
    ours: float
    theirs: float
    error: float | None

    @property
    def share_of_goal(self) -> float:
        return self.theirs / self.ours / self.race.goal

    @property
    def missed(self) -> bool:
        return self.share_of_goal < 1 or (self.error or 1) > MOST_ERROR

    def cells(self) -> list[str]:
        return [
            *(self.name, self.interface, self.race.shape, self.race.peer),
            *(f"{1000 * seconds:,.4g}" for seconds in (self.ours, self.theirs)),
            f"{self.theirs / self.ours:.1f}x",
            f"{self.race.goal:g}x" + (", missed" if self.missed else ""),
            f"{self.error:.4f}" if self.error else "",
        ]


@cache
def start_up(imports: str) -> Run:
    return min(
        (typical(processes(sys.executable, "-c", f"import {imports}")) for _ in range(2)),
        key=attrgetter("seconds"),
    )


@contextmanager
def inputs_for(name: str, seed: int, large: bool) -> Iterator[Inputs]:
    """They do not depend on which other features run."""
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    with tempfile.TemporaryDirectory() as folder:
        yield Inputs(Source(rng), large, Path(folder))


def run_race(name: str, race: Race, clock: Clock) -> Iterator[Line]:
    # The peer comes last, since its idle threads spin for a while.
    results = {interface: typical(runs) for interface, runs in race.ours.items()}
    theirs = typical(race.theirs)
    for interface, ours in results.items():
        as_script = race.imports and interface.endswith("command")
        their_time = clock(theirs) + (clock(start_up(race.imports)) if as_script else 0)
        error = ours.error / theirs.error if ours.error and theirs.error else None
        yield Line(name, interface, race, clock(ours), their_time, error)


def rank(chosen: Callable[[str], object], seed: int, clock: Clock) -> int:
    """Print the table, and return the number of goals missed."""
    lines: list[Line] = []
    for size in ("small", "large"):
        for title, feature in FEATURES.items():
            if not chosen(name := f"{title}, {size}"):
                continue
            print(name, file=sys.stderr)
            with inputs_for(name, seed, size == "large") as inputs:
                lines += run_race(name, feature(inputs), clock)
    if lines:
        lines.sort(key=attrgetter("share_of_goal"))
        print_table([*HEADS, "Error over the peer's"], [line.cells() for line in lines])
    return sum(line.missed for line in lines)


def grow(chosen: Callable[[str], object], seed: int, clock: Clock) -> int:
    """Print the table, and return the number of jobs that grow too fast."""
    lines = []
    for title, job in growth.JOBS.items():
        if chosen(name := f"growth of {title}"):
            print(name, file=sys.stderr)
            with inputs_for(name, seed, large=False) as inputs:
                lines.append(growth.measure(title, job, inputs, clock))
    if lines:
        print_table(growth.HEADS, [cells for cells, _ in lines])
    return sum(missed for _, missed in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="patterns, such as sparse, 'fit.*large' or growth")
    parser.add_argument("--seed", type=int, default=1, help="varies the shapes and the values")
    parser.add_argument("--check", action="store_true", help="fail if a goal is missed")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread on a busy machine")
    args = parser.parse_args()
    chosen = re.compile("|".join(args.names)).search
    names = [f"{title}, {size}" for title in FEATURES for size in ("small", "large")]
    if not any(map(chosen, [*names, *(f"growth of {title}" for title in growth.JOBS)])):
        parser.error(f"no name matches; the features are: {'; '.join(FEATURES)}")
    clock = attrgetter("cpu_seconds" if args.cpu_time else "seconds")
    missed = rank(chosen, args.seed, clock) + grow(chosen, args.seed, clock)
    print(f"Goals missed: {missed}")
    return int(args.check and missed > 0)


if __name__ == "__main__":
    sys.exit(main())
