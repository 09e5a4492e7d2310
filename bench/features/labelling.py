"""What is done with a fitted model of a matrix, beside scikit-learn's."""

from __future__ import annotations

import sys
from dataclasses import replace
from functools import partial
from typing import Any

import joblib
import scipy.sparse
import sklearn.cluster

import kentron
from features.fits import Data, beside_sklearn, groups, long_rows, texts
from harness import Feature, Inputs, Race, calls, driver, processes, shape_of
from workloads import Array


def millions(inputs: Inputs) -> tuple[Array, int]:
    return groups(inputs, inputs.about(1000, 2_000_000), inputs.about(12), inputs.about(16))


def both_models(rows: Array, k: int) -> tuple[Any, Any]:
    """kentron's and scikit-learn's, with about the same centers."""
    some = rows[: 50 * k]
    ours = kentron.KMeans(k, random_state=0, max_iter=2).fit(some)
    return ours, sklearn.cluster.KMeans(k, init=ours.cluster_centers_, max_iter=1).fit(some)


def applying(method: str, data: Data, inputs: Inputs, count: int | None = None) -> Race:
    rows, k = data(inputs)
    model, peer = both_models(rows, k)
    rows = rows[:count]
    centers = inputs.npy("centers", model.cluster_centers_.astype(float))
    files = inputs.matrix(rows)
    ours = {
        "C++": driver(method, init_file=centers, **files),
        "Python": calls(lambda _: getattr(model, method)(rows)),
    }
    if method == "predict" and not scipy.sparse.issparse(rows):
        model.save(saved := inputs.folder / "model.json")
        labels = inputs.folder / "labels.npy"
        ours["command"] = processes("kentron", "predict", saved, files["rows"], "--out", labels)
    race = beside_sklearn(rows, k, calls(lambda _: getattr(peer, method)(rows)), ours)
    return replace(race, goal=1) if method == "transform" else race


def keeping(action: str, inputs: Inputs) -> Race:
    """The jobs differ: joblib copies bytes; kentron converts each number to or from JSON."""
    rows, k = groups(inputs, 20_000, inputs.about(10, 128), inputs.about(8, 256))
    model, peer = both_models(rows, k)
    our_file, their_file = inputs.folder / "model.json", inputs.folder / "model.joblib"
    model.save(our_file)
    joblib.dump(peer, their_file)
    ours, theirs = {
        "save": (lambda _: model.save(our_file), lambda _: joblib.dump(peer, their_file)),
        "load": (lambda _: kentron.load(our_file), lambda _: joblib.load(their_file)),
    }[action]
    return Race(shape_of(model.cluster_centers_), "joblib", calls(theirs), {"Python": calls(ours)})


def start_up(inputs: Inputs) -> Race:
    """A whole script that makes one fit."""
    rows, k = groups(inputs, inputs.about(100, 100_000), inputs.about(8), inputs.about(5))
    script = "import sys, numpy, {0}; {0}.KMeans({1}).fit(numpy.load(sys.argv[1]))"
    ours, theirs = (
        processes(sys.executable, "-c", script.format(library, k), inputs.npy("rows", rows))
        for library in ("kentron", "sklearn.cluster")
    )
    return Race(shape_of(rows, k), "scikit-learn", theirs, {"Python": ours})


FEATURES: dict[str, Feature] = {
    "predict": partial(applying, "predict", millions),
    "predict long rows": partial(applying, "predict", long_rows),
    "predict one row": partial(applying, "predict", long_rows, count=1),
    "sparse predict": partial(applying, "predict", texts),
    "sparse predict one row": partial(applying, "predict", texts, count=1),
    "transform": partial(applying, "transform", millions),
    "transform long rows": partial(applying, "transform", long_rows),
    "transform one row": partial(applying, "transform", long_rows, count=1),
    "sparse transform": partial(applying, "transform", texts),
    "sparse transform one row": partial(applying, "transform", texts, count=1),
    "save": partial(keeping, "save"),
    "load": partial(keeping, "load"),
    "start-up of a script": start_up,
}
