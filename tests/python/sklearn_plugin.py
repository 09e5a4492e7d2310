"""A pytest plugin that puts kentron's names in the place of scikit-learn's."""

import pytest
import sklearn.cluster

import kentron

EXCEPTIONS = {
    "test_kmeans_init_auto_with_initial_centroids": "reads the private _n_init",
    "test_n_init_auto": "reads the private _n_init",
    "test_minibatch_kmeans_init_size": "reads the private _init_size",
    "test_sample_weight_init": "calls the private _init_centroids",
    "test_sample_weight_zero": "calls the private _init_centroids",
}


def pytest_configure():
    for name in ("KMeans", "MiniBatchKMeans", "k_means", "kmeans_plusplus"):
        setattr(sklearn.cluster, name, getattr(kentron, name))


def pytest_collection_modifyitems(items):
    for item in items:
        assert item.module.KMeans is kentron.KMeans
        if reason := EXCEPTIONS.get(item.originalname):
            item.add_marker(pytest.mark.xfail(reason=reason, raises=AttributeError, strict=True))
