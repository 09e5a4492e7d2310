"""What the users of the libraries in kentron[files] share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


def require(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as failure:
        raise ImportError(
            f"{purpose} needs {module.partition('.')[0].replace('_', '-')}; "
            "install it with: pip install 'kentron[files]'"
        ) from failure


def index_columns(schema: Any) -> list[str]:
    """The columns of a pyarrow schema that hold a pandas index."""
    listed = (schema.pandas_metadata or {}).get("index_columns", [])
    return [name for name in listed if name in schema.names]


@contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, ImportError):
        raise
    except Exception as failure:
        raise ValueError(f"this is not {what}, or it is damaged: {failure}") from None
