"""Which columns are numbers, which are categories, and which are left out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pytest

from command import fit, refusal, run, write, write_columns

ROWS = 240
COUNT = range(ROWS)
SHUFFLED = np.random.default_rng(0).permutation(ROWS)
NOISE = np.random.default_rng(1).normal(size=ROWS).round(3)


def repeated(*values: object) -> list[object]:
    return [values[i % len(values)] for i in COUNT]


def with_noise(name: str, cells: Sequence[object]) -> str:
    return write_columns("t.csv", **{name: cells}, noise=NOISE[: len(cells)])


def judged(cells: Sequence[object], *options: str, name: str = "c") -> Any:
    return fit(with_noise(name, cells), "-k", 1, "--header", *options)["columns"][0]


LEFT_OUT = {
    "constant": [repeated(7), repeated("same")],
    "empty": [repeated(""), repeated("NA", "?")],
    "dates or times": [
        repeated("2024-01-31", "2024-02-01T10:00:00+01:00"),
        repeated("31/01/2024", "1/2/24 9:05 PM", ""),
        repeated("31.01.2024", "5 Jan 2024", "Jan 5, 2024", "05-Jan-24"),
        repeated("18.00.00", "9:30"),
        repeated(20240131, 20231201),
        [f"2024-01-01 00:00:00.{i}" for i in COUNT],
    ],
    "identifiers or free text": [
        [f"u{i}" for i in COUNT],
        [f"u{i % 101}" for i in COUNT],
        [f"u{i % 21}" for i in range(41)],
        [f"PC {i}" if i % 4 == 0 else 1000 + i for i in COUNT],
        [f"{10000 + i}-1234" if i % 10 == 0 else 10000 + i for i in COUNT],
    ],
    "mostly blank notes": [repeated("Called back twice today.", "Not at home.", "", "", "")],
    "numbers the rows": [COUNT, range(1880, 1901), SHUFFLED, [*range(1, 151), *range(1, 91)]],
}


@pytest.mark.parametrize(
    ("reason", "cells"), [(reason, cells) for reason, all in LEFT_OUT.items() for cells in all]
)
def test_a_column_is_left_out_with_its_reason(reason: str, cells: Sequence[object]) -> None:
    column = judged(cells)
    assert (column["role"], column["reason"]) == ("left_out", reason)
    assert column["missing"] == sum(cell in ("", "NA", "?") for cell in cells)
    assert f"Left out: c ({reason})" in run("fit", "t.csv", "-k", 1).stdout.decode()
    if reason != "empty":
        assert judged(cells, "--columns", "c")["role"] != "left_out"


@pytest.mark.parametrize(
    "cells",
    [
        sorted(NOISE),
        [i * i for i in COUNT],
        [i // 2 for i in COUNT],
        [i % 24 for i in COUNT],
        range(1, 13),
        repeated(0, 1),
        repeated(1.5, "-", "None", 2),
    ],
)
def test_a_measurement_stays_a_number(cells: Sequence[object]) -> None:
    assert judged(cells)["role"] == "numeric"


@pytest.mark.parametrize(
    "cells",
    [
        [f"u{i % 100}" for i in COUNT],
        [f"u{i % 21}" for i in range(42)],
        repeated("10-19", "20-29"),
        repeated("1.2.10", "1.2.11"),
        repeated("jan", "may"),
        repeated("wood", "wire", "", "", ""),
        repeated("None", "Low", "High"),
    ],
)
def test_labels_stay_categories(cells: Sequence[object]) -> None:
    column = judged(cells)
    assert (column["role"], column["missing"]) == ("categorical", cells.count(""))


@pytest.mark.parametrize(
    ("name", "role"), [("CustomerID", "left_out"), ("user_id", "left_out"), ("paid", "numeric")]
)
def test_a_key_is_known_by_its_name_when_it_skips_numbers(name: str, role: str) -> None:
    assert judged([1041, 17, 988], name=name)["role"] == role


@pytest.mark.parametrize(
    "cells",
    [
        [*repeated(0, 1, 2)[1:], "3+"],
        repeated(2, 4, "more"),
        repeated("Golf", "Polo", "Up", 911),
    ],
)
def test_named_steps_among_numbers_are_categories_with_a_note(cells: list[object]) -> None:
    summary = fit(with_noise("c", cells), "-k", 1)
    assert set(summary["centers"][0][0]) == set(map(str, cells))
    assert "'c' has both numbers and words" in summary["notes"][0]


@pytest.mark.parametrize(
    "cells",
    [
        [*NOISE[:5], "oops", *NOISE[6:]],
        [*repeated(1, 2, 3)[:5], "oops", *repeated(1, 2, 3)[6:]],
        [*NOISE[:5], *(NOISE[i] if i % 4 == 0 else "oops" for i in range(5, ROWS))],
    ],
)
def test_a_stray_word_is_refused_and_each_way_out_works(cells: list[object]) -> None:
    message = refusal("fit", with_noise("c", cells), "-k", 1)
    assert "line 7, column 'c': 'oops' is not a number" in message
    for option, value, role in [
        ("--na", "oops", "numeric"),
        ("--categorical", "c", "categorical"),
        ("--ignore", "c", "left_out"),
    ]:
        assert f"{option} '{value}'" in message
        assert judged(cells, option, value)["role"] == role


@pytest.mark.parametrize("value", ["x", "1"])
def test_one_value_and_blanks_is_a_presence_flag_that_parts_the_rows(value: str) -> None:
    write_columns("t.csv", flag=[value, "", "", value, ""], same=[3] * 5)
    assert fit("t.csv", "-k", 2)["centers"] == [[{"": 1}], [{value: 1}]]


def test_categories_match_by_value_and_keep_their_spelling() -> None:
    write("t.csv", "zip;x\n02134;1\n2134,0;2\n7;4\n9007199254740993;5\n9007199254740992;6\n")
    shares = fit("t.csv", "-k", 1, "--categorical", "zip")["centers"][0][0]
    assert shares == {"02134": 0.4, "7": 0.2, "9007199254740992": 0.2, "9007199254740993": 0.2}


def test_more_or_fewer_spellings_of_missing() -> None:
    write("t.csv", "x;region\n-200,0;NA\n1;EU\n3,5;EU\n-200;unknown\n")
    x, region = fit("t.csv", "-k", 1, "--na", "-200", "--na", "unknown")["columns"]
    assert (x["missing"], x["mean"], region["missing"]) == (2, 2.25, 2)
    assert "NA" in fit("t.csv", "-k", 1, "--no-usual-na")["centers"][0][1]


def test_iso_dates_that_are_asked_for_are_clustered_by_time() -> None:
    write("t.csv", "when\n1970-01-02\n1970-01-04T01:00+01:00\n")
    assert fit("t.csv", "-k", 1, "--columns", "when")["centers"] == [[2 * 86_400_000]]
    assert b"1970-01-03" in run("fit", "t.csv", "-k", 1, "--columns", "when").stdout


def test_when_nothing_is_left_the_reasons_are_given() -> None:
    write_columns("t.csv", n=COUNT, name=[f"u{i}" for i in COUNT], same=repeated(1))
    assert "'n': numbers the rows; 'name': identifiers" in refusal("fit", "t.csv")


def test_rows_that_are_all_alike_are_clustered_with_a_warning() -> None:
    assert fit(write("t.csv", "a,b\n1,x\n1,x\n"), "-k", 2)["warnings"]


def test_vectors_keep_every_column_and_are_filled_only_on_request() -> None:
    rows = np.column_stack([COUNT, np.zeros(ROWS), np.where(SHUFFLED < 9, np.nan, 2)])
    np.save("t.npy", rows)
    assert "NaN" in refusal("fit", "t.npy", "-k", 1)
    assert fit("t.npy", "-k", 1, "--missing", "fill")["centers"] == [[119.5, 0, 2]]


@pytest.mark.parametrize(
    ("last_row", "warning"),
    [
        ("a,7,2", None),
        ("a,55,12.5", "the last row looks like a row of totals"),
        (",-,-", "1 row has no value"),
    ],
)
def test_a_row_that_looks_wrong_gets_a_warning(last_row: str, warning: str | None) -> None:
    rows = "".join(f"{'ab'[i % 2]},{i},{i % 2 + 0.75}\n" for i in range(1, 11))
    warnings = fit(write("t.csv", f"c,x,y\n{rows}{last_row}\n"), "-k", 1)["warnings"]
    assert [warning in text for text in warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("name", "role"), [("Order Date", "left_out"), ("timestamp", "left_out"), ("update", "numeric")]
)
def test_a_date_saved_as_a_number_is_known_by_its_name(name: str, role: str) -> None:
    assert judged([45000, 45300, 45000], name=name)["role"] == role


@pytest.mark.parametrize(
    ("name", "first", "reason"),
    [
        ("store_id", 1000, "identifiers or free text"),
        ("Zip Code", 10000, "identifiers or free text"),
        ("created_at", 1_700_000_000, "dates or times"),
        ("wait_time", 1000, None),
        ("paid", 1000, None),
    ],
)
def test_the_name_tells_codes_and_times_from_measurements(
    name: str, first: int, reason: str | None
) -> None:
    assert judged([first + 7 * (i % 150) for i in COUNT], name=name).get("reason") == reason


def test_amounts_that_are_text_get_a_warning() -> None:
    path = with_noise("c", repeated("$1,200.50", "15 %"))
    (warning,) = fit(path, "-k", 1, "--categorical", "c")["warnings"]
    assert "column 'c' has amounts such as '$1,200.50'" in warning


@pytest.mark.parametrize("last_row", [";55;12,5", ";;12,50", "-;55;"])
def test_an_unlabelled_row_of_sums_is_passed_over(last_row: str) -> None:
    rows = "c;x;y\n" + "".join(f"{'ab'[i % 2]};{i};{i % 2},75\n" for i in range(1, 11))
    clean = fit(write("clean.csv", rows), "-k", 3)
    assert fit(write("t.csv", rows + last_row), "-k", 3) == clean
    assert b"holds totals" in run("fit", "t.csv", "-k", 3).stderr
    assert fit(write("t.csv", rows + ";55;12"), "-k", 3)["rows"] == 11


@pytest.mark.parametrize(
    ("usual", "slip"), [("family", "FAMILY"), ("Café Łódź", "CAFÉ łÓDŹ"), ("Да", "да"), ("u", "U.")]
)
def test_spellings_of_one_category_give_the_clean_result(usual: str, slip: str) -> None:
    clean = fit(with_noise("c", repeated(usual, "other", usual, usual)), "-k", 3)
    path = with_noise("c", repeated(slip, "other", usual, usual))
    found = fit(path, "-k", 3, "--model", "m.json")
    assert f"'{usual}' and '{slip}' are one category" in found.pop("notes")[0]
    assert {**found, "notes": []} == clean
    assert not run("predict", "m.json", write("new.csv", "c,noise\nOTHER,1\n")).stderr

    apart = fit(path, "-k", 1, "--categorical", "c")
    assert set(apart["centers"][0][0]) == {usual, slip, "other"}
    assert "count as two categories" in apart["warnings"][0]


def test_a_row_of_sums_is_found_below_many_rows() -> None:
    rows = "".join(f'"a\nb",{i % 7},{i % 5 - 1}\n' for i in range(350_000))
    assert fit(write("t.csv", f"c,x,y\n{rows},1050000,350000\n"), "-k", 1)["rows"] == 350_000


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("joined", [43466, 45260.5, ""], "dates or times"),
        ("Date of Birth", [9000, 36000], "dates or times"),
        ("born", [1950, 1999], None),
        ("created", [30_000, 90_000], None),
        ("salary", [31_000, 48_000], None),
        ("cluster", [0, 1], "labels of an earlier fit"),
        ("cluster_2", [0, 1, 2], "labels of an earlier fit"),
        ("cluster_2", [0, 1], None),
        ("cluster", [0.5, 3], None),
    ],
)
def test_name_and_range_tell_days_and_labels(name: str, cells: list[object], reason: str) -> None:
    summary = fit(with_noise(name, repeated(*cells)), "-k", 1)
    assert (summary["columns"][0].get("reason"), summary["notes"]) == (reason, [])


def test_numbers_that_may_be_days_get_a_note() -> None:
    path = with_noise("last order", repeated(43466, 45260))
    assert "dates from 2019-01-01 to 2023-11-30" in fit(path, "-k", 1)["notes"][0]
    assert fit(path, "-k", 1, "--columns", "last order")["notes"] == []
