"""A file of each format in, a fit, and a labelled file out; and CSV's reader and writer alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pyarrow.csv
import scipy.io.arff
from sklearn.cluster import KMeans

from features.fits import beside_sklearn, usual_rows
from features.tables import IMPORTS, PEER, customers, pipeline, write_csv
from harness import (
    PIP_COMMAND,
    Feature,
    Inputs,
    Race,
    calls,
    driver,
    fit_command,
    processes,
    shape_of,
)


def write_arff(frame: Any, path: Path) -> Path:
    lines = ["@relation table"]
    for name, cells in frame.items():
        is_number = pandas.api.types.is_numeric_dtype(cells)
        kind = "numeric" if is_number else f"{{{','.join(sorted(cells.dropna().unique()))}}}"
        lines.append(f"@attribute {name} {kind}")
    path.write_text(
        "\n".join([*lines, "@data", frame.to_csv(header=False, index=False, na_rep="?")])
    )
    return path


def read_arff(path: Path) -> Any:
    cells, columns = scipy.io.arff.loadarff(path)
    words = [name for name in columns if columns[name][0] == "nominal"]
    return pandas.DataFrame(cells).astype(dict.fromkeys(words, "str"))


@dataclass(frozen=True)
class Format:
    """How a user of pandas reads and writes it."""

    read: Callable[[Path], Any]
    write: Callable[[Any, Path], object]
    rows: int = 100_000
    labelled: str | None = None  # the format that kentron writes, if it is another
    native: bool = True


def to_csv(frame: Any, path: Path) -> None:
    frame.to_csv(path, index=False)


FORMATS = {
    "csv": Format(pandas.read_csv, to_csv, rows=300_000),
    "csv.gz": Format(pandas.read_csv, to_csv, rows=50_000),
    "arff": Format(read_arff, write_arff, rows=50_000),
    "parquet": Format(pandas.read_parquet, pandas.DataFrame.to_parquet, rows=300_000, native=False),
    "xlsx": Format(
        partial(pandas.read_excel, engine="calamine"),
        partial(pandas.DataFrame.to_excel, index=False),
        rows=15_000,
        labelled="csv",
        native=False,
    ),
}


def table_to_table(extension: str, inputs: Inputs) -> Race:
    kind = FORMATS[extension]
    labelled = kind.labelled or extension
    frame, k = customers(inputs, kind.rows)
    data, out = inputs.folder / f"table.{extension}", inputs.folder / f"labelled.{labelled}"
    kind.write(frame, data)

    def script(seed: int) -> None:
        table = kind.read(data)
        FORMATS[labelled].write(table.assign(cluster=pipeline(table, k, seed)[-1].labels_), out)

    ours = {"pip's command": processes(*PIP_COMMAND, "fit", data, "-k", k, "--out", out)}
    if kind.native:
        ours["command"] = fit_command(data, k, out=out)
    goal = 5 if extension == "csv" else 2
    return Race(shape_of(frame, k), PEER, calls(script), ours, goal, IMPORTS)


def vectors_to_labels(extension: str, inputs: Inputs) -> Race:
    rows, k = usual_rows(inputs)
    rows, width = rows.astype(np.float32), rows.shape[1]
    data = inputs.npy("rows", rows).with_suffix(f".{extension}")
    if extension == "fvecs":
        np.c_[np.full(len(rows), width, np.int32), rows.view(np.int32)].tofile(data)

    def script(seed: int) -> None:
        if extension == "fvecs":
            vectors = np.fromfile(data, np.float32).reshape(-1, 1 + width)[:, 1:]
        else:
            vectors = np.load(data)
        inputs.npy("labels", KMeans(k, random_state=seed).fit(vectors).labels_)

    return beside_sklearn(rows, k, calls(script), {"command": fit_command(data, k)})


def csv_alone(task: str, inputs: Inputs, words: int, quoting: str = "none") -> Race:
    frame = inputs.source.table(inputs.about(1000, 400_000), inputs.about(16 - words), words, 10)
    data = write_csv(frame, inputs.folder / "table.csv", quoting)
    table = pyarrow.csv.read_csv(data).append_column("cluster", [np.zeros(len(frame), np.int32)])
    theirs = {
        "read": lambda _: pyarrow.csv.read_csv(data),
        "write": lambda _: pyarrow.csv.write_csv(table, f"{data}.out"),
    }[task]
    return Race(shape_of(frame), "pyarrow", calls(theirs), {"C++": driver(task, rows=data)})


FEATURES: dict[str, Feature] = {
    **{f".{name} to labelled rows": partial(table_to_table, name) for name in FORMATS},
    **{f".{name} to labels": partial(vectors_to_labels, name) for name in ("npy", "fvecs")},
    "reading CSV of numbers": partial(csv_alone, "read", words=0),
    "reading CSV with words": partial(csv_alone, "read", words=8),
    "reading CSV in quotes": partial(csv_alone, "read", words=8, quoting="all_valid"),
    "writing CSV": partial(csv_alone, "write", words=8),
}
