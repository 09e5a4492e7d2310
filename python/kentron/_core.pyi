from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.floating[Any]]
_Labels: TypeAlias = NDArray[np.int32]
_Codes: TypeAlias = NDArray[np.unsignedinteger[Any]]
_Settings: TypeAlias = dict[str, Any]
_Weights: TypeAlias = NDArray[np.float64] | None

# The threads, the device and the memory.
Run: TypeAlias = tuple[int, str, int]
# A number of clusters, a list to choose from, or "auto".
Ks: TypeAlias = int | list[int] | str
# The scores, the k that score alike, whether the groups are clear, and the verdict.
Choice: TypeAlias = tuple[list[tuple[int, float, float, float]], list[int], bool, str]
# Centers, labels, error, iterations, convergence, the clusters filled, and how k was chosen.
Fit: TypeAlias = tuple[_Floats, _Labels, float, int, bool, int, Choice | None]
# The model, labels, notes and warnings.
TableFit: TypeAlias = tuple[Model, _Labels, list[str], list[str]]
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
    @staticmethod
    def mapped(dense: Any, /) -> Rows: ...
    @staticmethod
    def joined(blocks: Iterable[Any], memory: int, /) -> Rows: ...
    @property
    def count(self) -> int: ...
    @property
    def columns(self) -> int: ...

class Cells:
    @overload
    def __init__(self, *, stream: Any) -> None: ...
    @overload
    def __init__(self, rows: Rows, /) -> None: ...
    @property
    def count(self) -> int: ...
    @property
    def names(self) -> list[str]: ...

class Group:
    def __init__(
        self, exchange: Callable[[bytes], list[bytes]], count: int, like: Cells, /
    ) -> None: ...

class Worker:
    @staticmethod
    def of_rows(
        parts: list[Rows], indices: list[int], weights: _Weights, run: Run, /
    ) -> Worker: ...
    @staticmethod
    def of_table(
        parts: list[Cells], indices: list[int], weights: _Weights, run: Run, settings: _Settings, /
    ) -> Worker: ...
    def reply(self, request: bytes, /) -> bytes: ...

class Model:
    named: bool
    attachment: str
    metric: str
    takes_vectors: bool
    # Each one's name, why it is left out, and whether it holds dates.
    columns: list[tuple[str, str, bool]]
    # The error, the iterations, and how k was chosen.
    record: tuple[float, int, Choice | None] | None
    # Its name, the classes, and each center's class.
    target: tuple[str, list[str], list[int]] | None
    @staticmethod
    def of_centers(centers: _Floats, metric: str, columns: int, names: list[str], /) -> Model: ...
    @staticmethod
    def read(path: bytes, /) -> Model: ...
    def set_target(self, name: str, classes: list[str], of_centers: list[int], /) -> None: ...
    def own_centers(self) -> tuple[list[tuple[str, list[str]]], _Floats]: ...
    def profile(self) -> list[tuple[str, int | None, str, str | None, float, float, float]]: ...
    def summary(self) -> str: ...
    def page(self) -> str: ...
    def file_text(self, attachment: str, /) -> str: ...

def fit(
    rows: Rows | Group,
    weights: _Weights,
    k: Ks,
    metric: str,
    effort: str,
    init: str,
    start: _Floats | None,
    restarts: int,
    max_iter: int,
    tol: float,
    seed: int,
    run: Run,
    on_iteration: Callable[[bool, int, int, int], None] | None,
) -> Fit: ...
def plus_plus(
    rows: Rows, weights: _Weights, k: int, metric: str, trials: int, seed: int, run: Run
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
    run: Run,
    on_step: Callable[[int, int, float, float], None] | None,
) -> tuple[BatchState, _Labels, float, int, int, int]: ...
def predict(rows: Rows, centers: _Floats, metric: str, run: Run) -> _Labels: ...
def transform(rows: Rows, centers: _Floats, metric: str, run: Run) -> _Floats: ...
def error(rows: Rows, weights: _Weights, centers: _Floats, metric: str, run: Run) -> float: ...
def fit_table(
    cells: Cells | Group, weights: _Weights, settings: _Settings, start: Cells | None, run: Run, /
) -> TableFit: ...
def classify_table(
    cells: Cells,
    weights: _Weights,
    settings: _Settings,
    target: str,
    names: list[str],
    classes: _Labels,
    run: Run,
    /,
) -> TableFit: ...
def classify_rows(
    rows: Rows, weights: _Weights, settings: _Settings, classes: _Labels, run: Run, /
) -> tuple[_Floats, list[int], int]: ...
def label_table(
    model: Model, cells: Cells, distances: bool, run: Run, /
) -> tuple[_Labels, NDArray[np.float64], list[str]]: ...
def transform_table(
    model: Model, cells: Cells, run: Run, /
) -> tuple[NDArray[np.float64], list[str]]: ...
def error_of(model: Model, distances: NDArray[np.float64], weights: _Weights, /) -> float: ...
def page_of(model: Model, cells: Cells, run: Run, /) -> str: ...
def train_quantizer(
    rows: Rows, codes: int, subspaces: int, rows_per_code: int, effort: str, seed: int, run: Run, /
) -> tuple[list[_Floats], list[str]]: ...
def encode(codebooks: list[_Floats], rows: Rows, run: Run, /) -> _Codes: ...
def decode(codebooks: list[_Floats], codes: _Codes, rows: _Floats, run: Run, /) -> None: ...
def write_file(path: bytes, text: str, /) -> None: ...
def inert(text: str, /) -> str: ...
def parse_size(text: str, /) -> int: ...
def run_command(arguments: list[bytes], /) -> int: ...
