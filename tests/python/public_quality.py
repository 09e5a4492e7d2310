"""Errors and the choice of k on public data. KENTRON_PUBLIC_DATA names its folder."""

import csv
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import kentron

QUALITY = Path(os.environ["KENTRON_PUBLIC_DATA"]).resolve() / "quality"
CASES = list(csv.DictReader((QUALITY / "best_known.csv").read_text().splitlines()))


@cache
def load(name):
    return np.loadtxt(QUALITY / name, delimiter=",")


def excess(case, effort, seeds):
    """The mean share by which the error lies above the best known."""
    rows = load(case["file"])
    models = [kentron.KMeans(int(case["k"]), effort=effort, random_state=s) for s in range(seeds)]
    errors = [((rows - m.fit(rows).cluster_centers_[m.labels_]) ** 2).sum() for m in models]
    return np.mean(errors) / float(case["sse"]) - 1


def test_the_default_ends_near_the_best_known_error():
    excesses = [excess(case, "auto", 5) for case in CASES]
    assert np.mean(excesses) <= 0.0025
    assert max(excesses) <= 0.025


def test_the_long_search_ends_nearer():
    excesses = [excess(case, "best", 1) for case in CASES if len(load(case["file"])) <= 4000]
    assert np.mean(excesses) <= 0.0003
    assert max(excesses) <= 0.0025


@pytest.mark.parametrize("ranged", [True, False])
def test_choose_k_finds_the_published_number_of_groups(ranged):
    labelled = sorted(QUALITY.glob("*.labels.csv*"))
    published = {path.name: int(load(path.name).max()) for path in labelled}
    chosen = {
        name: kentron.choose_k(
            load(name.replace(".labels", "")), range(2, 2 * k + 2) if ranged else "auto"
        ).k
        for name, k in published.items()
    }
    assert len(published) == 15
    assert chosen == published
