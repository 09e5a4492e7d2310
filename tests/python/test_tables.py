"""TableKMeans: the command's results on data frames, and what it tells of them."""

import json
import pickle
import sys

import numpy as np
import pandas
import polars
import pyarrow
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from answers import assert_same_groups, fit, means, planted
from kentron import TableKMeans, TableWarning
from tables import CUSTOMERS, READERS, command, mixed, saved

pytestmark = pytest.mark.filterwarnings("ignore:left out")
TABLE = mixed()
SETTINGS = {
    "": {},
    "--categorical code --seed 3": {"categorical": "code", "random_state": 3},
    "--missing keep --categories mode --metric manhattan --scale range": {
        "missing": "keep",
        "categories": "mode",
        "metric": "manhattan",
        "scale": "range",
    },
    "--columns day,size,paid --weights count --describe city --truth code": {
        "columns": ["day", "size", "paid"],
        "weights": "count",
        "describe": "city",
        "truth": "code",
    },
    "--na 11 --na Oslo --ignore count --init random --restarts 2 --effort plain": {
        "na_values": [11, "Oslo"],
        "ignore": 3,
        "init": "random",
        "n_init": 2,
        "effort": "plain",
    },
}


@pytest.mark.parametrize("flags", SETTINGS)
def test_the_same_bits_as_the_command(flags, tmp_path):
    data, model, labels = (tmp_path / name for name in ("t.csv", "m.json", "l.npy"))
    TABLE.to_csv(data, index=False)
    command("fit", data, *flags.split(), "--model", model, "--out", labels)
    for name, read in READERS.items():
        found = TableKMeans(**SETTINGS[flags]).fit(read(data))
        assert saved(found, tmp_path) == json.loads(model.read_text()), name
        assert_array_equal(found.labels_, np.load(labels), name)
        assert_array_equal(found.predict(read(data)), found.labels_, name)


def test_no_column_is_left_out_in_silence():
    with pytest.warns(TableWarning, match=r"'name' \(identifiers.*'day' \(dates.*'unit'") as seen:
        model = TableKMeans(3, ignore="count").fit(TABLE)
    assert [warning.filename for warning in seen] == [__file__]
    assert "count" not in str(seen[0].message)
    assert model.left_out_ == {
        "name": "identifiers or free text",
        "day": "dates or times",
        "count": "in ignore",
        "unit": "constant",
    }


@pytest.mark.parametrize("convert", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_centers_and_profile_come_in_the_tables_kind_and_units(convert):
    table = convert({"age": [20, 22, 24, 70, 80], "plan": ["a", "a", "b", "b", "b"]})
    model = TableKMeans(2).fit(table)
    assert type(model.cluster_centers_) is type(model.profile()) is type(table)
    centers = pyarrow.table(model.cluster_centers_).to_pydict()
    assert list(centers) == ["age", "plan=a", "plan=b"]
    assert_allclose(list(centers.values()), [[22, 75], [2 / 3, 0], [1 / 3, 1]])
    line = pyarrow.table(model.profile()).to_pylist()[5]
    assert line.pop("contrast") > 0
    assert line == pytest.approx(
        {"cluster": 1, "rows": 2, "column": "plan", "category": "b", "value": 1, "overall": 0.6}
    )


def test_modes_and_dates_in_centers_and_as_a_start():
    days = pandas.to_datetime(["2020-01-01", "2020-01-03", "2024-06-01"])
    table = pandas.DataFrame({"day": days, "plan": ["a", "a", "b"]})
    model = TableKMeans(2, columns=["day", "plan"], categories="mode").fit(table)
    centers = model.cluster_centers_
    assert centers.astype(str).values.tolist() == [["2020-01-02", "a"], ["2024-06-01", "b"]]
    assert_array_equal(model.set_params(init=centers[::-1]).fit_predict(table), [1, 1, 0])


def test_an_index_is_no_feature():
    indexed = TABLE.set_index(np.random.default_rng(1).normal(size=len(TABLE)))
    expected = TableKMeans(3).fit(TABLE)
    for table in (indexed, pyarrow.Table.from_pandas(indexed)):
        model = TableKMeans(3).fit(table)
        assert (model.inertia_, list(model.feature_names_in_)) == (expected.inertia_, list(TABLE))


def test_an_array_is_a_table_without_names():
    numbers = TABLE[["size", "count", "code"]].astype(float)
    named = TableKMeans(3, categorical="code").fit(numbers)
    for array in (numbers.to_numpy(), np.ma.masked_invalid(numbers.to_numpy())):
        model = TableKMeans(3, categorical=2).fit(array)
        assert_array_equal(model.cluster_centers_, named.cluster_centers_)
    assert_array_equal(named.predict(numbers.to_numpy()), named.labels_)


def test_an_array_may_hold_texts():
    named, model = (TableKMeans(3).fit(data) for data in (TABLE, TABLE.to_numpy()))
    assert (model.inertia_, model.left_out_["column8"]) == (named.inertia_, "constant")
    assert_array_equal(named.predict(TABLE.values.tolist()), named.labels_)


def test_bins_are_categories():
    bins = pandas.DataFrame({"age": pandas.cut([5, 15, 15, 15], [0, 10, 20])})
    centers = TableKMeans(1).fit(bins).cluster_centers_
    assert centers.to_dict("list") == {"age=(0, 10]": [0.25], "age=(10, 20]": [0.75]}


def test_score_and_distances():
    weights = np.arange(len(TABLE)) % 4
    model = TableKMeans(3).fit(TABLE, sample_weight=weights)
    assert_allclose(-model.score(TABLE, sample_weight=weights), model.inertia_, rtol=1e-12)
    assert_allclose(model.distances(TABLE) ** 2 @ weights, model.inertia_, rtol=1e-12)


def test_a_search_over_a_pipeline_then_a_pickle():
    pipeline = make_pipeline(FunctionTransformer(), TableKMeans(ignore=["name", "day", "unit"]))
    search = GridSearchCV(pipeline, {"tablekmeans__n_clusters": [1, 3]}, cv=2).fit(TABLE)
    best = search.best_estimator_
    assert best[-1].n_clusters == 3
    assert_array_equal(pickle.loads(pickle.dumps(best)).predict(TABLE), best[-1].labels_)
    assert_array_equal(clone(best).fit_predict(TABLE), best[-1].labels_)


@pytest.mark.parametrize(
    ("table", "parameters", "message"),
    [
        (
            {"x": [*np.arange(30) / 7, "oops"]},
            {},
            r"'x', row index 30.*na_values=\['oops'\].*categorical=\['x'\].*ignore=\['x'\]$",
        ),
        ({"x": [[1], [2], [3]], "y": [1, 2, 4]}, {}, r"'x' holds lists.*ignore=\['x'\]"),
        ({"x": [1, 2, np.inf]}, {}, "row index 2: infinity"),
        ({"x": [1, 2, 4]}, {"ignore": "y"}, "no column 'y'"),
        ({"x": [1, 2, 4]}, {"ignore": "x"}, "in ignore; choose with columns$"),
        ({"x": [1, 2, 4]}, {"scale": "unit"}, "The 'scale' parameter"),
        ({"x": [1, 2, 4]}, {"columns": []}, "columns is empty"),
        ({"x": [1]}, {}, "n_samples=1 should be >= n_clusters=2"),
        ({"x": []}, {}, "no rows"),
    ],
)
def test_a_refusal_speaks_of_parameters_and_keeps_the_model(table, parameters, message):
    model = TableKMeans(2).fit(TABLE)
    with pytest.raises(ValueError, match=message):
        model.set_params(**parameters).fit(pandas.DataFrame(table))
    assert_array_equal(model.predict(TABLE), model.labels_)


def test_pandas_without_pyarrow_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match=r"needs pyarrow.*pip install 'kentron\[files\]'"):
        TableKMeans().fit(TABLE)
    assert TableKMeans(2).fit(polars.read_csv(CUSTOMERS)).n_features_in_ == 10


