"""Exact and fast k-means."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kentron._core import version as __version__

if TYPE_CHECKING:
    from kentron._kmeans import KMeans as KMeans

# Names are imported on first use, so that the command starts without scikit-learn.
_HOMES = {
    "KMeans": "_kmeans",
}

__all__ = [*_HOMES, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kentron' has no attribute {name!r}")
    return getattr(import_module(f"kentron.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
