"""Time the quantizer beside faiss's, and the classifier beside scikit-learn's fit of each class."""

from __future__ import annotations

import argparse
import gzip
import time
from collections.abc import Callable
from typing import Any

import faiss
import numpy as np
import sklearn.cluster
from sklearn.metrics import pairwise_distances_argmin

import kentron
from workloads import FASHION, MAIN, Array, Source

Clock = Callable[[], float]
# A workload, and its number of sub-spaces.
QUANTIZED = {"features": 8, "descriptors": 16, "fashion256": 49, "embeddings": 96}
PROTOTYPES = (10, 100)


def timed(clock: Clock, work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    began = clock()
    result = work(*arguments)
    return clock() - began, result


def print_line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heads(*heads: str) -> None:
    print()
    print_line(*heads)
    print_line(*["---"] * len(heads))


def seconds(ours: float, theirs: float) -> str:
    return f"{ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}x"


def quantizers(clock: Clock) -> None:
    times = ("kentron, s", "faiss, s", "Ratio")
    print_heads("Training 256 codes", *times, "Error over faiss's", "Encoding ratio")
    for name, subspaces in QUANTIZED.items():
        rows = MAIN[name].make(Source(np.random.default_rng(1)))
        ours = kentron.Quantizer(256, subspaces)
        theirs: Any = faiss.ProductQuantizer(rows.shape[1], subspaces, 8)
        training = [timed(clock, train, rows)[0] for train in (ours.fit, theirs.train)]
        our_time, our_codes = timed(clock, ours.encode, rows)
        their_time, their_codes = timed(clock, theirs.compute_codes, rows)
        our_error = np.square(ours.decode(our_codes) - rows).sum(dtype=float)
        their_error = np.square(theirs.decode(their_codes) - rows).sum(dtype=float)
        print_line(
            f"{name}, {subspaces} sub-spaces",
            seconds(*training),
            f"{our_error / their_error:.4f}",
            f"{their_time / our_time:.1f}x",
        )


def fashion(part: str) -> tuple[Array, Array]:
    def read(name: str, offset: int) -> Array:
        packed = FASHION.with_name(f"{part}-{name}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=offset)

    pixels = read("images-idx3", 16).reshape(-1, 784).astype(np.float32) / 255
    return pixels, read("labels-idx1", 8)


def centers_by_class(rows: Array, classes: Array, count: int) -> Array:
    model = sklearn.cluster.KMeans(count, random_state=0)
    return np.vstack([model.fit(rows[classes == c]).cluster_centers_ for c in range(10)])


def classifiers(clock: Clock) -> None:
    times = ("kentron, s", "scikit-learn, s", "Ratio")
    print_heads("Fashion-MNIST", *times, "Accuracy", "scikit-learn's")
    train, (rows, classes) = fashion("train"), fashion("t10k")
    for count in PROTOTYPES:
        our_time, model = timed(clock, kentron.PrototypeClassifier(count).fit, *train)
        their_time, centers = timed(clock, centers_by_class, *train, count)
        their_accuracy = np.mean(pairwise_distances_argmin(rows, centers) // count == classes)
        print_line(
            f"{count} prototypes a class",
            seconds(our_time, their_time),
            f"{model.score(rows, classes):.2%}",
            f"{their_accuracy:.2%}",
        )


TASKS = {"quantizer": quantizers, "classifier": classifiers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=TASKS, action="append", help="the default is both")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread on a busy machine")
    args = parser.parse_args()
    for task in args.task or TASKS:
        TASKS[task](time.process_time if args.cpu_time else time.perf_counter)


if __name__ == "__main__":
    main()
