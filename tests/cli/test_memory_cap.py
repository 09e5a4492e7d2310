"""Data four times a cap on memory is fitted and labelled within that cap."""

import filecmp
import resource
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from command import run

CAP = 64 << 20
# A child's peak includes that of its parent at the fork, so the parent must be small.
PEAK = """
import resource, subprocess, sys
subprocess.run(["kentron", *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << 10)
"""


def save(name: str) -> None:
    """Its table takes four times the cap."""
    block = np.random.default_rng(0).integers(0, 999, (4096, 32)) / 8
    copies = 4 * CAP // block.nbytes
    if name.endswith(".npy"):
        np.save(name, np.tile(block, (copies, 1)))
    else:
        np.savetxt(name, block, "%g", ",")
        Path(name).write_bytes(Path(name).read_bytes() * copies)


@pytest.mark.parametrize("kind", ["npy", "csv"])
def test_four_times_the_cap(kind: str) -> None:
    data = Path(f"t.{kind}")
    save(data.name)
    fit = ("fit", data, "-k4", "--effort=plain", "--max-iter=2", "--threads=2")
    run(*fit, "--model", "free.json", "--out", f"free.{kind}", "--report", "free.html")
    for limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        capped = partial(resource.setrlimit, limit, (CAP, CAP))
        run(*fit, "--model", "capped.json", "--report", "capped.html", preexec_fn=capped)
        assert filecmp.cmp("capped.html", "free.html", shallow=False)
        assert filecmp.cmp("capped.json", "free.json", shallow=False)
    for command in (fit, ("predict", "free.json", data, "--threads=2")):
        measuring = (sys.executable, "-c", PEAK)
        peak = run(*command, "--memory", CAP, "--out", f"capped.{kind}", program=measuring).stdout
        assert int(peak) < CAP
        assert filecmp.cmp(f"capped.{kind}", f"free.{kind}", shallow=False)
    for file in Path().iterdir():
        file.unlink()


def test_a_bad_value_in_a_late_window_names_its_part_and_column() -> None:
    rows = np.random.default_rng(0).random((5000, 4))
    np.save("a.npy", rows)
    run("fit", "a.npy", "--ignore", "column1", "--model", "model.json")
    rows[4321, 2] = np.nan
    np.save("b.npy", rows)
    for command in (["fit", "--ignore", "column1"], ["predict", "model.json"]):
        refused = run(*command, "--memory", "64K", "a.npy", "b.npy", status=1).stderr.decode()
        assert "b.npy" in refused
        assert "row 4322, column 3: NaN cannot be clustered" in refused
