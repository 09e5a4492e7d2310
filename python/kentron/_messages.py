"""Warnings, and the library's messages with Python's parameters in place of the command's flags."""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_PARAMETERS = {
    "categorical": "categorical",
    "columns": "columns",
    "describe": "describe",
    "ignore": "ignore",
    "json": "profile()",
    "max-iter": "max_iter",
    "na": "na_values",
    "truth": "truth",
}
_FLAG = re.compile(rf"(?<= )--({'|'.join(_PARAMETERS)})\b(?: ('.*?')(?=[ ,]|$))?")


class TableWarning(UserWarning):
    """A column was left out, or a table's cells may not mean what they were taken for."""


def in_python_terms(message: str) -> str:
    return _FLAG.sub(lambda m: _PARAMETERS[m[1]] + (f"=[{m[2]}]" if m[2] else ""), message)


@contextmanager
def errors_in_python_terms() -> Iterator[None]:
    try:
        yield
    except ValueError as failure:
        failure.args = (in_python_terms(str(failure)),)
        raise


def warn(message: str, category: type[Warning]) -> None:
    """In the name of the line that called into the package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)


def warn_of_new_rows(notes: list[str]) -> None:
    for note in notes:
        if not note.startswith("filled "):  # as the fit did; no cause for a warning
            warn(in_python_terms(note), TableWarning)
