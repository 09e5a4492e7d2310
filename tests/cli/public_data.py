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
def test_a_real_table_with_no_options(name: str) -> None:
    right = TABLES[name]
    summary = fit(DATA / "tables" / name, "-k", 3)
    columns = summary["columns"]
    assert summary["rows"] == sum(summary["sizes"]) == right["rows"]
    for role in ("numeric", "categorical", "left_out"):
        assert [column["name"] for column in columns if column["role"] == role] == right[role]
    for column in columns:
        assert column["missing"] == right["missing"].get(column["name"], 0)
        if column["name"] in right["means"]:
            assert column["mean"] == pytest.approx(right["means"][column["name"]], abs=1e-6)
