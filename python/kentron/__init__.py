"""Exact and fast k-means."""

from importlib import import_module

from kentron._core import version as __version__

# Importing this from typing would add a quarter to the time in which the command starts.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from kentron._choose_k import KChoice as KChoice
    from kentron._choose_k import choose_k as choose_k
    from kentron._classifier import PrototypeClassifier as PrototypeClassifier
    from kentron._functions import k_means as k_means
    from kentron._functions import kmeans_plusplus as kmeans_plusplus
    from kentron._kmeans import KMeans as KMeans
    from kentron._load import load as load
    from kentron._messages import TableWarning as TableWarning
    from kentron._mini_batch import MiniBatchKMeans as MiniBatchKMeans
    from kentron._quantizer import Quantizer as Quantizer
    from kentron._table_kmeans import TableKMeans as TableKMeans

# Names are imported on first use, so that the command starts without scikit-learn.
_HOMES = {
    "KChoice": "_choose_k",
    "KMeans": "_kmeans",
    "MiniBatchKMeans": "_mini_batch",
    "PrototypeClassifier": "_classifier",
    "Quantizer": "_quantizer",
    "TableKMeans": "_table_kmeans",
    "TableWarning": "_messages",
    "choose_k": "_choose_k",
    "k_means": "_functions",
    "kmeans_plusplus": "_functions",
    "load": "_load",
}

# Written out, since type checkers read only a literal list.
__all__ = [
    "KChoice",
    "KMeans",
    "MiniBatchKMeans",
    "PrototypeClassifier",
    "Quantizer",
    "TableKMeans",
    "TableWarning",
    "__version__",
    "choose_k",
    "k_means",
    "kmeans_plusplus",
    "load",
]


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'kentron' has no attribute {name!r}")
    return getattr(import_module(f"kentron.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
