"""Exact and fast k-means."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kentron._core import version as __version__

if TYPE_CHECKING:
    from kentron._functions import k_means as k_means
    from kentron._functions import kmeans_plusplus as kmeans_plusplus
    from kentron._kmeans import KMeans as KMeans
    from kentron._mini_batch import MiniBatchKMeans as MiniBatchKMeans

# Names are imported on first use, so that the command starts without scikit-learn.
_HOMES = {
    "KMeans": "_kmeans",
    "MiniBatchKMeans": "_mini_batch",
    "k_means": "_functions",
    "kmeans_plusplus": "_functions",
}

# Written out, since type checkers read only a literal list.
__all__ = ["KMeans", "MiniBatchKMeans", "__version__", "k_means", "kmeans_plusplus"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kentron' has no attribute {name!r}")
    return getattr(import_module(f"kentron.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
