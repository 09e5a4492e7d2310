"""`kentron weka` beside Debian's Weka, as whole processes."""

from __future__ import annotations

import re
from functools import partial

from features.files import write_arff
from features.tables import customers
from harness import PIP_COMMAND, Feature, Inputs, Race, processes, shape_of

WEKA = ("java", "-cp", "/usr/share/java/weka.jar", "weka.clusterers.SimpleKMeans")


def reported_error(report: str) -> float:
    return float(re.findall(r"Number of iterations: \d+\n.*: (\S+)", report)[0])


def simple_k_means(distance: str, inputs: Inputs) -> Race:
    frame, k = customers(inputs, rows=50_000, gaps=0.05)
    data = write_arff(frame, inputs.folder / "table.arff")
    flags = ["-t", data, "-N", k, "-A", f"weka.core.{distance}Distance"]
    ours = {
        "command": processes("kentron", "weka", *flags, error=reported_error),
        "pip's command": processes(*PIP_COMMAND, "weka", *flags, error=reported_error),
    }
    theirs = processes(*WEKA, *flags, error=reported_error)
    return Race(shape_of(frame, k), "Weka", theirs, ours, goal=10)


FEATURES: dict[str, Feature] = {
    f"weka, {distance}": partial(simple_k_means, distance)
    for distance in ("Euclidean", "Manhattan")
}
