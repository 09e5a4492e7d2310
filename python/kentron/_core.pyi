from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

def fit(
    rows: Any,
    weights: NDArray[np.float64] | None,
    k: int,
    metric: str,
    init: str,
    start: Any,
    restarts: int,
    max_iter: int,
    tol: float,
    seed: int,
    threads: int,
    device: str,
    on_iteration: Callable[[int, int, int], None] | None,
) -> tuple[NDArray[np.floating[Any]], NDArray[np.int32], float, int, list[str]]: ...
def predict(
    rows: Any, centers: NDArray[np.float64], metric: str, threads: int, device: str
) -> NDArray[np.int32]: ...
def error(
    rows: Any,
    weights: NDArray[np.float64] | None,
    centers: NDArray[np.float64],
    metric: str,
    threads: int,
    device: str,
) -> float: ...
