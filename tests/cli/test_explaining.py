import json
import os
import pty
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score

from command import CUSTOMERS, MIXED_MODEL_V1, fit, refusal, run, write, write_columns


def text(*arguments: object) -> str:
    out = run(*arguments).stdout.decode()
    assert max(map(len, out.splitlines())) <= 100
    return out


def write_blobs(groups: int) -> np.ndarray:
    rows, _ = make_blobs(600, 4, centers=groups, cluster_std=0.3, random_state=0)
    np.save("blobs.npy", rows)
    return np.asarray(rows)


@pytest.mark.parametrize("k", ["2..9", "auto"])
def test_a_range_finds_the_planted_k(k: str) -> None:
    rows = write_blobs(5)
    summary = fit("blobs.npy", "-k", k, "--out", "labels.npy")
    scores = {score["k"]: score for score in summary["choice"]["scores"]}
    assert summary["k"] == 5
    assert list(scores) == list(range(2, 10 if k == "2..9" else 17))
    right = calinski_harabasz_score(rows, np.load("labels.npy"))
    assert scores[5]["calinski_harabasz"] == pytest.approx(right, rel=1e-3)
    shown = text("fit", "blobs.npy", "-k", k)
    assert re.search(r"^ +5 .* chosen$", shown, re.MULTILINE)
    assert summary["choice"]["verdict"] in shown


def test_a_long_range_is_shortened() -> None:
    write_blobs(5)
    shown = text("fit", "blobs.npy", "-k", "1..60")
    ks = [int(k) for k in re.findall(r"^ +(\d+)  ", shown, re.MULTILINE)]
    assert len(ks) == 15
    assert {1, 5, 60} <= set(ks)
    assert "45 more k" in shown


@pytest.mark.parametrize("k", ["5..2", "0..3", "2..1000000000", "1..1", "2..", "..4", "2..3..4"])
def test_an_impossible_range_is_bad_usage(k: str) -> None:
    assert "range" in refusal("fit", "absent.csv", "-k", k, status=2)


def test_a_range_must_suit_the_rows_and_the_start() -> None:
    assert "400" in refusal("fit", CUSTOMERS, "-k", "399..401")
    assert "range" in refusal("fit", CUSTOMERS, "-k", "auto", "--init", "start.csv", status=2)


def test_the_progress_of_a_range() -> None:
    screen, terminal = pty.openpty()
    run("fit", CUSTOMERS, "-k", "auto", stderr=terminal)
    os.close(terminal)
    assert re.search(rb"\[[# ]{20}\] choosing k, \d+ tried", os.read(screen, 4096))
    os.close(screen)


def test_a_hand_worked_summary() -> None:
    write_columns(
        "t.csv",
        price=[10, 20, 30, 100],
        net=["no", "no", "no", "yes"],
        tv=["none", "none", "none", "cable"],
        left=["no", "no", "yes", "no"],
    )
    shown = text("fit", "t.csv", "-k", 2, "--describe", "left")
    assert "left = yes runs from 0% in cluster 1 to 33% in cluster 0." in shown
    assert [" ".join(line.split()) for line in shown.split("\n\n")[2].splitlines()] == [
        "Cluster 0: 3 rows, 75%",
        "net = no 100% against 75% and 1 column alike",
        "price 20 against 40",
        "left = yes 33% against 25% not clustered on",
    ]


@pytest.mark.parametrize(
    "options",
    ["", "--categories mode", "--metric manhattan", "--metric cosine", "--missing keep"],
)
@pytest.mark.parametrize("weights", ["", "--weights visits"])
def test_traits_and_described_columns_equal_those_of_pandas(options: str, weights: str) -> None:
    more = f"{options} {weights} --describe plan,income --tol 0 --out out.csv".split()
    summary = fit(CUSTOMERS, "-k", 4, *more)
    rows = pd.read_csv("out.csv")
    rows["weight"] = rows["visits"] if weights else 1.0

    def average(part: pd.DataFrame, column: str, category: str | None = None) -> object:
        part = part.dropna(subset=column)
        values = part[column] if category is None else part[column] == category
        return pytest.approx(np.average(values, weights=part["weight"]))

    plan, income = summary["described"]
    assert income["overall"] == average(rows, "income")
    for i, group in enumerate(summary["groups"]):
        own = rows[rows["cluster"] == i]
        assert group["share"] == pytest.approx(own["weight"].sum() / rows["weight"].sum())
        assert income["groups"][i] == average(own, "income")
        assert plan["groups"][i] == {c: average(own, "plan", c) for c in set(own["plan"])}
        assert group["traits"]
        for trait in group["traits"]:
            assert trait["value"] == average(own, trait["column"], trait.get("category"))
            assert trait["overall"] == average(rows, trait["column"], trait.get("category"))


