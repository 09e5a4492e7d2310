"""What the estimators of tables share: choosing columns, labelling rows, and describing a fit."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.validation import check_is_fitted

from kentron import _core
from kentron._convert import Data
from kentron._estimator import Estimator, Path, as_path
from kentron._frames import as_cells, is_table, library_of, make_frame
from kentron._messages import (
    TableWarning,
    errors_in_python_terms,
    in_python_terms,
    warn,
    warn_of_new_rows,
)
from kentron._parameters import (
    COUNT,
    EFFORT,
    METRIC,
    SHARED,
    Constraints,
    Seed,
    as_seed,
    check_parameters,
)
from kentron._report import Report, Summary

# One column or several, by name or by position.
Columns = str | int | Sequence[str | int] | None
NaValues = str | float | Sequence[str | float] | None

COLUMN = [str, Integral, None]
COLUMNS = [*COLUMN, "array-like"]
TABLES: Constraints = {
    **{name: SHARED[name] for name in ("max_iter", "tol", "random_state", "n_threads", "device")},
    "columns": COLUMNS,
    "ignore": COLUMNS,
    "categorical": COLUMNS,
    "scale": [StrOptions({"standard", "range", "none"}), None],
    "categories": [StrOptions({"shares", "mode"})],
    "missing": [StrOptions({"fill", "keep"}), None],
    "na_values": [str, Real, "array-like", None],
    "usual_na": ["boolean"],
    "metric": METRIC,
    "effort": EFFORT,
    "n_init": [COUNT],
}
_PROFILE = ("rows", "column", "category", "value", "overall", "contrast")


def _listed(given: Any) -> list[Any]:
    return [] if given is None else [given] if isinstance(given, str | Real) else list(given)


def names_of(given: Columns, names: list[str]) -> list[str]:
    def name_of(column: Any) -> str:
        if isinstance(column, bool | np.bool_):
            raise ValueError("columns are given by name or by position, not by a mask")
        is_position = isinstance(column, Integral) and -len(names) <= int(column) < len(names)
        return names[column] if is_position and str(column) not in names else str(column)

    return [name_of(column) for column in _listed(given)]


class TableEstimator(Estimator):
    _parameter_constraints: ClassVar[Constraints]
    # What `profile` calls a group of rows, and the type of its name.
    _group: ClassVar[tuple[str, type]]

    columns: Columns
    ignore: Columns
    categorical: Columns
    scale: str | None
    categories: str
    missing: str | None
    na_values: NaValues
    usual_na: bool
    metric: str
    effort: str
    n_init: int
    max_iter: int
    tol: float
    random_state: Seed

    left_out_: dict[str, str]
    _model: _core.Model
    # That of the fitted table, in which results come too.
    _library: str | None

    def profile(self) -> Any:
        """A data frame with a line for each group and each column, or each column's category.

        `value` is the group's mean or share and `overall` that of all rows, in the data's own
        units. `contrast` is how far apart they are, in standard deviations.
        """
        check_is_fitted(self)
        groups, *others = zip(*self._model.profile(), strict=True)
        title, kind = self._group
        columns = dict(zip(_PROFILE, map(list, others), strict=True))
        return make_frame({title: list(map(kind, groups)), **columns}, self._library)

    def summary(self) -> str:
        """What sets each group apart, in the words of `kentron describe`."""
        check_is_fitted(self)
        return Summary(in_python_terms(self._model.summary()))

    def report(self, path: Path | None = None, data: Data = None) -> Report:
        """One HTML page, which a notebook displays, and which is written to `path` if given.

        Its projection and example rows come from `data`, or else from the fitted table. A model
        that was loaded or unpickled no longer has that.
        """
        check_is_fitted(self)
        cells = getattr(self, "_fitted_cells", [None])[0] if data is None else self._new_cells(data)
        with errors_in_python_terms():
            model = self._model
            page = model.page() if cells is None else _core.page_of(model, cells, self._run())
        if path is not None:
            _core.write_file(as_path(path), page)
        return Report(page)

    def __getstate__(self) -> dict[str, Any]:
        return {name: v for name, v in super().__getstate__().items() if name != "_fitted_cells"}

    def _settings(self, k: _core.Ks, names: list[str]) -> dict[str, Any]:
        if self.columns is not None and not _listed(self.columns):
            raise ValueError("columns is empty; use None for all that can be clustered")
        chosen = ("columns", "ignore", "categorical")
        return {
            **{name: getattr(self, name) for name in ("metric", "effort", "scale", "missing")},
            **{name: names_of(getattr(self, name), names) for name in chosen},
            "k": k,
            "init": "k-means++",
            "restarts": int(self.n_init),
            "max_iter": int(self.max_iter),
            "tol": float(self.tol),
            "seed": as_seed(self.random_state),
            "categories": self.categories,
            "na": [str(value) for value in _listed(self.na_values)],
            "usual_na": bool(self.usual_na),
            "weights": "",
            "describe": [],
            "truth": "",
        }

    def _take_fit(
        self, fit: _core.TableFit, X: Data, cells: _core.Cells | None, asked: set[str]
    ) -> None:
        """Warn first, since a warning may be an error. `asked` is left out at the user's wish."""
        model, _, notes, warnings = fit
        unasked = [
            f"'{name}' ({reason})"
            for name, reason, _ in model.columns
            if reason and name not in asked and "--" not in reason
        ]
        if unasked:
            shown = ", ".join(unasked[:8]) + (" and more" if unasked[8:] else "")
            warn(f"left out {shown}; see left_out_, or choose with columns or ignore", TableWarning)
        for message in (*notes, *warnings):
            warn(in_python_terms(message), TableWarning)
        self._take_model(model, library_of(X))
        # The cells are not copied. A second frame on them makes pandas copy before it writes.
        self._fitted_cells = cells, X.copy(deep=False) if library_of(X) == "pandas" else None

    def _take_model(self, model: _core.Model, library: str | None = None) -> None:
        self._model, self._library = model, library
        self.__dict__.pop("_fitted_cells", None)
        self._set_columns_of(model)
        self.left_out_ = {name: in_python_terms(why) for name, why, _ in model.columns if why}

    def _own_centers(self) -> Any:
        """A data frame, or an array for data without names."""
        listed, centers = self._model.own_centers()
        if not self._model.named:
            return centers
        dates = {name for name, _, is_date in self._model.columns if is_date}
        columns: dict[str, Any] = {}
        for (name, modes), values in zip(listed, centers.T, strict=True):
            while name in columns:
                name += "_"
            if modes:
                columns[name] = [None if np.isnan(index) else modes[int(index)] for index in values]
            else:
                columns[name] = values.round().astype("M8[ms]") if name in dates else values
        return make_frame(columns, self._library)

    def _new_cells(self, X: Data) -> _core.Cells:
        check_is_fitted(self)
        check_parameters(self, "n_threads", "device")
        cells = as_cells(X, self._memory())
        if not is_table(X):
            self._check_width(len(cells.names))
        return cells

    def _check_width(self, width: int) -> None:
        if width != self.n_features_in_:
            raise ValueError(
                f"X has {width} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )

    def _label(
        self, X: Data, distances: bool = False
    ) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        cells = self._new_cells(X)
        with errors_in_python_terms():
            labels, found, notes = _core.label_table(self._model, cells, distances, self._run())
        warn_of_new_rows(notes)
        return labels, found
