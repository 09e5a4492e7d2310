"""A mixed table, its readers, and the command to compare with."""

import json
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pandas
import polars
import pyarrow.csv

CUSTOMERS = Path(__file__).resolve().parents[2] / "examples" / "customers.csv"
# The last two differ only in how the accent is encoded.
CITIES = ["Oslo", "A rather long name", "Krak\u00f3w", "Krako\u0301w"]
READERS = {
    "pandas": pandas.read_csv,
    "pandas, nullable": partial(pandas.read_csv, dtype_backend="numpy_nullable"),
    "polars": partial(polars.read_csv, try_parse_dates=True),
    "pyarrow": pyarrow.csv.read_csv,
}


def mixed(rows=600):
    """Each kind of column, most with gaps."""
    rng = np.random.default_rng(0)
    group = rng.integers(0, 3, rows)

    def holed(values):
        return pandas.Series(values, dtype=object).mask(rng.random(rows) < 0.05)

    return pandas.DataFrame(
        {
            "name": holed([f"n{i}" for i in range(rows)]),
            "day": (np.datetime64("2024-01-01") + rng.integers(0, 900, rows)).astype(str),
            "size": holed(rng.normal(3 * group).round(6)),
            "count": rng.poisson(5 + group),
            "code": holed(10 ** ((group + (rng.random(rows) < 0.1)) % 3) + 1),
            "paid": holed(rng.random(rows) < 0.2 + 0.3 * group),
            "city": holed(np.array(CITIES)[group + (group == 2) * (rng.random(rows) < 0.5)]),
            "unit": "kg",
        }
    )


def command(*arguments):
    done = subprocess.run(["kentron", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def command_labels(model, data, folder):
    command("predict", model, data, "--out", folder / "labels.npy")
    return np.load(folder / "labels.npy")


def saved(model, folder):
    """All of a model's file that the command writes too."""
    model.save(folder / "saved.json")
    content = json.loads((folder / "saved.json").read_text())
    del content["attachment"]
    return content