@pytest.mark.parametrize("chosen", ["", "--columns age,basket", "--ignore plan,income"])
def test_describing_and_scoring_change_no_cluster(chosen: str) -> None:
    aside = fit(CUSTOMERS, *chosen.split(), "--describe", "income", "--truth", "plan")
    ignored = fit(CUSTOMERS, *chosen.split(), "--ignore", "income,plan")
    assert aside["centers"] == ignored["centers"]
    assert [column["name"] for column in aside["described"]] == ["income"]


@pytest.mark.parametrize("classes", [1, 3, 150])
def test_the_agreement_equals_scikit_learns(classes: int) -> None:
    rng = np.random.default_rng(0)
    truth = rng.integers(classes, size=2000)
    cells = [f"c{value}" if i % 50 or classes == 1 else "" for i, value in enumerate(truth)]
    write_columns("t.csv", x=truth + rng.normal(size=2000), truth=cells)
    found = fit("t.csv", "-k", 4, "--truth", "truth", "--out", "out.csv")["truth"]
    rows = pd.read_csv("out.csv").dropna()
    assert found["adjusted_rand"] == pytest.approx(adjusted_rand_score(rows.truth, rows.cluster))
    assert len(found["classes"]) == min(classes, 100)
    table = pd.crosstab(rows.truth, rows.cluster)
    assert found["confusion"] == table.loc[found["classes"]].to_numpy().tolist()


def test_describe_repeats_the_summary_of_the_fit() -> None:
    arguments = (CUSTOMERS, "-k", "2..5", "--describe", "member,age", "--truth", "plan")
    assert text("fit", *arguments, "--model", "m.json") == text("describe", "m.json")
    described = json.loads(run("describe", "m.json", "--json").stdout)
    fitted = fit(*arguments)
    assert set(fitted) - set(described) == {"profile", "notes", "warnings"}
    assert described == {key: fitted[key] for key in described}


def test_a_model_holds_no_identifiers_and_does_not_grow_with_the_rows() -> None:
    sizes = []
    for rows in (500, 50_000):
        x = np.random.default_rng(0).normal(size=rows)
        write_columns("t.csv", name=[f"person{i}" for i in range(rows)], x=x, y=-x)
        for more in ([], ["--categorical", "name"], ["--columns", "x"]):
            done = run("fit", "t.csv", "--describe", "name,y", *more, "--model", "m.json")
            assert b"'name' is not described: identifiers" in done.stderr
            assert "person" not in Path("m.json").read_text()
        sizes.append(Path("m.json").stat().st_size)
    assert sizes[1] < 1.1 * sizes[0]
    assert "does not hold classes" in refusal("fit", "t.csv", "--truth", "name")


def test_a_model_without_a_record_is_described_from_its_centers() -> None:
    shown = text("describe", MIXED_MODEL_V1, "--report", "r.html")
    assert "against the average center" in shown
    assert re.search(r"Cluster 1\n  color = red +75%  against 38%\n  tier = 2\n", shown)
    assert "color = red" in Path("r.html").read_text()


def test_the_summary_fits_a_terminal_whatever_the_names() -> None:
    rng = np.random.default_rng(0)
    columns = {f"{j}{'n' * 90}": rng.choice(["", "a" * 90, "b" * 90], 300) for j in range(30)}
    names = list(columns)
    write_columns("t.csv", **columns)
    for k in (8, 200):
        more = ("--describe", ",".join(names[:10]), "--truth", names[10])
        assert len(text("fit", "t.csv", "-k", k, *more).splitlines()) <= 110


def test_wrong_columns_are_refused() -> None:
    assert "no column 'x'" in refusal("fit", CUSTOMERS, "--describe", "x")
    assert "no column 'x'" in refusal("fit", CUSTOMERS, "--truth", "x", "--report", "r.html")
    assert "no column is left" in refusal("fit", write("t.csv", "a\n1\n2\n"), "--describe", "a")
    assert "weights" in refusal("fit", CUSTOMERS, "--weights", "age", "--truth", "age", status=2)
    assert "not a kentron model" in refusal("describe", CUSTOMERS, "--report", "r.html")
