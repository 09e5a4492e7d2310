"""Model files pass between every estimator and the command."""

import os

import numpy as np
import pandas
import polars
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import NotFittedError

import kentron
from kentron import KMeans, MiniBatchKMeans, PrototypeClassifier, Quantizer, TableKMeans
from tables import command, command_labels, mixed

pytestmark = pytest.mark.filterwarnings("ignore:left out")
ROWS = np.random.default_rng(0).normal(size=(300, 4)).astype(np.float32)
TABLE = mixed()


def reloaded(model, folder):
    model.save(folder / "m.json")
    loaded = kentron.load(folder / "m.json")
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    return loaded


@pytest.mark.parametrize(
    "model",
    [KMeans(5), KMeans(5, metric="cosine"), KMeans(5, metric="manhattan"), MiniBatchKMeans(5)],
)
def test_a_model_of_numbers(model, tmp_path):
    loaded = reloaded(model.set_params(random_state=np.int64(1)).fit(ROWS), tmp_path)
    assert_array_equal(loaded.cluster_centers_, model.cluster_centers_, strict=True)
    assert_array_equal(loaded.transform(ROWS), model.transform(ROWS))
    assert (loaded.inertia_, loaded.n_iter_) == (model.inertia_, model.n_iter_)
    np.save(tmp_path / "rows.npy", ROWS)
    labels = command_labels(tmp_path / "m.json", tmp_path / "rows.npy", tmp_path)
    assert_array_equal(labels, model.labels_)


def test_the_names_of_columns_are_kept(tmp_path):
    frame = pandas.DataFrame(ROWS.astype(float), columns=list("abcd"))
    model = KMeans(3, random_state=0).fit(frame)
    assert list(reloaded(model, tmp_path).feature_names_in_) == list("abcd")
    frame[list("dcba")].to_csv(tmp_path / "t.csv", index=False)
    labels = command_labels(tmp_path / "m.json", tmp_path / "t.csv", tmp_path)
    assert_array_equal(labels, model.labels_)


def test_mini_batches_go_on_where_they_stopped(tmp_path):
    model = MiniBatchKMeans(5, random_state=0).partial_fit(ROWS[:100])
    loaded = reloaded(model, tmp_path)
    assert_array_equal(*(m.partial_fit(ROWS[100:]).cluster_centers_ for m in (loaded, model)))


def test_a_table_model_in_both_directions_however_booleans_are_spelled(tmp_path):
    data = tmp_path / "t.csv"
    TABLE.to_csv(data, index=False)
    polars.read_csv(data).write_csv(data)
    assert ",true," in data.read_text()
    model = TableKMeans(6, categorical=["code"]).fit(TABLE)
    assert reloaded(model, tmp_path).cluster_centers_.equals(model.cluster_centers_)
    assert_array_equal(command_labels(tmp_path / "m.json", data, tmp_path), model.labels_)
    command("fit", data, "-k", 6, "--categorical", "code", "--model", tmp_path / "c.json.gz")
    loaded = kentron.load(tmp_path / "c.json.gz")
    assert (type(loaded), loaded.n_clusters, loaded.inertia_) == (TableKMeans, 6, model.inertia_)
    assert_array_equal(loaded.predict(TABLE), model.labels_)


def test_the_commands_fit_of_vectors_is_a_kmeans(tmp_path):
    np.save(tmp_path / "rows.npy", ROWS)
    command(
        "fit", tmp_path / "rows.npy", "--model", tmp_path / "m.json", "--out", tmp_path / "l.npy"
    )
    loaded = kentron.load(tmp_path / "m.json")
    assert type(loaded) is KMeans
    assert_array_equal(loaded.predict(ROWS), np.load(tmp_path / "l.npy"))


@pytest.mark.parametrize("data", [ROWS, TABLE[:300]], ids=["matrix", "table"])
@pytest.mark.parametrize("classes", [[10, 9, 100], ["b", "a", "NA"], [True, False], [2.0, 1.0]])
def test_a_classifier_keeps_its_classes(data, classes, tmp_path):
    model = PrototypeClassifier(3).fit(data, np.resize(classes, 300))
    assert_array_equal(reloaded(model, tmp_path).predict(data), model.predict(data), strict=True)


@pytest.mark.parametrize("subspaces", [1, 3])
def test_a_quantizer_whose_first_code_the_command_gives(subspaces, tmp_path):
    model = Quantizer(8, subspaces).fit(ROWS)
    loaded, codes = reloaded(model, tmp_path), model.encode(ROWS)
    assert_array_equal(loaded.decode(loaded.encode(ROWS)), model.decode(codes), strict=True)
    np.save(tmp_path / "rows.npy", ROWS)
    labels = command_labels(tmp_path / "m.json", tmp_path / "rows.npy", tmp_path)
    assert_array_equal(labels, codes[:, 0])


def test_failures_leave_no_file(tmp_path):
    with pytest.raises(NotFittedError):
        KMeans().save(tmp_path / "m.json")
    with pytest.raises(OSError, match="cannot write"):
        KMeans().fit(ROWS).save(tmp_path / "absent" / "m.json")
    assert os.listdir(tmp_path) == []
    with pytest.raises(FileNotFoundError):
        kentron.load(tmp_path / "m.json")
    (tmp_path / "m.json").write_text('{"format": "kentron-model", "version": 99}')
    with pytest.raises(ValueError, match=r"m\.json: .*upgrade"):
        kentron.load(tmp_path / "m.json")
