"""Where Weka is wrong or fails. Each right value is worked out beside its test."""

import pytest
from weka_command import (
    MANHATTAN,
    UNSCALED,
    arff,
    centroids_in,
    error_in,
    labels,
    report,
    run,
    starts_in,
)


def test_a_median_passes_over_missing_cells() -> None:
    text = report("-N", 1, "-M", *MANHATTAN, table=arff([0, 2, 8, "?", "?", "?", "?"], x="real"))
    assert centroids_in(text, "x") == ["2", "2"]
    # Scaled, the cells are 0, 1/4 and 1. A gap is 3/4 from the median.
    assert error_in(text) == 1 / 4 + 0 + 3 / 4 + 4 * 3 / 4


def test_manhattan_weighs_the_median_and_the_error() -> None:
    text = report("-N", 1, *MANHATTAN, table=arff(["0,{2}", 1, "4,{5}"], x="real"))
    assert centroids_in(text, "x") == ["4", "4"]
    assert error_in(text) == 2 * 4 / 4 + 3 / 4


def test_distant_rows_still_go_to_the_nearest_center() -> None:
    table = arff([0, 2e5, 1e9, 1e9 + 2e5], x="real")
    a, b, c, d = labels(*UNSCALED, table=table)
    assert a == b != c == d
    assert error_in(report(*UNSCALED, table=table)) == 4 * 1e5**2


def test_an_empty_column_adds_nothing_to_an_unscaled_distance() -> None:
    table = arff(["0,?", "2,?", "100,?", "102,?"], x="real", y="real")
    assert error_in(report("-M", *UNSCALED, table=table)) == 4


def test_ranges_see_the_last_zeros_of_sparse_rows() -> None:
    table = arff(["{0 1,1 4}", "{0 1,1 2}", "{0 1}"], x="real", y="real")
    # y spans 0 to 4, so it is 1, 1/2 and 0. With a range of 2 to 4 the error would be 2.
    assert error_in(report("-N", 1, "-O", table=table)) == 0.5


def test_a_constant_column_stays_constant_when_filled() -> None:
    assert (0.1 + 0.1 + 0.1) / 3 != 0.1
    table = arff(["0,0.1", "0,?", "0,0.1", "1,0.1", "1,?"], x="real", y="real")
    assert error_in(report("-N", 1, table=table)) == pytest.approx(3 * 0.4**2 + 2 * 0.6**2)


def test_farthest_first_takes_weights_and_says_what_it_ignores() -> None:
    done = run("-init", 3, "-S", 4, table=arff(["0,{3}", 4, 100], x="real"))
    assert sorted(centroids_in(done.stdout, "x")[1:]) == ["1", "100"]
    assert "do not depend on -S" in done.stderr


@pytest.mark.parametrize("rows", [[7], [1, 1, 2, 2, 2], ["?"] * 9 + [1, 2]])
@pytest.mark.parametrize("seed", range(3))
def test_plus_plus_stops_when_distinct_rows_run_out(rows: list[object], seed: int) -> None:
    done = run("-init", 1, "-N", 4, "-M", "-S", seed, table=arff(rows, x="real"))
    assert sorted(starts_in(done.stdout)) == sorted(set(map(str, rows)))
    assert "of the 4 clusters" in done.stderr


def test_an_empty_column_that_ruins_the_run_is_named() -> None:
    done = run("-M", "-init", 3, table=arff(["0,?", "9,?"], x="real", y="real"))
    assert centroids_in(done.stdout, "x") == ["4.5", "4.5"]
    assert "the empty column 'y'" in done.stderr


def test_canopies_do_not_approximate_labels() -> None:
    table = arff([f"{i * 7 % 31},{i * i % 17}" for i in range(60)], x="real", y="real")
    assert report("-N", 5, "-C", "-t1", 0.01, table=table) == report("-N", 5, table=table)
