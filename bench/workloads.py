"""The inputs on which speed is compared. Any seed gives a fresh, equivalent input."""

from __future__ import annotations

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

FASHION = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")
Array = Any  # NumPy's or CuPy's


@dataclass(frozen=True)
class Source:
    """Makes rows with NumPy, or with CuPy on the GPU."""

    rng: np.random.Generator
    xp: ModuleType = np

    def normal(self, n: int, d: int) -> Array:
        bulk = self.rng if self.xp is np else self.xp.random.default_rng(self.rng.integers(2**31))
        return bulk.standard_normal((n, d), dtype=np.float32)

    def mixture(self, n: int, d: int, groups: int, dtype: type = np.float32) -> Array:
        """Overlapping Gaussian groups of uneven size; the spectrum decays along random axes."""
        share = self.rng.dirichlet(np.full(groups, 2.0))
        rows = self.normal(n, d)
        rows += self.normal(groups, d)[self.xp.asarray(self.rng.choice(groups, n, p=share))]
        rows *= self.xp.asarray(np.arange(1, d + 1) ** -0.5, np.float32)
        axes = np.linalg.qr(self.rng.standard_normal((d, d)))[0]
        return rows.astype(dtype, copy=False) @ self.xp.asarray(axes, dtype)

    def embeddings(self, n: int, d: int, groups: int) -> Array:
        rows = self.mixture(n, d, groups)
        return rows / self.xp.linalg.norm(rows, axis=1, keepdims=True)

    def skewed(self, n: int, d: int) -> Array:
        """Log-normal columns whose scales span six orders of magnitude."""
        return np.exp(1.5 * self.normal(n, d)) * np.logspace(0, 6, d)

    def outliers(self, n: int, d: int, groups: int) -> Array:
        rows = self.mixture(n, d, groups)
        rows[:: n // 20] *= 1e6
        return rows

    def repeats(self, n: int, d: int, distinct: int) -> Array:
        return self.normal(distinct, d)[self.rng.integers(distinct, size=n)]

    def blobs(self, n: int, d: int, groups: int) -> Array:
        """Tight groups, far apart."""
        return self.normal(n, d) + 10 * self.repeats(n, d, groups)

    def table(
        self, n: int, numbers: int, words: int, groups: int, gaps: float = 0, values: int = 6
    ) -> Any:
        """A data frame of groups: numbers x0, x1... and columns c0, c1... of so many `values`."""
        import pandas

        group = self.rng.choice(groups, n, p=self.rng.dirichlet(np.full(groups, 2.0)))
        cells = self.normal(n, numbers) + self.normal(groups, numbers)[group]
        scaled = cells * np.logspace(0, 3, numbers)
        frame = pandas.DataFrame(scaled.round(2)).add_prefix("x")
        names = pandas.array([f"kind{value}" for value in range(values)], "str")
        kinds = {}
        for j in range(words):
            usual = self.rng.integers(values, size=groups)[group]
            other = self.rng.integers(values, size=n)
            kinds[f"c{j}"] = names[np.where(self.rng.random(n) < 0.6, usual, other)]
        frame = pandas.concat([frame, pandas.DataFrame(kinds)], axis=1)
        return frame.mask(self.rng.random(frame.shape) < gaps) if gaps else frame

    def texts(self, n: int, terms: int, topics: int) -> Array:
        """Sparse TF-IDF. Words follow Zipf's law, a third of them in their topic's own order."""
        from scipy.sparse import csr_array
        from sklearn.feature_extraction.text import TfidfTransformer

        lengths = 10 + self.rng.lognormal(4.5, 0.6, n).astype(np.int32)
        documents = np.repeat(np.arange(n, dtype=np.int32), lengths)
        frequency = 1 / np.arange(3, terms + 3)
        words = self.rng.choice(terms, len(documents), p=frequency / frequency.sum())
        orders = np.array([self.rng.permutation(terms) for _ in range(topics)], np.int32)
        topic = self.rng.choice(topics, n, p=self.rng.dirichlet(np.full(topics, 2.0)))
        topical = self.rng.random(len(words)) < 1 / 3
        words = np.where(topical, orders[topic[documents], words], words).astype(np.int32)
        counts = csr_array((np.ones(len(words)), (documents, words)), (n, terms))
        return TfidfTransformer().fit_transform(counts)


@dataclass(frozen=True)
class Workload:
    k: int
    make: Callable[[Source], Array]

    def load(self, seed: int, xp: ModuleType = np) -> tuple[Array, Array]:
        """The rows, and k distinct ones on the host to start from."""
        rng = np.random.default_rng(seed)
        rows = xp.ascontiguousarray(self.make(Source(rng, xp)))
        drawn = rows[xp.asarray(rng.choice(len(rows), min(len(rows), 4 * self.k), replace=False))]
        drawn = drawn if xp is np else drawn.get()
        first_seen = np.sort(np.unique(drawn, axis=0, return_index=True)[1])
        return rows, drawn[first_seen[: self.k]]


def photo(_: Source) -> Array:
    from sklearn.datasets import load_sample_image

    return load_sample_image("china.jpg").reshape(-1, 3).astype(np.float32)


def fashion(_: Source) -> Array:
    """Fashion-MNIST (Zalando Research), from Debian's dataset-fashion-mnist."""
    pixels = np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16)
    return pixels.reshape(-1, 784).astype(np.float32) / 255


