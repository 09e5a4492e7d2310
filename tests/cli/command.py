"""Runs the kentron command that is on PATH."""

import csv
import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

CUSTOMERS = Path(__file__).resolve().parents[2] / "examples" / "customers.csv"
FIXTURES = Path(__file__).resolve().parent / "fixtures"
NUMBERS = FIXTURES / "numbers.csv"
MODEL_V1 = FIXTURES / "model-v1.json"
MIXED_MODEL_V1 = FIXTURES / "mixed-model-v1.json"


# The command as pip installs it, which reads Parquet files and workbooks too.
INSTALLED = (sys.executable, "-m", "kentron")


def run(
    *arguments: object, status: int = 0, program: Iterable[str] = ("kentron",), **options: Any
) -> subprocess.CompletedProcess[bytes]:
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60, **options}
    done = subprocess.run([*program, *map(str, arguments)], **options)
    assert done.returncode == status, done.stderr
    return done


def installed(*arguments: object, **options: Any) -> subprocess.CompletedProcess[bytes]:
    return run(*arguments, program=INSTALLED, **options)


def fit(*arguments: object, **options: Any) -> Any:
    """The JSON summary."""
    return json.loads(run("fit", *arguments, "--json", **options).stdout)


def refusal(*arguments: object, status: int = 1, **options: Any) -> str:
    """The one line of a command that must fail and leave no new file."""
    before = set(Path().iterdir())
    done = run(*arguments, status=status, **options)
    assert not done.stdout
    assert set(Path().iterdir()) == before
    (line,) = done.stderr.decode().splitlines()
    assert line.startswith("kentron: error: ")
    return line


def wait_until_reading(process: subprocess.Popen[bytes]) -> None:
    """Feeds it more than a pipe holds. Its outputs are open by then."""
    assert process.stdin is not None
    process.stdin.write(b"1\n" * (1 << 20))
    process.stdin.flush()


def write(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def read_csv(path: str | Path) -> NDArray[np.float64]:
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def write_columns(path: str, /, **columns: Iterable[object]) -> str:
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
    return path
