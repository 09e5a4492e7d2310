"""Reads a model file into the estimator that it stands for."""

from __future__ import annotations

import json
import os
from typing import Any

from kentron import _core
from kentron._classifier import PrototypeClassifier
from kentron._estimator import Path, State, as_path, parameters_of
from kentron._kmeans import KMeans
from kentron._mini_batch import MiniBatchKMeans
from kentron._quantizer import Quantizer
from kentron._table_kmeans import TableKMeans

_KINDS = {
    kind.__name__: kind
    for kind in (KMeans, MiniBatchKMeans, PrototypeClassifier, Quantizer, TableKMeans)
}


def _state_of(model: _core.Model) -> State:
    """Other fronts attach other texts."""
    try:
        state = json.loads(model.attachment)
    except ValueError:
        return {}
    return state if isinstance(state, dict) and state.get("estimator") in _KINDS else {}


def _estimator_for(model: _core.Model, state: State) -> Any:
    if state:
        kind = _KINDS[state["estimator"]]
        known = parameters_of(kind)
        return kind(**{name: v for name, v in state["parameters"].items() if name in known})
    if model.target is not None:
        return PrototypeClassifier(metric=model.metric)
    kind = KMeans if model.takes_vectors else TableKMeans
    return kind(n_clusters=len(model.own_centers()[1]), metric=model.metric)


def load(path: Path) -> Any:
    """The model that `save` or the command's --model wrote. No code in the file is ever run.

    From the command, a classifier is a `PrototypeClassifier`, a fit of unscaled vectors is a
    `KMeans`, and any other is a `TableKMeans`.
    """
    with open(path, "rb"):  # for the usual OSError
        pass
    try:
        model = _core.Model.read(as_path(path))
        state = _state_of(model)
        estimator = _estimator_for(model, state)
        estimator._restore(model, state)
    except ValueError as failure:
        raise ValueError(f"{os.fspath(path)}: {failure}") from None
    except (LookupError, TypeError, AttributeError) as failure:
        raise ValueError(f"{os.fspath(path)}: the model's attachment is damaged") from failure
    return estimator
