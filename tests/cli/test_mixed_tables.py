"""Fits of numbers, categories and gaps, against answers from NumPy and scikit-learn."""

import csv
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from command import CUSTOMERS, fit, refusal, run, write, write_columns

HEADER, *ROWS = csv.reader(CUSTOMERS.read_text().splitlines())
CELLS = dict(zip(HEADER, np.array(ROWS).T, strict=True))
NUMBERS = {
    name: np.where(CELLS[name] == "", "nan", CELLS[name]).astype(float)
    for name in ("age", "income", "visits", "basket")
}
CATEGORIES = {name: CELLS[name] for name in ("plan", "channel", "region", "member")}


def one_hot(cells: NDArray[Any]) -> NDArray[Any]:
    mode = Counter(cells[cells != ""]).most_common(1)[0][0]
    return np.where(cells == "", mode, cells)[:, None] == np.unique(cells[cells != ""])


def standardized(cells: NDArray[Any]) -> NDArray[Any]:
    return np.nan_to_num((cells - np.nanmean(cells)) / np.nanstd(cells))


# Age has too many categories to be expanded, so that the second case takes the mixed path.
@pytest.mark.parametrize("as_categories", [[], ["age"]])
def test_shares_equal_scikit_learn_on_one_hot_columns(as_categories: list[str]) -> None:
    encoded = np.column_stack(
        [standardized(cells) for name, cells in NUMBERS.items() if name not in as_categories]
        + [one_hot(CELLS[name]) for name in [*CATEGORIES, *as_categories]]
    )
    right = KMeans(5, init=encoded[:5], tol=0).fit(encoded)
    write("start.csv", "\n".join(map(",".join, [HEADER, *ROWS[:5]])))
    options = [word for name in as_categories for word in ("--categorical", name)]

    summary = fit(CUSTOMERS, "--init", "start.csv", "--tol", 0, "--out", "l.npy", *options)

    assert np.load("l.npy").tolist() == right.labels_.tolist()
    assert summary["error"] == pytest.approx(right.inertia_)
    costs = ((encoded - right.cluster_centers_[right.labels_]) ** 2).sum(axis=1)
    for i, center in enumerate(summary["centers"]):
        plans = CELLS["plan"][right.labels_ == i]
        assert center[4] == pytest.approx({p: np.mean(plans == p) for p in plans})
        assert center[3] == pytest.approx(NUMBERS["basket"][right.labels_ == i].mean())
        error = summary["profile"]["clusters"][i]["error"]
        assert error == pytest.approx(costs[right.labels_ == i].sum())


def test_the_profile_equals_numpys_on_rows_repeated_by_weight() -> None:
    weights = np.random.default_rng(0).integers(0, 4, len(ROWS))
    write_columns("t.csv", **CELLS, w=weights)
    summary = fit("t.csv", "-k", 3, "--weights", "w", "--metric", "manhattan", "--out", "l.npy")
    labels = np.load("l.npy")
    groups = [summary["profile"]["all"], *summary["profile"]["clusters"]]
    assert [group["weight"] for group in groups] == sorted(g["weight"] for g in groups)[::-1]
    for group, members in zip(groups, [labels >= 0, *(labels == i for i in range(3))], strict=True):
        rows = np.repeat(np.flatnonzero(members), weights[members])
        assert (group["rows"], group["weight"]) == (members.sum(), len(rows))
        found = {column["name"]: column for column in group["columns"]}
        for name, cells in NUMBERS.items():
            assert found[name]["missing"] == np.isnan(cells[rows]).sum()
            assert found[name]["mean"] == pytest.approx(np.nanmean(cells[rows]))
            assert found[name]["median"] == pytest.approx(np.nanmedian(cells[rows]))
            assert found[name]["deviation"] == pytest.approx(np.nanstd(cells[rows], ddof=1))
        for name, cells in CATEGORIES.items():
            counts = Counter(cells[rows])
            assert found[name]["missing"] == counts.pop("", 0)
            assert found[name]["counts"] == counts
    assert sum(group["error"] for group in groups[1:]) == pytest.approx(summary["error"])


@pytest.mark.parametrize(
    ("options", "center", "error"),
    [
        ("--categories mode", [4, "a"], (16 + 4 + 36) / 100 + 1),
        ("--categories mode --metric manhattan", [4, "a"], (4 + 2 + 6) / 10 + 1),
        ("--categories mode --missing keep", [4, "a"], (16 + 4 + 36 + 36 + 36) / 100 + 3),
        ("", [4, {"a": 0.8, "b": 0.2}], (16 + 4 + 36) / 100 + 4 * 0.08 + 1.28),
    ],
)
def test_one_hand_worked_cluster(options: str, center: list[Any], error: float) -> None:
    write("t.csv", "x,c\n0,a\n2,\n10,\n,a\n,b\n")
    summary = fit("t.csv", "-k", 1, "--scale", "range", *options.split())
    assert summary["centers"] == [[pytest.approx(value) for value in center]]
    assert summary["error"] == pytest.approx(error)