def test_the_report_and_summary_are_the_commands(tmp_path):
    pages = tmp_path / "command.html", tmp_path / "python.html"
    text = command("fit", CUSTOMERS, "-k", 4, "--report", pages[0])
    table = READERS["pandas"](CUSTOMERS)
    model = TableKMeans(4).fit(table)
    assert repr(model.summary()) == text
    report = model.report(pages[1])
    assert report.html == pages[0].read_text() == pages[1].read_text()
    assert 'srcdoc="&lt;!' in report._repr_html_()
    unpickled = pickle.loads(pickle.dumps(model))
    assert len(unpickled.report().html) < len(report.html)
    assert unpickled.report(data=table).html == report.html


def test_missing_values_do_not_spread():
    rows, groups, start = planted(24, np.outer([-10, 0, 10], np.ones(8)), 0.5)
    holed = pandas.DataFrame(rows.copy(), columns=list("abcdefgh"))
    for i in range(12):
        holed.iloc[10 * i, i % 4] = np.nan
    with pytest.raises(ValueError, match="TableKMeans"):
        fit(holed, start)
    model = TableKMeans(n_clusters=3, random_state=0).fit(holed)
    assert_same_groups(model.labels_, groups)
    assert_array_equal(model.predict(holed), model.labels_)
    centers, right = np.asarray(model.cluster_centers_, float), means(rows, model.labels_, 3)
    assert_allclose(centers, right, rtol=0, atol=2.0)
    assert_allclose(centers[:, 4:], right[:, 4:], rtol=0, atol=1e-12)
    assert np.isfinite(model.inertia_)


def test_categories_are_matched_by_value():
    words = {
        "color": ["red", "green", "blue"],
        "side": ["n", "s", "e"],
        "wood": ["oak", "elm", "ash"],
    }
    kinds = pandas.DataFrame({"size": [1.0, 1.0, 2.0], **words})
    as_category = dict.fromkeys(words, "category")
    groups = np.arange(30) % 3
    model = TableKMeans(n_clusters=3, random_state=0).fit(kinds.iloc[groups].astype(as_category))
    assert_same_groups(model.labels_, groups)
    recoded = kinds.assign(**{n: pandas.Categorical(v, categories=v) for n, v in words.items()})
    assert_array_equal(model.predict(recoded.iloc[:, ::-1]), model.labels_[:3])
    assert_array_equal(model.predict(kinds.iloc[[1]].astype(as_category)), model.labels_[[1]])
    with pytest.warns(TableWarning, match="has not seen, such as 'pink'"):
        labels = model.predict(kinds.assign(color="pink").astype(as_category))
    assert_array_equal(labels, model.labels_[:3])
