"""Runs `kentron weka`, by default on a table that is given as text."""

import re
import subprocess
from collections.abc import Iterable

MANHATTAN = ("-A", "weka.core.ManhattanDistance")
UNSCALED = ("-A", "weka.core.EuclideanDistance -D")
ERROR = re.compile(r"(?:squared errors|cluster distances): (\S+)")


def arff(rows: Iterable[object], **types: str) -> str:
    header = [f"@attribute {name} {kind}" for name, kind in types.items()]
    return "\n".join(["@relation test", *header, "@data", *map(str, rows), ""])


def run(*flags: object, table: str = "", status: int = 0) -> subprocess.CompletedProcess[str]:
    command = ["kentron", "weka", *(["-t", "-"] if table else []), *map(str, flags)]
    done = subprocess.run(command, input=table, capture_output=True, text=True, timeout=60)
    assert done.returncode == status, done.stderr
    return done


def report(*flags: object, table: str = "") -> str:
    return run(*flags, table=table).stdout


def labels(*flags: object, table: str = "") -> list[int]:
    lines = report(*flags, "-p", 0, table=table).splitlines()
    return [int(line.split()[1]) for line in lines if line]


def error_in(text: str) -> float:
    (error,) = ERROR.findall(text)
    return float(error)


def centroids_in(text: str, column: str) -> list[str]:
    """The full data's value, then each cluster's."""
    (line,) = re.findall(rf"^{column} (.*)", text, re.M)
    return line.split()


def starts_in(text: str) -> list[str]:
    return re.findall(r"^Cluster \d+: (.*)", text, re.M)
