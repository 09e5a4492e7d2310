"""Frames whose types or later changes could mislead."""

import subprocess
import uuid

import numpy as np
import pandas as pd
import pytest

import kentron
from kentron import TableKMeans

X = np.random.default_rng(0).normal(size=200)


@pytest.mark.filterwarnings("ignore:1 row has no value")
def test_a_fractional_sentinel_is_found_in_float32():
    frame = pd.DataFrame({"t": np.float32([1, 2, 3, -99.9])})
    assert TableKMeans(1, na_values=-99.9).fit(frame).cluster_centers_["t"][0] == 2


@pytest.mark.parametrize("rows", [200, 2000])
def test_columns_that_are_left_out_get_their_true_reason(rows):
    amounts = [f"${1000 + 17.25 * i:,.2f}" for i in range(rows)]
    keys = [uuid.UUID(int=7**i % 2**128) for i in range(rows)]
    frame = pd.DataFrame({"x": np.resize(X, rows), "paid": amounts, "key": keys})
    with pytest.raises(ValueError, match="an amount held as text"):
        TableKMeans(2).fit(pd.DataFrame({"paid": X})).predict(frame)
    with pytest.warns(UserWarning, match="left out"):
        reasons = TableKMeans(2).fit(frame).left_out_
    assert reasons == {
        "paid": "numbers that are held as text or categories",
        "key": "identifiers or free text",
    }


def test_the_report_shows_the_frame_as_it_was_fitted():
    frame = pd.DataFrame({"x": X, "z": X**2})
    model = TableKMeans(2).fit(frame)
    before = str(model.report())
    frame.loc[:, "x"] = 777.0
    assert str(model.report()) == before


def test_a_share_does_not_hide_a_column_of_its_name():
    frame = pd.DataFrame({"c=a": X, "c": ["a", "b"] * 100})
    assert list(TableKMeans(1).fit(frame).cluster_centers_) == ["c=a", "c=a_", "c=b"]


def test_a_mask_is_not_taken_for_positions():
    with pytest.raises(ValueError, match="mask"):
        TableKMeans(2, columns=[True, False]).fit(pd.DataFrame({"x": X, "z": X}))


def test_rare_outcomes_and_weights_are_worded_so():
    frame = pd.DataFrame({"x": np.repeat([0.0, 9.0], 1000), "w": np.repeat([9, 1], 1000)})
    frame["fraud"] = np.where(np.isin(frame.index, [0, 1000, 1001, 1002, 1003]), "yes", "no")
    summary = TableKMeans(2, describe="fraud", weights="w").fit(frame).summary()
    assert "from 0.1% in cluster 0 to 0.4% in cluster 1" in summary
    assert "1,000 rows, 90% of the weight" in summary


@pytest.mark.parametrize("classes", [X > 0, (X > 0) * 1.0])
def test_the_commands_classes_come_back_in_their_type(classes, tmp_path):
    pd.DataFrame({"x": np.sign(X) * 3, "c": classes}).to_csv(tmp_path / "d.csv", index=False)
    command = ["kentron", "classify", "d.csv", "--target", "c", "-k", "1", "--model", "m.json"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (
        kentron.load(tmp_path / "m.json").score(pd.DataFrame({"x": np.sign(X) * 3}), classes) == 1
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("fitted", "given"), [("f4", "f8"), ("f8", "f4"), ("f4", str)])
def test_a_float32_category_is_the_number_that_it_shows(fitted, given):
    doses = pd.DataFrame({"dose": [0.1, 0.1, 0.1, 0.7, 0.7, 2.5]})
    model = TableKMeans(3, categorical="dose").fit(doses.astype(fitted))
    assert model.predict(doses.astype(given)).tolist() == [0, 0, 0, 1, 1, 2]


@pytest.mark.filterwarnings("ignore:column 'c' has a category")
@pytest.mark.parametrize(
    "options",
    [{}, {"metric": "cosine"}, {"metric": "manhattan"}, {"categories": "mode", "missing": "keep"}],
)
def test_transform_agrees_with_predict_and_distances(options):
    frame = pd.DataFrame({"x": X, "z": np.where(X > 1, np.nan, X**2), "c": ["a", "b"] * 100})
    model = TableKMeans(5, **options).fit(frame)
    frame.loc[::7, "c"] = "new"
    found = model.transform(frame[["c", "z", "x"]])
    assert found.shape == (200, 5)
    assert found.argmin(axis=1).tolist() == model.predict(frame).tolist()
    assert found.min(axis=1) == pytest.approx(model.distances(frame), abs=1e-11)


def test_transform_gives_hand_worked_distances_with_names():
    frame = pd.DataFrame({"x": [0, 0, 4], "c": ["a", "a", "b"]})
    model = TableKMeans(2, scale="none").set_output(transform="pandas")
    found = model.fit_transform(frame)
    assert list(found) == ["tablekmeans0", "tablekmeans1"]
    assert found.to_numpy() ** 2 == pytest.approx(np.array([[0, 18], [0, 18], [18, 0]]))
