"""Classifying by the nearest of a few centers for each class."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d

from kentron import _core
from kentron._convert import Data, Floats, as_matrix, as_rows, as_weights, on_host
from kentron._estimator import State
from kentron._frames import as_cells, is_table
from kentron._messages import errors_in_python_terms
from kentron._parameters import COUNT, Constraints, Seed, check_parameters
from kentron._table_base import TABLES, Columns, NaValues, TableEstimator

if TYPE_CHECKING:
    from typing_extensions import Self

_FOR_TABLES = ("columns", "ignore", "categorical", "scale", "missing", "na_values")


def _classes_in(y: Any) -> tuple[NDArray[Any], NDArray[np.int32]]:
    if y is None:
        raise ValueError("PrototypeClassifier requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    try:
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
    except TypeError:
        raise ValueError("y has missing classes, or classes of several types") from None
    return classes, codes.astype(np.int32)


def _target_name(y: Any, taken: list[str]) -> str:
    name = getattr(y, "name", None)
    if not isinstance(name, str) or not name:
        name = "class"
    elif name in taken:
        raise ValueError(f"the target '{name}' is also a column of X; drop it from X")
    while name in taken:
        name += "_"
    return name


def _typed(names: list[str]) -> NDArray[Any]:
    """The classes of a model that the command wrote."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        return np.array(names, np.int64)
    if all(re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?", name) for name in names):
        return np.array(names, np.float64)
    if sorted(map(str.lower, names)) == ["false", "true"]:
        return np.array([name.lower() == "true" for name in names])
    return np.array(names, object)


class PrototypeClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A few centers stand for each class, and a row takes the class of the nearest.

    A data frame is read as `TableKMeans` reads it. A matrix, dense or sparse, is taken as it is,
    as in `KMeans`, unless a parameter from `columns` to `na_values` is set.

    Parameters
    ----------
    n_prototypes : int
        For each class. One with fewer distinct rows gets a prototype for each.
    columns, ignore, categorical, scale, categories, missing, na_values, usual_na
        As in `TableKMeans`.
    metric, effort, n_init, max_iter, tol, random_state, n_threads, device
        As in `KMeans`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    prototypes_ : a table or an array
        As `cluster_centers_`, with a row for each prototype.
    prototype_classes_ : ndarray
        The class of each.
    left_out_, n_iter_, n_features_in_, feature_names_in_
        As in `TableKMeans`.
    """

    _group = "class", str
    _parameter_constraints: ClassVar[Constraints] = {**TABLES, "n_prototypes": [COUNT]}

    classes_: NDArray[Any]
    prototype_classes_: NDArray[Any]
    # The prototypes, if rows are compared with them just as they are.
    _vectors: Floats | None

    def __init__(
        self,
        n_prototypes: int = 8,
        *,
        columns: Columns = None,
        ignore: Columns = None,
        categorical: Columns = None,
        scale: str | None = None,
        categories: str = "shares",
        missing: str | None = None,
        na_values: NaValues = None,
        usual_na: bool = True,
        metric: str = "euclidean",
        effort: str = "auto",
        n_init: int = 1,
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Seed = 0,
        n_threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.n_prototypes = n_prototypes
        self.columns = columns
        self.ignore = ignore
        self.categorical = categorical
        self.scale = scale
        self.categories = categories
        self.missing = missing
        self.na_values = na_values
        self.usual_na = usual_na
        self.metric = metric
        self.effort = effort
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_threads = n_threads
        self.device = device

    def fit(self, X: Data, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find each class's prototypes. A fit that fails leaves the model as it was."""
        check_parameters(self)
        data = as_cells(X) if is_table(X) or self._reads_tables() else as_matrix(on_host(X))
        count = data.count if isinstance(data, _core.Cells) else data.shape[0]
        classes, codes = _classes_in(y)
        if len(codes) != count:
            raise ValueError(f"X has {count} rows, but y has {len(codes)}")
        weights, texts = as_weights(sample_weight, count), [str(name) for name in classes]
        names = data.names if isinstance(data, _core.Cells) else []
        settings, target = self._settings(int(self.n_prototypes), names), _target_name(y, names)
        if isinstance(data, _core.Cells):
            with errors_in_python_terms():
                fit = _core.classify_table(
                    data, weights, settings, target, texts, codes, self._run()
                )
            self._take_fit(fit, X, data, {target})
        else:
            centers, of_centers, self.n_iter_ = _core.classify_rows(
                as_rows(data), weights, settings, codes, self._run()
            )
            model = _core.Model.of_centers(centers, self.metric, centers.shape[1], [])
            model.set_target(target, texts, of_centers)
            self._take_model(model)
            self._vectors = centers
        self._take_classes(classes)
        return self

    def predict(self, X: Data) -> NDArray[Any]:
        """The class of each row's nearest prototype."""
        check_is_fitted(self)
        if self._vectors is None or is_table(X):
            return self.prototype_classes_[self._label(X)[0]]
        check_parameters(self, "n_threads", "device")
        rows = as_rows(as_matrix(X))
        self._check_width(rows.columns)
        nearest = _core.predict(rows, self._vectors, self._model.metric, self._run())
        return self.prototype_classes_[nearest]

    @property
    def prototypes_(self) -> Any:
        check_is_fitted(self)
        return self._own_centers() if self._vectors is None else self._vectors

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._reads_tables()
        tags.input_tags.sparse = not self._reads_tables() and self.metric != "manhattan"
        return tags

    def _reads_tables(self) -> bool:
        return any(getattr(self, name) is not None for name in _FOR_TABLES)

    def _target(self) -> tuple[str, list[str], list[int]]:
        if self._model.target is None:
            raise ValueError("the model has no classes")
        return self._model.target

    def _take_model(self, model: _core.Model, library: str | None = None) -> None:
        super()._take_model(model, library)
        target = self._target()[0]
        self.left_out_.pop(target, None)
        names = [name for name, _, _ in model.columns if name != target]
        self._set_columns(len(names), names if model.named else None)
        self._vectors = model.own_centers()[1] if model.takes_vectors else None
        if model.record is not None:
            self.n_iter_ = model.record[1]

    def _take_classes(self, classes: NDArray[Any]) -> None:
        _, texts, of_centers = self._target()
        positions = {str(name): i for i, name in enumerate(classes)}
        self.classes_ = classes
        self.prototype_classes_ = classes[[positions[texts[i]] for i in of_centers]]

    def _as_saved(self) -> tuple[_core.Model, State]:
        return self._model, {"classes": self.classes_, "dtype": self.classes_.dtype.str}

    def _restore(self, model: _core.Model, state: State) -> None:
        self._take_model(model)
        self._take_classes(
            np.array(state["classes"], state["dtype"]) if state else _typed(self._target()[1])
        )