def mixture(n: int, d: int, k: int, dtype: type = np.float32) -> Workload:
    return Workload(k, lambda s: s.mixture(n, d, k * 3 // 2, dtype))


def uniform(n: int, d: int, k: int, dtype: type = np.float32) -> Workload:
    return Workload(k, lambda s: s.rng.random((n, d), dtype=dtype))


MAIN = {
    "tiny": uniform(250, 100, 30, np.float64),
    "photo": Workload(64, photo),
    "points": Workload(100, lambda s: s.mixture(1_000_000, 2, 100, np.float64)),
    "table": mixture(1_000_000, 16, 8, np.float64),
    "features": Workload(256, lambda s: s.mixture(300_000, 32, 300)),
    "uniform": uniform(200_000, 64, 100),
    "descriptors": Workload(1024, lambda s: s.mixture(200_000, 128, 1500)),
    "fashion10": Workload(10, fashion),
    "fashion256": Workload(256, fashion),
    "embeddings": Workload(1024, lambda s: s.embeddings(100_000, 768, 1500)),
}

# Named rows x columns, k.
SWEEP = {
    "100x1,2": mixture(100, 1, 2, np.float64),
    "100x4096,5": mixture(100, 4096, 5),
    "1kx4,3": mixture(1000, 4, 3, np.float64),
    "2kx64,10": mixture(2000, 64, 10),
    "5kx2,15": mixture(5000, 2, 15, np.float64),
    "10kx13,50": mixture(10_000, 13, 50),
    "20kx4096,64": mixture(20_000, 4096, 64),
    "40kx17,20000": mixture(40_000, 17, 20_000),
    "50kx301,2": mixture(50_000, 301, 2),
    "100kx3,5000": mixture(100_000, 3, 5000, np.float64),
    "500kx7,20": mixture(500_000, 7, 20),
    "1Mx32,3": mixture(1_000_000, 32, 3),
    "10Mx1,4": mixture(10_000_000, 1, 4),
    "10Mx5,16": mixture(10_000_000, 5, 16),
    "uniform30kx255,500": uniform(30_000, 255, 500),
    "uniform50kx1001,16": uniform(50_000, 1001, 16),
    "uniform100kx128,4": uniform(100_000, 128, 4),
    "uniform500kx9,40": uniform(500_000, 9, 40, np.float64),
    "skewed300kx20,50": Workload(50, lambda s: s.skewed(300_000, 20)),
    "outliers200kx50,100": Workload(100, lambda s: s.outliers(200_000, 50, 100)),
    "repeats500kx10,200": Workload(200, lambda s: s.repeats(500_000, 10, 1000)),
    "blobs100kx200,40": Workload(40, lambda s: s.blobs(100_000, 200, 10)),
}

GPU = {
    **{name: MAIN[name] for name in ("points", "table", "features", "descriptors", "embeddings")},
    "10Mx32,256": mixture(10_000_000, 32, 256),
    "10Mx128,1024": mixture(10_000_000, 128, 1024),
    "1Mx768,4096": mixture(1_000_000, 768, 4096),
    "1Mx128,16384": mixture(1_000_000, 128, 16384),
}