@pytest.mark.parametrize("name", ["c.csv", "c.npy"])
@pytest.mark.parametrize("options", ["", "--categories mode", "--metric manhattan --missing keep"])
def test_centers_with_categories_start_a_fit_where_it_ended(name: str, options: str) -> None:
    arguments = (CUSTOMERS, "--tol", 0, *options.split())
    first = fit(*arguments, "-k", 6, "--centers", name)
    again = fit(*arguments, "--init", name, "--max-iter", 1)
    assert first["sizes"] == sorted(first["sizes"], reverse=True)
    assert (again["sizes"], again["centers"]) == (first["sizes"], first["centers"])


def test_categories_in_centers_are_not_formulas_and_still_match() -> None:
    write("t.csv", "c,x\n=1+1,1\n=1+1,2\n=1+1,1\n'=2,7\n'=2,8\n-5,20\n")
    arguments = ("t.csv", "--categories", "mode", "--categorical", "c")
    first = fit(*arguments, "-k", 3, "--centers", "c.csv")
    written = [row[0] for row in csv.reader(Path("c.csv").read_text().splitlines())]
    assert written == ["c", "'=1+1", "''=2", "-5"]
    assert fit(*arguments, "--init", "c.csv")["centers"] == first["centers"]
    assert "category 'z'" in refusal("fit", *arguments, "--init", write("c.csv", "c,x\nz,1\n"))


def test_categories_cannot_send_escape_codes() -> None:
    text = run("fit", write("t.csv", "c,x\n\x1b[2J,1\nb,2\n"), "-k", 2).stdout
    assert b"\\x1b[2J" in text
    assert b"\x1b" not in text


def test_the_cosine_names_a_column_that_it_cannot_take() -> None:
    arguments = ("fit", CUSTOMERS, "--metric", "cosine", "--categorical", "age")
    assert "column 'age'" in refusal(*arguments)


def test_ten_thousand_categories_cost_no_one_hot_matrix() -> None:
    rows = 50_000  # 4 GB as a dense matrix
    x = np.random.default_rng(0).normal(size=rows).round(2)
    write_columns("t.csv", code=[f"c{i % 10_000}" for i in range(rows)], x=x)
    command = ["kentron", "fit", "t.csv", "-k", "5", "--columns", "code,x", "--json"]
    # A child inherits its parent's peak memory, so its parent is a fresh, small process.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    kilobytes = int(subprocess.check_output([sys.executable, "-c", measure, *command]))
    assert kilobytes < 500_000
    code = fit(*command[2:-1])["profile"]["all"]["columns"][0]
    assert (code["distinct"], len(code["counts"])) == (10_000, 100)


ARFF = """% weather
@relation w
@attribute day date yyyy-MM-dd
@attribute sky {NA,rain,'clear sky',snow}
@attribute heat numeric
@data
2024-01-01,rain,2,{3}
{0 2024-01-02,2 6}
2024-01-03,'clear sky',? % late
"""


def test_arff_brings_its_weights_and_its_own_gaps() -> None:
    summary = fit(write("t.arff", ARFF), "-k", 1)
    assert summary["centers"] == [[pytest.approx({"rain": 0.6, "NA": 0.2, "clear sky": 0.2}), 3]]
    assert summary["columns"][0]["reason"] == "dates or times"
    assert "line 9" in refusal("fit", "t.arff", "-k", 1, "--weights", "heat")


def test_arff_is_written_as_arff_or_as_csv() -> None:
    run("fit", write("t.arff", ARFF), "-k", 1, "--out", "o.arff", "--model", "m.json")
    assert Path("o.arff").read_text() == (
        ARFF.replace("@data", "@attribute cluster {0}\n@data")
        .replace("2,{3}", "2,0,{3}")
        .replace("2 6}", "2 6,3 0}")
        .replace("? %", "?,0 %")
    )
    run("predict", "m.json", "t.arff", "--out", "o.csv")
    assert list(csv.reader(Path("o.csv").read_text().splitlines())) == [
        ["day", "sky", "heat", "cluster"],
        ["2024-01-01", "rain", "2", "0"],
        ["2024-01-02", "NA", "6", "0"],
        ["2024-01-03", "clear sky", "", "0"],
    ]
    # The category NA, which ARFF declares, is no gap in a CSV file either.
    for source in ("t.arff", "o.csv"):
        run("predict", "m.json", source, "--distance", "--out", "d.csv")
        distance = float(Path("d.csv").read_text().splitlines()[2].split(",")[-1])
        assert distance**2 == pytest.approx(0.8**2 + 0.6**2 + 0.2**2 + 3)
