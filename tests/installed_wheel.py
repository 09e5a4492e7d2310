"""What scripts/check-packages asks of the release wheel. It runs beside a copy of customers.csv."""

import subprocess
import sys
from importlib.metadata import files
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import pyarrow.csv
import pyarrow.parquet

import kentron

COMMAND = Path(sys.executable).with_name("kentron")


def start_up_seconds() -> float:
    """CPU time, since the machine may be busy."""
    before = getrusage(RUSAGE_CHILDREN)
    subprocess.run([COMMAND, "--version"], check=True, stdout=subprocess.DEVNULL)
    after = getrusage(RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


seconds = min(start_up_seconds() for _ in range(10))
print(f"the command starts in {1000 * seconds:.0f} ms")
assert seconds < 0.05

assert {"py.typed", "_core.pyi", "libtbb.txt"} <= {file.name for file in files("kentron")}
mapped = Path("/proc/self/maps").read_text().splitlines()
for library in ("libtbb", "libhwy", "libpng"):
    assert any(f"kentron.libs/{library}" in line for line in mapped), library

table = pyarrow.csv.read_csv("customers.csv")
pyarrow.parquet.write_table(table, "customers.parquet")
fit = [COMMAND, "fit", "customers.parquet", "-k", "4", "--model", "model.json"]
subprocess.run(fit, check=True, stdout=subprocess.DEVNULL)
labels = kentron.TableKMeans(4, ignore=["id", "joined"]).fit_predict(table)
assert (kentron.load("model.json").predict(table) == labels).all()
