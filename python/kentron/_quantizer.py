"""Vector and product quantization."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from kentron import _core
from kentron._base import column_names
from kentron._convert import Data, Floats, as_matrix, as_rows, on_host
from kentron._estimator import Estimator, State
from kentron._messages import warn
from kentron._parameters import (
    COUNT,
    EFFORT,
    SHARED,
    Constraints,
    Seed,
    as_seed,
    check_parameters,
    check_room,
)

if TYPE_CHECKING:
    from typing_extensions import Self

Codes = NDArray[np.unsignedinteger[Any]]


def _dense_rows(X: Data) -> _core.Rows:
    if issparse(X):
        raise TypeError("a Quantizer takes no sparse data; use X.toarray()")
    return as_rows(as_matrix(on_host(X)))


class Quantizer(Estimator):
    """Stands for each row by a few small integers: its nearest center in each run of columns.

    Parameters
    ----------
    n_codes : int
        The number of centers in each sub-space. Up to 256, a code takes one byte.
    n_subspaces : int
        The columns are cut into this many runs. If they do not divide, the first are one wider.
    rows_per_code : int or None
        Training draws this many rows for each code, and at least 6,144. None means all rows.
    effort, random_state, n_threads, device
        As in `KMeans`.

    Attributes
    ----------
    codebooks_ : list of ndarray
        For each sub-space, a row for each code. Float32 if the data is.
    n_features_in_, feature_names_in_
        As in `KMeans`.
    """

    _parameter_constraints: ClassVar[Constraints] = {
        **{name: SHARED[name] for name in ("random_state", "n_threads", "device")},
        "n_codes": [COUNT],
        "n_subspaces": [COUNT],
        "rows_per_code": [COUNT, None],
        "effort": EFFORT,
    }

    codebooks_: list[Floats]

    def __init__(
        self,
        n_codes: int = 256,
        n_subspaces: int = 1,
        *,
        rows_per_code: int | None = 320,
        effort: str = "auto",
        random_state: Seed = 0,
        n_threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.n_codes = n_codes
        self.n_subspaces = n_subspaces
        self.rows_per_code = rows_per_code
        self.effort = effort
        self.random_state = random_state
        self.n_threads = n_threads
        self.device = device

    def fit(self, X: Data, y: Any = None) -> Self:
        """Find the codebooks. `y` is ignored. A fit that fails leaves the model as it was."""
        check_parameters(self)
        rows, names = _dense_rows(X), column_names(X)
        check_room(rows.count, self.n_codes, "n_codes")
        codebooks, warnings = _core.train_quantizer(
            rows,
            int(self.n_codes),
            int(self.n_subspaces),
            int(self.rows_per_code or 0),
            self.effort,
            as_seed(self.random_state),
            self._run(),
        )
        for message in warnings:
            warn(message, ConvergenceWarning)
        self.codebooks_ = codebooks
        self._set_columns(rows.columns, names)
        return self

    def encode(self, X: Data) -> Codes:
        """A code for each row and sub-space, in the smallest unsigned type that holds all."""
        check_is_fitted(self)
        rows = _dense_rows(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return _core.encode(self.codebooks_, rows, self._run())

    def decode(self, codes: ArrayLike) -> Floats:
        """The rows that the codes stand for."""
        check_is_fitted(self)
        given, width, count = np.asarray(codes), len(self.codebooks_), len(self.codebooks_[0])
        if given.dtype.kind not in "iu" or given.ndim != 2 or given.shape[1] != width:
            raise ValueError(
                f"codes must be integers of shape (n, {width}), not {given.dtype} of {given.shape}"
            )
        all_fit = given.dtype.kind == "u" and 256**given.itemsize <= count
        if given.size and not all_fit and not (given.min() >= 0 and given.max() < count):
            raise ValueError(f"codes must lie from 0 to {count - 1}")
        narrow = np.require(given, np.min_scalar_type(count - 1), ["C", "A"])
        columns = sum(codebook.shape[1] for codebook in self.codebooks_)
        rows = np.empty((len(narrow), columns), self.codebooks_[0].dtype)
        _core.decode(self.codebooks_, narrow, rows, self._run())
        return rows

    def _as_saved(self) -> tuple[_core.Model, State]:
        first, *further = self.codebooks_
        return self._model_of(first, "euclidean"), {"further": further, "dtype": first.dtype.str}

    def _restore(self, model: _core.Model, state: State) -> None:
        codebooks = [model.own_centers()[1], *state["further"]]
        self.codebooks_ = [np.array(codebook, state["dtype"]) for codebook in codebooks]
        self._set_columns_of(model)
