"""The base of all estimators. They are saved as the command saves a model, plus some JSON."""

from __future__ import annotations

import json
import os
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from kentron import _core
from kentron._convert import Floats

Path = str | os.PathLike[str]
State = dict[str, Any]


def as_path(path: Path) -> bytes:
    """Absolute, since "-" would mean a standard stream."""
    return os.fsencode(os.path.abspath(path))


@cache
def parameters_of(kind: Any) -> tuple[str, ...]:
    """Reading the signature takes as long as reading a small model."""
    return tuple(kind._get_param_names())


def _as_json(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else list(value)


def _is_plain(name: str, value: Any) -> bool:
    if name in ("init", "random_state"):
        return isinstance(value, str | Real | None)
    return name not in ("n_threads", "device", "memory")


class Estimator(BaseEstimator):  # type: ignore[misc]
    """What all of kentron's estimators share."""

    n_threads: int | None
    device: str

    n_features_in_: int
    feature_names_in_: np.ndarray[Any, np.dtype[np.object_]]

    def save(self, path: Path) -> None:
        """Write the file that `kentron.load` and the command read, whole or not at all.

        It holds no rows and no labels. Of the parameters, it leaves out `n_threads`, `device`,
        `memory`, and an `init` or `random_state` that is no name or number.
        """
        check_is_fitted(self)
        own: Any = next(c for c in type(self).__mro__ if c.__module__.startswith("kentron."))
        values = {name: getattr(self, name) for name in parameters_of(own)}
        model, state = self._as_saved()
        state |= {
            "estimator": own.__name__,
            "parameters": {name: v for name, v in values.items() if _is_plain(name, v)},
        }
        _core.write_file(as_path(path), model.file_text(json.dumps(state, default=_as_json)))

    def _as_saved(self) -> tuple[_core.Model, State]:
        raise NotImplementedError

    def _restore(self, model: _core.Model, state: State) -> None:
        """The state is empty if the command wrote the file."""
        raise NotImplementedError

    def _run(self) -> _core.Run:
        return int(self.n_threads or 0), self.device, self._memory()

    def _memory(self) -> int:
        """In bytes; 0 for what is available."""
        memory = getattr(self, "memory", None)
        return 0 if memory is None else _core.parse_size(str(memory))

    def _model_of(self, centers: Floats, metric: str) -> _core.Model:
        names = list(getattr(self, "feature_names_in_", []))
        return _core.Model.of_centers(centers, metric, self.n_features_in_, names)

    def _set_columns(self, count: int, names: Any) -> None:
        self.n_features_in_ = count
        if names is None:
            self.__dict__.pop("feature_names_in_", None)
        else:
            self.feature_names_in_ = np.asarray(names, object)

    def _set_columns_of(self, model: _core.Model) -> None:
        names = [name for name, _, _ in model.columns]
        self._set_columns(len(names), names if model.named else None)
