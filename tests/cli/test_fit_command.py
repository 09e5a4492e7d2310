import os
import pty
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans

from command import NUMBERS, fit, read_csv, refusal, run, write


@pytest.mark.parametrize("scale", ["standard", "range", "none"])
def test_a_fit_from_given_centers_equals_scikit_learns(scale: str) -> None:
    rows = read_csv(NUMBERS)
    spreads = {"standard": rows.std(axis=0), "range": np.ptp(rows, axis=0), "none": np.ones(5)}
    spread = spreads[scale]
    spread[4] = 1  # a 0/1 column
    np.save("start.npy", rows[:4])
    right = KMeans(4, init=rows[:4] / spread, tol=0).fit(rows / spread)

    summary = fit(NUMBERS, "--init", "start.npy", "--tol", 0, "--scale", scale, "--out", "l.npy")

    assert np.load("l.npy").tolist() == right.labels_.tolist()
    assert summary["sizes"] == np.bincount(right.labels_).tolist()
    assert summary["error"] == pytest.approx(right.inertia_)
    np.testing.assert_allclose(summary["centers"], right.cluster_centers_ * spread, atol=1e-9)
    assert [column["mean"] for column in summary["columns"]] == pytest.approx(rows.mean(axis=0))


def test_default_scaling_depends_on_the_file_and_the_metric() -> None:
    np.save("rows.npy", read_csv(NUMBERS))
    assert fit(NUMBERS, "-k", 2)["scale"] == "standard"
    assert fit(NUMBERS, "-k", 2, "--metric", "cosine")["scale"] == "none"
    assert fit("rows.npy", "-k", 2)["scale"] == "none"


def test_scaling_survives_constant_huge_and_tiny_columns() -> None:
    rows = "a,b,c\n0.1,1e300,1e-300\n0.1,3e300,3e-300\n0.1,2e300,2e-300\n"
    summary = fit(write("t.csv", rows), "-k", 1, "--columns", "a,b,c")
    np.testing.assert_allclose(summary["centers"], [[0.1, 2e300, 2e-300]])
    assert summary["error"] == pytest.approx(6)


def test_a_weight_counts_as_repeated_rows() -> None:
    weighted = fit(write("w.csv", "x,w\n1,3\n5,1\n1e9,0\n"), "-k", 1, "--weights", "w")
    repeated = fit(write("r.csv", "x\n1\n1\n1\n5\n"), "-k", 1)
    assert weighted["centers"][0] == pytest.approx([2])
    assert weighted["error"] == pytest.approx(repeated["error"])


def test_threads_do_not_change_a_bit() -> None:
    np.savetxt("t.csv", np.random.default_rng(0).lognormal(size=(30_000, 3)), delimiter=",")
    one, four = (run("fit", "t.csv", "--threads", n, "--model", "-").stdout for n in (1, 4))
    assert one == four


def test_columns_are_chosen_by_name() -> None:
    write("t.csv", 'id,"a,b",c,d\nu,1,2,3\nv,3,6,9\n')
    chosen = fit("t.csv", "-k", 1, "--columns", 'd,"a,b"')
    ignored = fit("--ignore", "id", "--ignore", "c", "t.csv", "-k", 1)
    for summary in (chosen, ignored):
        assert summary["centers"] == [[2, 6]]
        assert [column["role"] for column in summary["columns"]] == ["left_out", "numeric"] * 2
    assert "Left out: id (in --ignore)" in run("fit", "t.csv", "-k1", "--ignore=id").stdout.decode()


def test_the_summary_stays_short() -> None:
    np.save("wide.npy", np.random.default_rng(0).normal(size=(1000, 1000)).astype("f4"))
    text = run("fit", "wide.npy", "-k", 1000, "--init", "random").stdout.decode()
    assert len(text.splitlines()) <= 30
    assert max(map(len, text.splitlines())) <= 100
    assert "980 more clusters" in text


def test_progress_shows_on_a_terminal_only() -> None:
    assert run("fit", NUMBERS).stderr == b""
    screen, terminal = pty.openpty()
    run("fit", NUMBERS, stderr=terminal)
    os.close(terminal)
    assert re.search(rb"\[[# ]{20}\]", os.read(screen, 4096))
    os.close(screen)


def test_help_and_version() -> None:
    assert re.fullmatch(rb"kentron \d+\.\d+\.\d+\n", run("--version").stdout)
    assert b"Examples:" in run("--help").stdout
    assert b"weka" in run("--help").stdout
    assert b"--restarts" in run("fit", "--help").stdout
    assert b"--distance" in run("predict", "--help").stdout


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("-k 0", "k"),
        ("-k 2.5", "'2.5'"),
        ("--seed -1", "'-1'"),
        ("--tol nan", "tol"),
        ("--threads -1", "threads"),
        ("--metric taxi", "taxi"),
        ("--init best", "best"),
        ("--scale z", "'z'"),
        ("--effort most", "'most'"),
        ("--categories all", "'all'"),
        ("--missing drop", "'drop'"),
        ("--missing keep --metric cosine", "cosine"),
        ("--out rows.arff", "ARFF"),
        ("--clusters 3", "--clusters"),
        ("--header --no-header", "--header"),
        ("--json --out -", "standard output"),
        ("--out a.csv --centers ./a.csv", "two outputs"),
    ],
)
def test_bad_usage_is_found_before_the_file_is_opened(options: str, word: str) -> None:
    assert word in refusal("fit", "absent.csv", *options.split(), status=2)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a\n1\n2\n", "-k 3", "3"),
        ("a,b\n1,x\n2,3\n", "-k 1", "line 2, column 'b': 'x' is not a number"),
        ("a,b\n1,\n2,\n", "-k 1 --columns a,b", "column 'b' has no values"),
        ("a,w\n1,2\n2,\n", "-k 1 --weights w", "line 3, column 'w'"),
        ("a,b\n1,2\n", "-k 1 --ignore c", "no column 'c'; the columns are 'a', 'b'"),
        ("a,b\n1,2\n", "-k 1 --ignore a,b", "no column is left"),
        ("a,w\n1,2\n\n2,-1\n", "-k 1 --weights w", "line 4, column 'w'"),
        ("a,w\n1,0\n", "-k 1 --weights w", "every weight"),
    ],
)
def test_bad_data_gets_one_message_and_no_output(content: str, options: str, message: str) -> None:
    line = refusal("fit", write("t.csv", content), *options.split(), "--out", "out.csv")
    assert line.startswith("kentron: error: t.csv: ")
    assert message in line


def test_a_file_that_cannot_be_read_is_named() -> None:
    Path("folder").mkdir()
    assert "absent.csv: cannot be read" in refusal("fit", "absent.csv")
    assert "folder: the folder has no data files" in refusal("fit", "folder")
    assert "folder: cannot be read" in refusal("describe", "folder")
    assert "start.csv: cannot be read" in refusal("fit", NUMBERS, "--init", "start.csv")


def test_a_row_without_a_direction_is_named_by_its_line():
    data = write("rows.csv", "x,y\n1,2\n0,0\n3,1\n")
    message = refusal("fit", data, "-k", 2, "--metric", "cosine")
    assert "rows.csv: line 3" in message
    assert "all zeros" in message
