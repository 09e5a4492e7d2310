from collections.abc import Callable
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.floating[Any]]
_Labels: TypeAlias = NDArray[np.int32]
_Weights: TypeAlias = NDArray[np.float64] | None
# The threads and the device.
_Run: TypeAlias = tuple[int, str]

# Centers, labels, error, iterations, whether it converged, and warnings.
Fit: TypeAlias = tuple[_Floats, _Labels, float, int, bool, list[str]]
# Centers, their weights, steps, and rows since the last review.
BatchState: TypeAlias = tuple[_Floats, NDArray[np.float64], int, int]

version: str
table_advice: str

class Rows:
    @overload
    def __init__(self, dense: Any, /) -> None: ...
    @overload
    def __init__(
        self,
        values: _Floats,
        indices: NDArray[np.int32],
        starts: NDArray[np.int64],
        columns: int,
        /,
    ) -> None: ...
    @property
    def count(self) -> int: ...
    @property
    def columns(self) -> int: ...

def fit(
    rows: Rows,
    weights: _Weights,
    k: int,
    metric: str,
    effort: str,
    init: str,
    start: _Floats | None,
    restarts: int,
    max_iter: int,
    tol: float,
    seed: int,
    run: _Run,
    on_iteration: Callable[[bool, int, int, int], None] | None,
) -> Fit: ...
def plus_plus(
    rows: Rows, weights: _Weights, k: int, metric: str, trials: int, seed: int, run: _Run
) -> tuple[_Floats, NDArray[np.int64]]: ...
def fit_batches(
    rows: Rows,
    weights: _Weights,
    partial: bool,
    state: BatchState | None,
    k: int,
    metric: str,
    init: str,
    starts: list[_Floats],
    restarts: int,
    init_size: int,
    batch_size: int,
    max_iter: int,
    tol: float,
    max_no_improvement: int | None,
    reassignment_ratio: float,
    compute_labels: bool,
    seed: int,
    run: _Run,
    on_step: Callable[[int, int, float, float], None] | None,
) -> tuple[BatchState, _Labels, float, int, int, int]: ...
def predict(rows: Rows, centers: _Floats, metric: str, run: _Run) -> _Labels: ...
def transform(rows: Rows, centers: _Floats, metric: str, run: _Run) -> _Floats: ...
def error(rows: Rows, weights: _Weights, centers: _Floats, metric: str, run: _Run) -> float: ...
