"""scikit-learn's own tests and tools, on kentron's estimators."""

import os
import subprocess
import sys
from inspect import signature
from pathlib import Path

import numpy as np
import pytest
import sklearn.cluster
from numpy.testing import assert_array_equal
from sklearn.base import is_classifier
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import kentron
from answers import assert_same_groups, planted
from kentron import KMeans, MiniBatchKMeans, PrototypeClassifier, Quantizer, TableKMeans

ROWS, GROUPS, _ = planted(0, 10 * np.eye(3), 1)
each_estimator = pytest.mark.parametrize("kind", [KMeans, MiniBatchKMeans])
# scikit-learn excuses its own estimators from these. test_weights.py checks it from given centers.
DRAWN_BY_INDEX = {
    f"check_sample_weight_equivalence_on_{form}_data": "shuffled rows draw another start"
    for form in ("dense", "sparse")
}


def test_its_k_means_tests(tmp_path):
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    suite = ["--pyargs", "sklearn.cluster.tests.test_k_means", "-p", "sklearn_plugin"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--tb=short", *suite],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": path, "SKLEARN_RUN_FLOAT32_TESTS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.filterwarnings("ignore::kentron.TableWarning")
@estimator_checks.parametrize_with_checks(
    [
        KMeans(),
        MiniBatchKMeans(),
        KMeans(metric="manhattan"),
        TableKMeans(),
        PrototypeClassifier(),
        PrototypeClassifier(scale="range"),
        Quantizer(2),
    ],
    expected_failed_checks=lambda model: {} if is_classifier(model) else DRAWN_BY_INDEX,
)
def test_check_estimator(estimator, check):
    check(estimator)


@each_estimator
@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
@pytest.mark.parametrize(
    "check",
    [
        "check_param_validation",
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_set_output_transform_polars",
    ],
)
def test_the_checks_that_it_keeps_for_its_own_estimators(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind(2))


@pytest.mark.parametrize("name", ["KMeans", "MiniBatchKMeans", "k_means", "kmeans_plusplus"])
def test_parameters_have_the_same_order_and_defaults(name):
    ours, theirs = (
        [(p.name, p.kind, p.default) for p in signature(getattr(home, name)).parameters.values()]
        for home in (kentron, sklearn.cluster)
    )
    assert ours[: len(theirs)] == theirs


@each_estimator
def test_a_search_over_a_pipeline_in_other_processes(kind):
    pipeline = make_pipeline(StandardScaler(), kind(random_state=0))
    grid = {f"{kind.__name__.lower()}__n_clusters": [1, 3, 2]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2).fit(ROWS)
    assert_same_groups(search.predict(ROWS), GROUPS)


@each_estimator
def test_weights_are_routed(kind):
    weights = {"sample_weight": (GROUPS == 0) * 1.0}
    with sklearn.config_context(enable_metadata_routing=True):
        model = kind(1).set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
        found = cross_validate(model, ROWS, cv=2, params=weights, return_estimator=True)
    assert_array_equal(found["estimator"][0].cluster_centers_.round(), [[10, 0, 0]])
    assert found["test_score"].min() > -3 * (GROUPS == 0).sum()


def test_importing_kentron_does_not_import_it():
    code = "import sys, kentron; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_public_name_is_listed():
    assert sorted(kentron.__all__) == sorted([*kentron._HOMES, "__version__"])
