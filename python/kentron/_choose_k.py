"""Choosing the number of clusters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from kentron import _core
from kentron._convert import Data
from kentron._frames import is_table
from kentron._kmeans import KMeans
from kentron._table_kmeans import TableKMeans

_MOST_KS = 1000


class KScore(NamedTuple):
    """A score that has no meaning, as for one cluster, is NaN."""

    k: int
    error: float
    calinski_harabasz: float
    silhouette: float


@dataclass(frozen=True)
class KChoice:
    """What `choose_k` found. `pandas.DataFrame(choice.scores)` is a table of the scores."""

    k: int
    #: Fitted with that k.
    model: KMeans | TableKMeans
    #: By rising k.
    scores: list[KScore]
    #: The other k that score about as well.
    alike: list[int]
    #: Whether the data shows clear groups.
    clear: bool
    #: All that in a sentence.
    verdict: str

    def __repr__(self) -> str:
        lines = [f"{'k':>5} {'error':>12} {'Calinski-Harabasz':>18} {'silhouette':>11}"]
        lines += ["{:5} {:12.6g} {:18.6g} {:11.3f}".format(*score) for score in self.scores]
        return "\n".join([*lines, self.verdict])


def _as_ks(ks: Any) -> _core.Ks:
    if isinstance(ks, str) and ks == "auto":
        return ks
    values: list[Any] = list(islice(ks, _MOST_KS + 1)) if isinstance(ks, Iterable) else [None]
    if not all(isinstance(k, Integral) and abs(int(k)) < 2**63 for k in values):
        raise ValueError(
            f"ks must be 'auto' or whole numbers, such as range(2, 13), not {ks!r:.80}"
        )
    if len(values) > _MOST_KS:
        raise ValueError(f"ks may have at most {_MOST_KS} values")
    return [int(k) for k in values]


def choose_k(
    data: Data,
    ks: Iterable[int] | str = "auto",
    *,
    sample_weight: ArrayLike | None = None,
    **parameters: Any,
) -> KChoice:
    """Fit each k, and pick the one of the highest Calinski-Harabasz score.

    "auto" tries 2 to 16, and goes on while the best k lies near the top. A table is fitted by
    `TableKMeans` and a matrix by `KMeans`, with the other `parameters`. As in the command,
    `random_state` is 0 by default. Dask's arrays and data frames stay on their cluster.
    """
    kind = TableKMeans if is_table(data) else KMeans
    if hasattr(data, "__dask_graph__"):
        on_dask = import_module("kentron.dask")
        kind = on_dask.TableKMeans if hasattr(data, "columns") else on_dask.KMeans
    model = kind(1, **{"random_state": 0, **parameters})
    choice = model._choose(data, _as_ks(ks), sample_weight)
    assert choice is not None
    return KChoice(model.n_clusters, model, [KScore(*score) for score in choice[0]], *choice[1:])
