"""Exact and fast k-means."""

from kentron._core import version as __version__
from kentron._kmeans import KMeans

__all__ = ["KMeans", "__version__"]
