"""What each parameter may be, declared and refused as scikit-learn does."""

from __future__ import annotations

from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions, validate_parameter_constraints

Constraints = dict[str, list[Any]]
Seed = int | np.random.RandomState | None

COUNT = Interval(Integral, 1, 2**63, closed="left")
NOT_NEGATIVE = Interval(Real, 0, None, closed="left")
SEED = [Interval(Integral, 0, 2**64, closed="left"), np.random.RandomState, None]
NAMED_INIT = StrOptions({"k-means++", "random", "farthest"})
METRIC = [StrOptions({"euclidean", "cosine", "manhattan"})]
MEMORY = [COUNT, str, None]
EFFORT = [StrOptions({"auto", "plain", "best"})]

SHARED: Constraints = {
    "n_clusters": [COUNT],
    "init": [NAMED_INIT, callable, "array-like"],
    "n_init": [StrOptions({"auto"}), COUNT],
    "max_iter": [COUNT],
    "tol": [NOT_NEGATIVE],
    "verbose": ["verbose"],
    "random_state": SEED,
    "n_threads": [Interval(Integral, 1, 2**31, closed="left"), None],
    "device": [StrOptions({"cpu", "cuda"})],
}

_IMMUTABLE = (int, float, str, bool, type(None))


@lru_cache(maxsize=1024, typed=True)
def _check_one(owner: Any, name: str, value: Any) -> None:
    validate_parameter_constraints(owner._parameter_constraints, {name: value}, owner.__name__)


def check_parameters(estimator: Any, *names: str) -> None:
    """Check these, or else all. The checks take longer than a small fit, so they are cached."""
    owner: Any = type(estimator)
    for name in names or owner._parameter_constraints:
        value = getattr(estimator, name)
        (_check_one if type(value) in _IMMUTABLE else _check_one.__wrapped__)(owner, name, value)


def check_room(rows: int, centers: int, name: str = "n_clusters") -> None:
    if rows == 0:
        raise ValueError("there are no rows")
    if rows < centers:
        raise ValueError(f"n_samples={rows} should be >= {name}={centers}.")


def as_seed(random_state: Seed) -> int:
    """An integer is the seed itself, so that it gives what the command's --seed gives."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**63, dtype=np.uint64))


def as_generator(random_state: Seed) -> np.random.RandomState:
    """What a callable `init` draws from. NumPy's seeds have only 32 bits."""
    seed = int(random_state) % 2**32 if isinstance(random_state, Integral) else random_state
    generator: np.random.RandomState = check_random_state(seed)
    return generator
