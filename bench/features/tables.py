"""Tables of numbers, categories and gaps, beside pandas with a pipeline of scikit-learn's."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import pandas
import pyarrow
import pyarrow.csv
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import kentron
from harness import (
    Feature,
    Inputs,
    Race,
    Runs,
    calls,
    driver,
    fit_command,
    inertia,
    processes,
    shape_of,
)

PEER = "pandas, scikit-learn"
IMPORTS = "pandas, sklearn.cluster, sklearn.compose, sklearn.impute"
MAP_ROWS = 2000


def write_csv(frame: Any, path: Path, quoting: str = "none") -> Path:
    options = pyarrow.csv.WriteOptions(quoting_style=quoting)
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame, preserve_index=False), path, options)
    return path


def customers(inputs: Inputs, rows: int = 100_000, **kind: Any) -> tuple[Any, int]:
    n, k = inputs.about(1000, rows), inputs.about(6, 10)
    return inputs.source.table(n, inputs.about(8), inputs.about(4), k * 3 // 2, **kind), k


def pipeline(frame: Any, k: int, seed: int = 0) -> Any:
    """Fitted to the frame. It fills gaps only if there are any."""
    numbers, words = [StandardScaler()], [OneHotEncoder(handle_unknown="ignore")]
    if frame.isna().any(axis=None):
        numbers.insert(0, SimpleImputer())
        words.insert(0, SimpleImputer(strategy="most_frequent"))
    columns = make_column_transformer(
        (make_pipeline(*numbers), list(frame.filter(regex="^x"))),
        (make_pipeline(*words), list(frame.filter(regex="^c"))),
    )
    return make_pipeline(columns, KMeans(k, random_state=seed)).fit(frame)


def beside_pipeline(frame: Any, k: int, theirs: Runs, ours: dict[str, Runs]) -> Race:
    return Race(shape_of(frame, k), PEER, theirs, ours, imports=IMPORTS)


def fitting(frame: Any, k: int, inputs: Inputs, **options: Any) -> Race:
    data = write_csv(frame, inputs.folder / "table.csv")
    # Modes and kept gaps have other distances than the peer's.
    error = None if options.keys() & {"categories", "missing"} else inertia
    model = partial(kentron.TableKMeans, k, **options)
    ours = {
        "C++": driver("fit_table", rows=data, k=k, **options),
        "Python": calls(lambda seed: model(random_state=seed).fit(frame), error),
        "command": fit_command(data, k, **options),
    }
    return beside_pipeline(
        frame, k, calls(lambda seed: pipeline(frame, k, seed)[-1], inertia), ours
    )


def table_fit(inputs: Inputs, gaps: float = 0, **options: Any) -> Race:
    return fitting(*customers(inputs, gaps=gaps), inputs, **options)


def many_categories(inputs: Inputs) -> Race:
    n, k = inputs.about(2000, 100_000), inputs.about(6, 10)
    frame = inputs.source.table(n, inputs.about(6), 1, k * 3 // 2, values=inputs.about(200, 5000))
    return fitting(frame, k, inputs, categorical="c0")


def predicting(inputs: Inputs, count: int | None = None) -> Race:
    frame, k = customers(inputs, rows=100_000 if count else 1_000_000)
    model, peer = kentron.TableKMeans(k).fit(frame[:5000]), pipeline(frame[:5000], k)
    frame = frame[:count]
    data = write_csv(frame, inputs.folder / "table.csv")
    model.save(saved := inputs.folder / "model.json")
    ours = {
        "Python": calls(lambda _: model.predict(frame)),
        "command": processes("kentron", "predict", saved, data, "--out", f"{data}.npy"),
    }
    if not count:
        ours["C++"] = driver("predict_table", rows=data, k=k, max_iter=1)
    return beside_pipeline(frame, k, calls(lambda _: peer.predict(frame)), ours)


def contrasts(frame: Any, labels: Any) -> Any:
    cells = pandas.get_dummies(frame, dtype=float)
    return (cells.groupby(labels).mean() - cells.mean()) / cells.std()


def profile(inputs: Inputs) -> Race:
    frame, k = customers(inputs)
    model = kentron.TableKMeans(k).fit(frame)
    model.save(saved := inputs.folder / "model.json")
    ours = {
        "C++": driver("explain", rows=write_csv(frame, inputs.folder / "table.csv"), k=k),
        "Python": calls(lambda _: model.profile()),
        "command": processes("kentron", "describe", saved),
    }
    theirs = calls(lambda _: contrasts(frame, model.labels_))
    return Race(shape_of(frame, k), "pandas", theirs, ours, imports="pandas")


def report(inputs: Inputs) -> Race:
    """The peer finds the same things, and writes them as plain tables, with no drawing."""
    frame, k = customers(inputs)
    model, peer = kentron.TableKMeans(k).fit(frame), pipeline(frame, k)
    page = inputs.folder / "report.html"

    def tables(_seed: int) -> None:
        cells, labels = peer[0].transform(frame), peer[-1].labels_
        distances = pandas.Series(peer[-1].transform(cells).min(axis=1)).groupby(labels)
        examples = frame.loc[[*distances.idxmin(), *distances.idxmax()]]
        places = PCA(2).fit_transform(cells[:MAP_ROWS])
        html = contrasts(frame, labels).to_html() + examples.to_html()
        page.write_text(html + str(places.round(2).tolist()))

    ours = {
        "Python": calls(lambda _: model.report(page)),
        # It has to fit too.
        "command": fit_command(write_csv(frame, inputs.folder / "table.csv"), k, report=page),
    }
    return beside_pipeline(frame, k, calls(tables), ours)


FEATURES: dict[str, Feature] = {
    "table fit": table_fit,
    "table fit with modes": partial(table_fit, categories="mode"),
    "missing values filled": partial(table_fit, gaps=0.05),
    "missing values kept": partial(table_fit, gaps=0.05, missing="keep"),
    "many categories": many_categories,
    "table predict": predicting,
    "table predict one row": partial(predicting, count=1),
    "profile": profile,
    "report": report,
}
