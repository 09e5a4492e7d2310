"""Each Arrow type, read back through a fit that gives every row its own center."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from kentron import TableKMeans

WORDS = ["a", None, "just 12 long", "longer than twelve bytes", "żółw", "a"]
DECIMALS = [Decimal("0.10"), None, Decimal("-1234567.89"), Decimal("0.00"), Decimal("-0.01")]
LONG = "-" + "7" * 15 + "." + "3" * 50
MOMENTS = [datetime(1960, 5, 6, 7, 8, 9), None, datetime(2024, 1, 31)]


def as_read(column):
    """What kentron takes the cells for, with None for a gap."""
    table = pa.table({"key": np.arange(len(column)) * 1e30, "x": column})
    model = TableKMeans(
        len(table), columns=["key", "x"], scale="none", missing="keep", categories="mode"
    )
    labels = model.fit_predict(table)
    cells = model.cluster_centers_["x"].take(labels).to_pylist()
    return [None if cell != cell else cell for cell in cells]


def in_pieces(values, kind):
    """Batches that are empty, or that start within their buffers and within a byte of bits."""
    array = pa.array([values[0]] * 11 + values, kind)
    return pa.chunked_array([array[11:12], array[:0], array[12:]])


@pytest.mark.parametrize("kind", [f"{sign}int{n}" for sign in ("", "u") for n in (8, 16, 32, 64)])
def test_integers(kind):
    values = [int(np.iinfo(kind).min), None, int(np.iinfo(kind).max), 7]
    assert as_read(in_pieces(values, kind)) == [v and float(v) for v in values]


@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
def test_floats(kind):
    values = np.array([-1.1, 2**-24, 65504, np.nan, 0], kind)
    expected = [None if np.isnan(value) else float(value) for value in values]
    assert as_read(pa.array(values)) == expected


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        *[(kind, WORDS, WORDS) for kind in (pa.string(), pa.large_string(), pa.string_view())],
        (pa.bool_(), [True, None, False, False], ["True", None, "False", "False"]),
        *[
            (kind(9, 2), DECIMALS, [0.1, None, -1234567.89, 0, -0.01])
            for kind in (pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256)
        ],
        (pa.decimal256(70, 50), [Decimal(LONG), 1], [float(LONG), 1]),
        (pa.decimal128(5, -3), [Decimal("12E3"), Decimal("-1E3")], [12000, -1000]),
        *[(pa.timestamp(unit), MOMENTS, MOMENTS) for unit in ("s", "ms", "us", "ns")],
        (pa.timestamp("s", "Asia/Tokyo"), [0, 60], [datetime(1970, 1, 1, 0, n) for n in (0, 1)]),
        *[
            (kind, [date(1969, 1, 2), date(2024, 1, 31)], [datetime(1969, 1, 2), MOMENTS[2]])
            for kind in (pa.date32(), pa.date64())
        ],
        *[
            (kind, [time(1, 2), time(23)], [datetime(1970, 1, 1, 1, 2), datetime(1970, 1, 1, 23)])
            for kind in (pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns"))
        ],
        *[
            (pa.duration(unit), [timedelta(minutes=2), timedelta()], [120, 0])
            for unit in ("s", "ns")
        ],
    ],
    ids=lambda value: str(value) if isinstance(value, pa.DataType) else "",
)
def test_other_types(kind, values, expected):
    assert as_read(in_pieces(values, kind)) == expected


def test_dictionaries_that_differ_between_batches():
    def batch(indices, entries):
        return pa.DictionaryArray.from_arrays(pa.array(indices, pa.uint8()), entries)

    batches = [batch([0, 2, 1, 0, None], ["x", "NA", None]), batch([1, 3], ["u", "x", "v", "y"])]
    assert as_read(pa.chunked_array([batches[0][1:], batches[1]])) == [
        None,
        "NA",
        "x",
        None,
        "x",
        "y",
    ]
    assert as_read(batch([1, 0, 1], [2**60, 2**60 + 1])) == [str(2**60 + n) for n in (1, 0, 1)]
    assert as_read(batch([1, 0, 1], [0.5, 2.0])) == ["2", "0.5", "2"]


def test_a_batch_with_an_offset_of_its_own():
    records = pa.array([{"x": x, "y": y} for x, y in zip([9, 1, 2, 7], "cabb", strict=True)])
    model = TableKMeans(1).fit(pa.chunked_array([records[1:]]))
    assert model.cluster_centers_.to_pylist() == [
        pytest.approx({"x": 10 / 3, "y=a": 1 / 3, "y=b": 2 / 3})
    ]


@pytest.mark.parametrize(
    ("column", "what"),
    [
        (pa.array([[1], [2]]), "lists"),
        (pa.array([{"a": 1}, {"a": 2}]), "records"),
        (pa.array([b"a", b"b"]), "bytes"),
        (pa.array(pandas.period_range("2024-01", periods=2, freq="M").array), ".*pandas.period"),
        (pa.RunEndEncodedArray.from_arrays([1, 2], [5, 6]), ".*'\\+r'"),
    ],
)
def test_other_types_are_refused_by_name_unless_ignored(column, what):
    table = pa.table({"odd": column, "x": [1, 3]})
    with pytest.raises(ValueError, match=f"column 'odd' holds {what}"):
        TableKMeans(1).fit(table)
    assert TableKMeans(1, ignore="odd").fit(table).cluster_centers_.to_pydict() == {"x": [2]}


def test_what_is_no_table_is_refused():
    def failing():
        yield pa.record_batch({"x": [1, 2]})
        raise OSError("the disk is gone")

    for data, message in [
        (pa.chunked_array([[1, 2]]), "one column"),
        (pa.table([[1], [2]], names=["x", "x"]), "two columns are named 'x'"),
        (pa.chunked_array([[{"x": 1}, None]]), "index 1 is null"),
        (pa.RecordBatchReader.from_batches(pa.schema({"x": "int64"}), failing()), "disk is gone"),
    ]:
        with pytest.raises(ValueError, match=message):
            TableKMeans(1).fit(data)


@pytest.mark.filterwarnings("ignore:left out")
def test_many_rows_in_uneven_batches_on_any_threads():
    rng = np.random.default_rng(0)
    amounts = rng.normal(size=30_000).round(3)
    others = {"word": rng.choice(["a", "b"], 30_000), "nothing": pa.nulls(30_000)}
    whole = TableKMeans(3, n_threads=1).fit(pa.table({"amount": amounts, **others}))
    batches = pa.table({"amount": amounts.astype(str), **others}).to_batches(777)
    cut = TableKMeans(3, n_threads=3).fit(pa.Table.from_batches(batches))
    assert (cut.inertia_, cut.left_out_) == (whole.inertia_, {"nothing": "empty"})
    assert_array_equal(cut.labels_, whole.labels_)
