import os
import pty
import subprocess
from pathlib import Path

import pytest
from weka_command import MANHATTAN, UNSCALED, arff, centroids_in, labels, report, run, starts_in

ROWS = ["0,red", "1,red", "?,red", "9,blue", "10,blue", "8,?", "9,blue"]
TABLE = arff(ROWS, x="real", c="{red,blue}")
CSV = "\n".join(["x,c", *ROWS])


@pytest.fixture(autouse=True)
def _work_in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def test_csv_gives_the_report_of_arff() -> None:
    assert report("-V", table=CSV) == report("-V", table=TABLE)


def test_listed_columns_are_printed_as_they_were_read() -> None:
    red, _, _, blue, *_ = labels(table=TABLE)
    lines = report("-p", "last,1", table=TABLE).splitlines()
    assert lines[2:4] == [f"2 {red} (?,red)", f"3 {blue} (9,blue)"]


def test_test_rows_are_matched_by_name_and_value() -> None:
    red, _, _, blue, *_ = labels(table=TABLE)
    Path("test.csv").write_text("c,extra,x\nblue,a,5\nred,b,5\ngreen,c,9\n")
    done = run("-T", "test.csv", "-p", 1, table=TABLE)
    assert done.stdout == f"0 {blue} (blue)\n1 {red} (red)\n2 {blue} (green)\n\n"
    assert "green" in done.stderr

    Path("test.csv").write_text("x\n5\n")
    assert "'c'" in run("-T", "test.csv", table=TABLE, status=1).stderr


@pytest.mark.parametrize(
    "flags", [(), ("-M",), MANHATTAN, ("-M", *UNSCALED), ("-A", "weka.core.EuclideanDistance -R 2")]
)
def test_a_saved_model_gives_the_same_labels(flags: tuple[str, ...]) -> None:
    Path("data.arff").write_text(TABLE)
    Path("data.csv").write_text(CSV)
    trained = report("-N", 3, *flags, "-d", "model.json", table=TABLE)
    right = labels("-N", 3, *flags, table=TABLE)
    assert labels("-l", "model.json", "-t", "data.arff") == right

    description, counts = trained.split("=== Clustering stats for training data ===")
    loaded = report("-l", "model.json", "-T", "data.arff")
    assert loaded.startswith(description)
    assert loaded.endswith("=== Clustering stats for testing data ===" + counts)

    subprocess.run(["kentron", "predict", "model.json", "data.csv", "--out", "out.csv"], check=True)
    assert [int(line[-1]) for line in Path("out.csv").read_text().splitlines()[1:]] == right


def test_a_failed_run_saves_no_model() -> None:
    run("-d", "model.json", "-T", "absent.arff", table=TABLE, status=1)
    assert not list(Path().iterdir())


def test_canopy_starts_are_the_largest_canopies() -> None:
    table = arff([0, 2, 50, 51, 52, 97, 98, 99, 100, 25], x="real")
    canopies = ("-init", 2, "-t2", 0.1)
    assert starts_in(report(*canopies, table=table)) == ["98.5", "51"]
    starts = starts_in(report(*canopies, "-N", 3, "-min-density", 4, table=table))
    assert starts[0] == "98.5"
    assert set(starts[1:]) < set(table.split())


@pytest.mark.parametrize(
    ("value", "printed"),
    [(0.03125, "0.0313"), (-0.09375, "-0.0938"), (-1e-9, "-0"), (1e15, "1000000000000000")],
)
def test_centroids_are_rounded_as_in_java(value: float, printed: str) -> None:
    assert centroids_in(report(table=arff([value], x="real")), "x") == [printed] * 2


@pytest.mark.parametrize(
    ("weight", "printed"), [(3, "3.0"), (1e7, "1.0E7"), (0.001, "0.001"), (1.25e-4, "1.25E-4")]
)
def test_sizes_are_printed_as_in_java(weight: float, printed: str) -> None:
    assert report(table=arff([f"1,{{{weight}}}"], x="real")).count(f"({printed})") == 2


def test_dates_print_in_their_own_pattern(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TZ", "XXX-1")
    table = arff(["1,'2 Jan 1970'"], x="real", day="date 'd MMM yyyy'")
    text = report("-do-not-check-capabilities", table=table)
    assert starts_in(text) == ["1,'2 Jan 1970'"]
    assert centroids_in(text, "day")[0] == str(23 * 3600 * 1000)


def test_a_csv_column_with_no_values_is_numeric() -> None:
    assert centroids_in(report("-N", 1, table="x,y\n1,\n3,NA\n"), "y") == ["0", "0"]


def test_latin_1_is_read() -> None:
    Path("old.arff").write_text(arff(["é"], c="{é}"), encoding="latin-1")
    assert starts_in(report("-t", "old.arff")) == ["é"]


def test_a_terminal_gets_no_escape_codes() -> None:
    Path("data.arff").write_text(arff([r"'\033[2J'"], c=r"{'\033[2J'}"))
    ours, theirs = pty.openpty()
    subprocess.run(["kentron", "weka", "-t", "data.arff"], stdout=theirs, stderr=theirs, check=True)
    shown = os.read(ours, 65536)
    assert b"\\x1b[2J" in shown
    assert b"\x1b" not in shown


def test_help_needs_no_data() -> None:
    assert "-init 0..3" in report("-h")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-N", 0], "-N takes a whole number from 1"),
        (["-S", 2**31], "-S takes a whole number"),
        (["-N", 2, "-N", 3], "-N is given twice"),
        (["-init"], "-init needs a value"),
        (["-t2", "far"], "-t2 takes a number"),
        (["-k", 2], "'-k' is not a flag"),
        (["-A", "weka.core.ChebyshevDistance"], "-A takes"),
        (["-A", "weka.core.EuclideanDistance -R 1-3"], "-R names column 3"),
        (["-p", "1-"], "-p names columns from 1"),
        (["-c", "last", "-x", 5], "-c cannot be used with -x"),
        (["-l", "model.json", "-p", 0, "-N", 2], "'-N' cannot be used with -l"),
        (["-l", "model.json"], "-l needs rows"),
    ],
)
def test_bad_usage(flags: list[object], message: str) -> None:
    done = run(*flags, table=TABLE, status=2)
    assert message in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        (TABLE + "1,green", [], "standard input: line 12: expected a label"),
        (arff([], x="real"), [], "no rows"),
        (arff(["a"], s="string"), [], "'s' is a string attribute"),
        (arff(["?"], c="{}"), [], "'c' has no labels"),
        (arff(["?"], d="date"), [], "-do-not-check-capabilities"),
        (TABLE, ["-c", 1], "'x', is not nominal; declare its labels"),
        ("x,y\n0.5,1\n1,2", ["-c", 1], "'x', is not nominal; -c takes"),
        (arff(["a"], c="{a}"), ["-c", 1], "no column is left"),
    ],
)
def test_bad_data(table: str, flags: list[object], message: str) -> None:
    done = run(*flags, table=table, status=1)
    assert message in done.stderr
    assert not done.stdout
