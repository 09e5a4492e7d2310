"""What the estimators of numbers share: their starts, their columns, and the uses of centers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from kentron import _core
from kentron._convert import Data, Floats, as_centers, as_weights, is_frame, on_host
from kentron._estimator import Estimator, State
from kentron._mapped import lend
from kentron._messages import warn
from kentron._parameters import Constraints, Seed, check_parameters, check_room

if TYPE_CHECKING:
    from typing_extensions import Self

Init = str | ArrayLike | Callable[[Any, int, np.random.RandomState], ArrayLike]


class CenterEstimator(
    ClassNamePrefixFeaturesOutMixin,  # type: ignore[misc]
    TransformerMixin,  # type: ignore[misc]
    ClusterMixin,  # type: ignore[misc]
    Estimator,
):
    _parameter_constraints: ClassVar[Constraints]
    # The number of starts that n_init="auto" means, where one is not enough.
    _random_starts: ClassVar[int]
    # What a file holds beside the centers and the columns.
    _saved: ClassVar[tuple[str, ...]] = ("inertia_", "n_iter_")

    n_clusters: int
    init: Init
    n_init: int | str
    random_state: Seed
    metric: str

    cluster_centers_: Floats
    labels_: NDArray[np.int32]
    inertia_: float
    n_iter_: int

    def fit(self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centers. `y` is ignored. A fit that fails leaves the model as it was."""
        return self._fit_afresh(self._fit, X, sample_weight)

    def fit_predict(
        self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> NDArray[np.int32]:
        """Find the centers, and return each row's."""
        self.fit(X, sample_weight=sample_weight)
        return self.labels_ if hasattr(self, "labels_") else self.predict(X)

    def fit_transform(
        self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None
    ) -> Floats:
        """Find the centers, and return each row's distances to them."""
        return self.fit(X, sample_weight=sample_weight)._distances(X)

    def predict(self, X: Data) -> NDArray[np.int32]:
        """Each row's nearest center; the lowest index wins a tie."""
        return _core.predict(self._new_rows(X), *self._model())

    def transform(self, X: Data) -> Floats:
        """Each row's distance to every center: not squared, or one minus the cosine."""
        return self._distances(X)

    def score(self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the error of the centers on `X`."""
        rows = self._new_rows(X)
        return -_core.error(rows, as_weights(sample_weight, rows.count), *self._model())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.metric != "manhattan"
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def _fit(self, matrix: Any, rows: _core.Rows, weights: NDArray[np.float64] | None) -> None:
        """Set the fitted attributes, after all that can fail."""
        raise NotImplementedError

    def _fit_afresh(self, fit: Callable[..., None], X: Data, sample_weight: Any) -> Self:
        check_parameters(self)
        matrix, rows = lend(X, self._memory())
        check_room(rows.count, self.n_clusters)
        names = column_names(X)
        fit(matrix, rows, as_weights(sample_weight, rows.count))
        self._set_columns(rows.columns, names)
        return self

    def _count_starts(self) -> int:
        if isinstance(self.init, str) or callable(self.init):
            if self.n_init != "auto":
                return int(self.n_init)
            return self._random_starts if callable(self.init) or self.init == "random" else 1
        if self.n_init not in ("auto", 1):
            warn(
                "Explicit initial center position passed: performing only one init, "
                f"although n_init is {self.n_init}.",
                RuntimeWarning,
            )
        return 1

    def _named_init(self) -> str:
        return self.init if isinstance(self.init, str) else "k-means++"

    def _start(self, matrix: Any, generator: np.random.RandomState | None) -> Floats:
        """The centers that `init` is, or that it returns."""
        given: Any = self.init
        if callable(given):
            given = given(matrix, self.n_clusters, random_state=generator)
        centers = as_centers(given)
        sizes = {"clusters": self.n_clusters, "features of the data": matrix.shape[1]}
        for size, (what, needed) in zip(centers.shape, sizes.items(), strict=True):
            if size != needed:
                raise ValueError(
                    f"The shape of the initial centers {centers.shape} does not match "
                    f"the number of {what}, {needed}."
                )
        return centers

    def _warn_of_duplicates(self, filled: int) -> None:
        warn(
            f"Number of distinct clusters ({filled}) found smaller than n_clusters "
            f"({self.n_clusters}). Possibly due to duplicate points in X, or to weights of 0.",
            ConvergenceWarning,
        )

    def _as_saved(self) -> tuple[_core.Model, State]:
        centers = as_centers(self.cluster_centers_)
        fitted = {name: getattr(self, name) for name in self._saved if hasattr(self, name)}
        return self._model_of(centers, self.metric), {"dtype": centers.dtype.str, **fitted}

    def _restore(self, model: _core.Model, state: State) -> None:
        self.cluster_centers_ = model.own_centers()[1].astype(state.get("dtype", float))
        self._set_columns_of(model)
        if model.record is not None:
            self.inertia_, self.n_iter_, _ = model.record
        self.__dict__.update({name: state[name] for name in self._saved if name in state})

    def _model(self) -> tuple[Floats, str, _core.Run]:
        check_parameters(self, "metric", "n_threads", "device")
        return as_centers(self.cluster_centers_), self.metric, self._run()

    def _distances(self, X: Data) -> Floats:
        return _core.transform(self._new_rows(on_host(X)), *self._model())

    def _new_rows(self, X: Data) -> _core.Rows:
        if not hasattr(self, "cluster_centers_"):
            check_is_fitted(self, "cluster_centers_")
        matrix, rows = lend(X, self._memory())
        # scikit-learn's search for column names takes longer than labelling a few rows.
        if hasattr(self, "feature_names_in_"):
            alike = is_frame(X) and list(X.columns) == self.feature_names_in_.tolist()
        else:
            alike = _is_nameless(X) and matrix.shape[1] == getattr(self, "n_features_in_", None)
        if not alike:
            validate_data(self, X, reset=False, skip_check_array=True)
        return rows


def _is_nameless(data: Data) -> bool:
    return isinstance(data, np.ndarray | list) or issparse(data)


def column_names(data: Data) -> Any:
    """Found on a stand-in, so that the model keeps its own if the fit fails."""
    if _is_nameless(data):
        return None
    stand_in = BaseEstimator()
    validate_data(stand_in, data, skip_check_array=True)
    return getattr(stand_in, "feature_names_in_", None)
