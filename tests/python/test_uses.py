"""PrototypeClassifier and Quantizer."""

import json

import numpy as np
import pandas
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

import kentron
from answers import nearest, planted
from kentron import PrototypeClassifier, Quantizer
from tables import CUSTOMERS, READERS, command, saved

pytestmark = pytest.mark.filterwarnings("ignore:left out")
ROWS, CORNERS, _ = planted(0, [[0, 0, 0], [9, 9, 0], [0, 9, 0], [9, 0, 0]], 1, 100, np.float32)
SIDES = np.array(["same", "other"])[CORNERS // 2]


@pytest.mark.parametrize("form", [np.asarray, csr_array, pandas.DataFrame])
def test_two_prototypes_a_class_tell_crossed_corners_apart(form):
    data = form(ROWS[:, :2])
    model = PrototypeClassifier(2).fit(data, SIDES)
    assert model.score(data, SIDES) == 1
    assert list(model.prototype_classes_) == ["other", "other", "same", "same"]
    assert_array_equal(model.predict(form(np.asarray(model.prototypes_))), model.prototype_classes_)


def test_a_small_class_gets_a_prototype_for_each_row():
    model = PrototypeClassifier(3).fit([[0], [1], [2], [3], [50]], [0, 0, 0, 0, 1])
    assert list(model.prototype_classes_) == [0, 0, 0, 1]


def test_a_classifier_of_tables_is_the_commands(tmp_path):
    table = READERS["pandas"](CUSTOMERS)
    command("classify", CUSTOMERS, "--target", "member", "-k", 3, "--model", tmp_path / "m.json")
    model = PrototypeClassifier(3).fit(table.drop(columns="member"), table["member"])
    assert saved(model, tmp_path) == json.loads((tmp_path / "m.json").read_text())
    assert_array_equal(kentron.load(tmp_path / "m.json").predict(table), model.predict(table))
    assert set(model.profile()["class"]) == {"no", "yes"}
    with pytest.raises(ValueError, match="'member' is also a column"):
        model.fit(table, table["member"])
    with pytest.raises(ValueError, match="missing classes"):
        model.fit(ROWS[:3], np.array(["a", None, "b"]))


@pytest.mark.parametrize(("count", "kind"), [(256, np.uint8), (257, np.uint16)])
def test_codes_are_the_nearest_in_each_subspace(count, kind):
    model = Quantizer(count, 2).fit(ROWS)
    codes = model.encode(ROWS)
    parts = list(zip(np.split(ROWS, [2], axis=1), model.codebooks_, strict=True))
    expected = np.stack([nearest(part, codebook) for part, codebook in parts], axis=1)
    assert_array_equal(codes, expected.astype(kind), strict=True)
    decoded = np.hstack([book[c] for book, c in zip(model.codebooks_, codes.T, strict=True)])
    assert_array_equal(model.decode(codes.tolist()), decoded, strict=True)


@pytest.mark.parametrize("codes", [[[0, 4]], [[0, 256]], [[-1, 0]], [[0.0, 1.0]], [0, 1], [[0]]])
def test_codes_that_stand_for_nothing(codes):
    with pytest.raises(ValueError, match="codes must"):
        Quantizer(4, 2).fit(ROWS).decode(codes)
