"""Checks on public data, which is not part of the project. KENTRON_PUBLIC_DATA names its folder."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from command import fit, read_csv

DATA = Path(os.environ["KENTRON_PUBLIC_DATA"]).resolve()
TABLES = json.loads((DATA / "tables" / "expected.json").read_text())


def test_birch1() -> None:
    path = DATA / "quality" / "birch1.csv.gz"
    summary = fit(path, "-k", 100, "--scale", "none", "--out", "out.csv", "--centers", "c.csv")
    out = np.loadtxt("out.csv", delimiter=",")
    rows, labels = out[:, :2], out[:, 2].astype(int)
    squares = ((rows[:, None] - read_csv("c.csv")) ** 2).sum(axis=2)
    assert np.array_equal(rows, np.loadtxt(path, delimiter=","))
    assert np.array_equal(labels, squares.argmin(axis=1))
    assert summary["error"] == pytest.approx(squares.min(axis=1).sum())
    best_known = 9.277273556e13
    assert summary["error"] < 1.15 * best_known


@pytest.mark.parametrize("name", TABLES)
def test_the_complete_numeric_columns_of_a_real_table(name: str) -> None:
    right = TABLES[name]
    complete = [column for column in right["numeric"] if not right["missing"].get(column)]
    summary = fit(
        DATA / "tables" / name, "-k", 3, "--columns", ",".join(complete or ["Sample Number"])
    )
    means = {column["name"]: column.get("mean") for column in summary["columns"]}
    assert summary["rows"] == right["rows"]
    assert set(means) == {*right["numeric"], *right["categorical"], *right["left_out"]}
    for column in right["means"].keys() & complete:
        assert means[column] == pytest.approx(right["means"][column], abs=1e-6)
