"""The quantizer beside faiss's, and the classifier beside scikit-learn's fit of each class."""

from __future__ import annotations

from functools import partial
from typing import Any

import faiss
import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

import kentron
from features.fits import beside_sklearn
from harness import Feature, Inputs, Race, calls, driver, execute, shape_of
from workloads import Array

CODE_BITS = 8


def quantizing(task: str, inputs: Inputs) -> Race:
    subspaces, codes = inputs.about(4, 12), 2**CODE_BITS
    rows = inputs.source.mixture(inputs.about(15_000, 100_000), subspaces * inputs.about(8), 300)

    def our_training(seed: int) -> Any:
        return kentron.Quantizer(codes, subspaces, random_state=seed).fit(rows)

    def their_training(seed: int) -> Any:
        quantizer: Any = faiss.ProductQuantizer(rows.shape[1], subspaces, CODE_BITS)
        quantizer.cp.seed, quantizer.cp.min_points_per_centroid = seed, 1
        quantizer.train(rows)
        return quantizer

    def error(quantizer: Any) -> float:
        encode = getattr(quantizer, "compute_codes", None) or quantizer.encode
        return float(np.square(quantizer.decode(encode(rows)) - rows).sum(dtype=float))

    if task == "train_quantizer":
        in_python, theirs = calls(our_training, error), calls(their_training, error)
    else:
        model, peer = our_training(0), their_training(0)
        given = rows if task == "encode" else model.encode(rows)
        their_method = peer.compute_codes if task == "encode" else peer.decode
        in_python = calls(lambda _: getattr(model, task)(given))
        theirs = calls(lambda _: their_method(given))
    in_cpp = driver(task, k=codes, subspaces=subspaces, **inputs.matrix(rows))
    shape = shape_of(rows, f"{subspaces} x {codes}")
    return Race(shape, "faiss", theirs, {"C++": in_cpp, "Python": in_python})


def classifier(inputs: Inputs) -> Race:
    """The error is the share of new rows that get the wrong class."""
    n, d, k, count = (
        inputs.about(300, 10_000),
        inputs.about(30),
        inputs.about(5, 20),
        inputs.about(6),
    )
    both = np.stack([inputs.source.mixture(2 * n, d, k) for _ in range(count)])
    rows, new_rows = both[:, :n].reshape(-1, d), both[:, n:].reshape(-1, d)
    classes = np.arange(count).repeat(n)
    # Some classes are wrong, so that no fit is free of errors.
    truth = np.where(np.arange(len(classes)) % 20 == 0, (classes + 1) % count, classes)

    def centers_by_class(seed: int) -> Array:
        fits = (KMeans(k, random_state=seed).fit(rows[classes == c]) for c in range(count))
        return np.vstack([fit.cluster_centers_ for fit in fits])

    def mistakes(centers: Array) -> float:
        return float(np.mean(pairwise_distances_argmin(new_rows, centers) // k != truth))

    table = inputs.npy("table", np.c_[classes, rows].astype(np.float32))
    command = ["kentron", "classify", table, "--target=column1", "-k", k]
    in_file = inputs.npy("classes", classes.astype(float))
    ours = {
        "C++": driver("classify", k=k, classes=in_file, **inputs.matrix(rows)),
        "Python": calls(
            lambda seed: kentron.PrototypeClassifier(k, random_state=seed).fit(rows, classes),
            lambda model: mistakes(model.prototypes_),
        ),
        "command": calls(lambda seed: execute(*command, "--seed", seed)),
    }
    return beside_sklearn(rows, f"{count} x {k}", calls(centers_by_class, mistakes), ours)


FEATURES: dict[str, Feature] = {
    "quantizer training": partial(quantizing, "train_quantizer"),
    "quantizer encoding": partial(quantizing, "encode"),
    "quantizer decoding": partial(quantizing, "decode"),
    "classifier": classifier,
}
