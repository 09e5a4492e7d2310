"""K-means on a table of numbers, categories and gaps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from kentron import _core
from kentron._convert import Data, as_weights
from kentron._estimator import State
from kentron._frames import as_cells
from kentron._messages import errors_in_python_terms, warn_of_new_rows
from kentron._parameters import (
    COUNT,
    MEMORY,
    NAMED_INIT,
    Constraints,
    Seed,
    check_parameters,
    check_room,
)
from kentron._table_base import (
    COLUMN,
    COLUMNS,
    TABLES,
    Columns,
    NaValues,
    TableEstimator,
    names_of,
)

if TYPE_CHECKING:
    from typing_extensions import Self


class TableKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, TableEstimator):  # type: ignore[misc]
    """What `kentron fit` does, with its defaults and its bits, on pandas, polars or pyarrow tables.

    Numbers are scaled, gaps are filled, and texts and booleans are categories. Identifiers, dates
    and constants are left out, with a `TableWarning`. An array is a table without names.

    Parameters
    ----------
    n_clusters : int
    columns, ignore, categorical : a column or a list of them, by name or position
        Cluster on just these; leave these out; take these as categories, such as integer codes.
    weights : a column
        It holds the rows' weights, which multiply `sample_weight`.
    describe, truth : columns, and a column
        Not clustered on, but profiled in each cluster; scored against, as known classes.
    scale : "standard", "range", "none" or None
        None is "standard", or "none" for the cosine.
    categories : "shares" or "mode"
        What a center holds of a categorical column.
    missing : "fill", "keep" or None
        None fills gaps with the mean or the mode.
    na_values : a value or a list of them
        These mean "missing" too.
    usual_na : bool
        Whether texts such as NA and ? do.
    init : "k-means++", "random", "farthest" or a table
        A table holds centers in the data's own units: rows of the data, or `cluster_centers_`.
    metric, effort, n_init, max_iter, tol, random_state, n_threads, device, memory
        As in `KMeans`.

    Attributes
    ----------
    cluster_centers_ : a table of the fitted kind
        In the data's own units, with a column such as "plan=basic" for each category's share.
    labels_ : ndarray of shape (n_samples,)
        Clusters are numbered from the largest, unless centers were given.
    left_out_ : dict
        Each column that is not clustered on, and why.
    inertia_ : float
        In scaled units.
    n_iter_, n_features_in_, feature_names_in_
        As in `KMeans`.
    """

    _group = "cluster", int
    _parameter_constraints: ClassVar[Constraints] = {
        **TABLES,
        "n_clusters": [COUNT],
        "weights": COLUMN,
        "describe": COLUMNS,
        "truth": COLUMN,
        "memory": MEMORY,
        "init": [NAMED_INIT, "array-like"],
    }

    labels_: NDArray[np.int32]

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        columns: Columns = None,
        ignore: Columns = None,
        categorical: Columns = None,
        weights: str | int | None = None,
        describe: Columns = None,
        truth: str | int | None = None,
        scale: str | None = None,
        categories: str = "shares",
        missing: str | None = None,
        na_values: NaValues = None,
        usual_na: bool = True,
        metric: str = "euclidean",
        effort: str = "auto",
        init: Any = "k-means++",
        n_init: int = 1,
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Seed = 0,
        n_threads: int | None = None,
        device: str = "cpu",
        memory: int | str | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.columns = columns
        self.ignore = ignore
        self.categorical = categorical
        self.weights = weights
        self.describe = describe
        self.truth = truth
        self.scale = scale
        self.categories = categories
        self.missing = missing
        self.na_values = na_values
        self.usual_na = usual_na
        self.metric = metric
        self.effort = effort
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_threads = n_threads
        self.device = device
        self.memory = memory

    def fit(self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centers. `y` is ignored. A fit that fails leaves the model as it was."""
        self._fit(X, sample_weight)
        return self

    def predict(self, X: Data) -> NDArray[np.int32]:
        """Each row's nearest center. Columns are matched by name, and categories by value."""
        return self._label(X)[0]

    def distances(self, X: Data) -> NDArray[np.float64]:
        """How far each row lies from its center, in scaled units. The farthest are outliers."""
        return self._label(X, distances=True)[1]

    def transform(self, X: Data) -> NDArray[np.float64]:
        """Each row's distance to every center, in scaled units."""
        return self._distances(X)

    def score(self, X: Data, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the error of the centers on `X`. Only `sample_weight` weighs its rows."""
        distances = self.distances(X)
        return -_core.error_of(self._model, distances, as_weights(sample_weight, len(distances)))

    @property
    def cluster_centers_(self) -> Any:
        check_is_fitted(self)
        return self._own_centers()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self._model.own_centers()[1])

    def _distances(self, X: Data) -> NDArray[np.float64]:
        cells = self._new_cells(X)
        with errors_in_python_terms():
            distances, notes = _core.transform_table(self._model, cells, self._run())
        warn_of_new_rows(notes)
        return distances

    def _choose(self, X: Data, ks: _core.Ks, sample_weight: Any) -> _core.Choice | None:
        self._fit(X, sample_weight, ks)
        self.n_clusters = self._n_features_out
        return self._model.record and self._model.record[2]

    def _fit(self, X: Data, sample_weight: Any, ks: _core.Ks | None = None) -> None:
        check_parameters(self)
        cells = as_cells(X, self._memory())
        check_room(cells.count, self.n_clusters)
        weights = as_weights(sample_weight, cells.count)
        self._fit_cells(cells, weights, self._fit_settings(cells.names, ks), X)

    def _fit_settings(self, names: list[str], ks: _core.Ks | None) -> dict[str, Any]:
        settings = self._settings(int(self.n_clusters) if ks is None else ks, names)
        settings["describe"] = names_of(self.describe, names)
        for name in ("weights", "truth"):
            settings[name] = "".join(names_of(getattr(self, name), names))
        if isinstance(self.init, str):
            settings["init"] = self.init
        return settings

    def _fit_cells(
        self, cells: _core.Cells | _core.Group, weights: Any, settings: dict[str, Any], X: Data
    ) -> None:
        start = None if isinstance(self.init, str) else as_cells(self.init)
        with errors_in_python_terms():
            fit = _core.fit_table(cells, weights, settings, start, self._run())
        at_hand = cells if isinstance(cells, _core.Cells) else None
        self._take_fit(fit, X, at_hand, {settings["weights"], settings["truth"]})
        self.labels_ = fit[1]

    def _take_model(self, model: _core.Model, library: str | None = None) -> None:
        super()._take_model(model, library)
        if model.record is not None:
            self.inertia_, self.n_iter_, _ = model.record

    def _as_saved(self) -> tuple[_core.Model, State]:
        return self._model, {}

    def _restore(self, model: _core.Model, state: State) -> None:
        self._take_model(model)
