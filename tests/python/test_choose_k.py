import json

import numpy as np
import pandas
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import calinski_harabasz_score

from answers import assert_same_groups, planted
from kentron import KMeans, TableKMeans, choose_k
from tables import CUSTOMERS, READERS, command, saved

ROWS, GROUPS, _ = planted(0, 10 * np.eye(5), 1)


@pytest.mark.parametrize("ks", ["auto", range(2, 9), np.array([7, 3, 5])], ids=str)
def test_planted_groups_are_found(ks):
    choice = choose_k(ROWS, ks)
    assert (choice.k, choice.clear, type(choice.model)) == (5, True, KMeans)
    assert_same_groups(choice.model.labels_, GROUPS)
    assert_array_equal(choice.model.predict(ROWS), choice.model.labels_)
    scores = pandas.DataFrame(choice.scores).set_index("k")
    assert list(scores.index) == (list(range(2, 17)) if isinstance(ks, str) else sorted(ks))
    assert_allclose(scores.calinski_harabasz[5], calinski_harabasz_score(ROWS, GROUPS))
    assert repr(choice).endswith(choice.verdict)


@pytest.mark.filterwarnings("ignore:left out")
def test_a_table_gives_the_commands_choice(tmp_path):
    command("fit", CUSTOMERS, "-k", "2..7", "--ignore", "region", "--model", tmp_path / "m.json")
    choice = choose_k(READERS["polars"](CUSTOMERS), range(2, 8), ignore="region")
    expected = json.loads((tmp_path / "m.json").read_text())
    assert (type(choice.model), choice.k) == (TableKMeans, expected["k"])
    assert saved(choice.model, tmp_path) == expected


@pytest.mark.parametrize("data", [ROWS, pandas.DataFrame(ROWS)], ids=["matrix", "table"])
@pytest.mark.parametrize(
    ("ks", "message"),
    [
        (range(5, 2), "empty"),
        ([1], "at least 2"),
        ([0, 3], "at least 1"),
        ([300, 400], "200 rows"),
        (range(2, 10**12), "at most 1000"),
        (5, "whole numbers"),
        ([2.5], "whole numbers"),
        ("2..5", "whole numbers"),
    ],
)
def test_impossible_ranges(data, ks, message):
    with pytest.raises(ValueError, match=message):
        choose_k(data, ks)
