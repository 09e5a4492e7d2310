"""No limit on memory, and no way to cut the rows into parts, changes a byte of any result."""

import gzip
import os
import resource
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from command import fit, installed, refusal, run, write

ROWS = 1500
CUTS = [0, 0, 1, 3, 40, 40, 41, 700, 900, 901, 1300, 1499, ROWS]
TINY = ("--memory", "64K")
RANDOM = np.random.default_rng(0)
VECTORS = RANDOM.integers(-999, 999, (ROWS, 7)) / 8
# Each column but the first reads differently in some part than in the whole.
COLUMNS: dict[str, list[Any]] = {
    "id": [f"row\n{i}" if i % 9 else "NA" for i in range(ROWS)],
    "x": [float(i % 17) if i < 800 else RANDOM.integers(999) / 8 for i in range(ROWS)],
    "late": [None if i < 1000 else i % 7 for i in range(ROWS)],
    "code": [str(i % 3) if i < 700 else "AB"[i % 2] for i in range(ROWS)],
    "town": [("Köln", "Bonn", "Ko\u0308ln", "Ulm")[i % 2 + 2 * (i > 800)] for i in range(ROWS)],
}


def csv_of(rows: slice, header: bool = True) -> bytes:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:g}".replace(".", ",")
        return "" if value is None else f'"{value}"' if "\n" in str(value) else str(value)

    lines = [list(COLUMNS)] * header + list(zip(*COLUMNS.values(), strict=True))[rows]
    return "\r\n".join(";".join(map(cell, line)) for line in lines).encode()


def save_arff(name: str, rows: slice) -> None:
    lines = [f"{x},{'ab'[int(y) % 2]}{',{2}' * int(x > 120)}" for x, y in VECTORS[rows, :2]]
    write(name, "\n".join(["@relation r\n@attribute x real\n@attribute c {a,b}\n@data", *lines]))


def save_fvecs(name: str, rows: slice) -> None:
    values = VECTORS[rows].astype("<f4").view("<i4")
    np.insert(values, 0, values.shape[1], axis=1).tofile(name)


def save_parquet(name: str, rows: slice) -> None:
    columns = {key: values[rows] for key, values in COLUMNS.items()}
    if all(code.isdigit() for code in columns["code"]):
        columns["code"] = list(map(int, columns["code"]))
    pyarrow.parquet.write_table(pa.table(columns), name, row_group_size=333)


def save_workbook(name: str, rows: slice) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [list(COLUMNS), *list(zip(*COLUMNS.values(), strict=True))[rows]]:
        sheet.append(row)
    book.save(name)


def mixed_type(rows: slice) -> str:
    return "<f4" if rows.start == 700 else "<f8"


SAVERS: dict[str, Callable[[str, slice], object]] = {
    "csv": lambda name, rows: write(name, csv_of(rows)),
    "bare.csv": lambda name, rows: write(name, csv_of(rows, header=False)),
    "split.csv": lambda name, rows: write(name, csv_of(rows, header=rows.start < 700)),
    "csv.gz": lambda name, rows: write(name, gzip.compress(csv_of(rows))),
    "arff": save_arff,
    "npy": lambda name, rows: np.save(name, VECTORS[rows].astype(mixed_type(rows))),
    "columns.npy": lambda name, rows: np.save(name, VECTORS[rows].astype(">f2", order="F")),
    "fvecs": save_fvecs,
    "parquet": save_parquet,
    "xlsx": save_workbook,
}


def results(kind: str, *data: object) -> list[bytes]:
    command = installed if kind in ("parquet", "xlsx") else run
    out = f"out.{kind}" if kind in ("parquet", "arff") else "out.npy"
    summary = command("fit", *data, "-k4", "--effort=plain", "--json", "--model=m", "--out", out)
    labelled = command("predict", "m", *data, "--distance")
    return [summary.stdout, Path("m").read_bytes(), Path(out).read_bytes(), labelled.stdout]


@pytest.mark.parametrize("kind", SAVERS)
def test_windows_and_parts_give_the_same_bytes(kind: str) -> None:
    SAVERS[kind](f"whole.{kind}", slice(0, ROWS))
    Path("parts/_temporary").mkdir(parents=True)
    for name in ("_SUCCESS", ".part-1.crc", "README.md", "_temporary/part-0"):
        write(f"parts/{name}", "not data")
    for i, (first, end) in enumerate(pairwise(CUTS)):
        SAVERS[kind](f"parts/part-{i}.{kind}", slice(first, end))
    right = results(kind, f"whole.{kind}")
    assert results(kind, f"whole.{kind}", *TINY) == right
    assert results(kind, "parts") == right
    assert results(kind, "parts", *TINY) == right


def test_streams_and_other_encodings_pass_through_a_temporary_file() -> None:
    text = csv_of(slice(None))
    right = fit(write("t.csv", text))
    assert fit("-", *TINY, input=text) == right
    packed = gzip.compress(text.decode().encode("utf-16"))
    assert fit("-", *TINY, "--encoding", "utf-16", input=packed) == right
    save_parquet("t.parquet", slice(None))
    piped = installed("fit", "-", "--json", *TINY, input=Path("t.parquet").read_bytes())
    assert piped.stdout == installed("fit", "t.parquet", "--json").stdout


def test_more_parts_than_descriptors() -> None:
    Path("parts/more").mkdir(parents=True)
    lines = [f"{i},{i % 13}\n" for i in range(1200)]
    for i, line in enumerate(lines):
        write(f"parts/{'more/' * (i < 600)}p{i}.csv.gz", gzip.compress(f"a,b\n{line}".encode()))
    few = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (32, 32))
    whole = write("t.csv", "a,b\n" + "".join(lines))
    joined = run("fit", "parts", "--out", "-", *TINY, preexec_fn=few)
    assert joined.stdout == run("fit", whole, "--out", "-").stdout


@pytest.mark.parametrize(
    "fault", [b"1,oops", b"1,2,3", b'1,"2', b"1,\xff", b"1,2\x00", b"1,5%", b"1,2\n\nTotal,9"]
)
def test_windows_change_no_message(fault: bytes) -> None:
    is_note = b"Total" in fault
    rows = b"".join(b"%d.5,%d\r\n" % (i, i % 50) for i in range(4000))
    write("t.csv", b"a,b\r\n" + rows + fault + b"\r\n" + (b"" if is_note else rows))
    whole, windows = (run("fit", "t.csv", *more, status=not is_note).stderr for more in ((), TINY))
    assert windows == whole
    assert (b"line 4004" if is_note else b"line 4002") in whole


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("a,c\n1,2\n", "column 2 is named 'c', but 'b' in the parts before"),
        ("a\n1\n", "column 'b' of the parts before is missing"),
        ("a,b,c\n1,2,3\n", "column 'c' is not in the parts before"),
        ("a,b\n1,2\n1,2,3\n", "line 3 has 3 cells, but the table has 2"),
        ("a,b\n1,2\n3,oops\n", "line 3, column 'b': 'oops' is not a number"),
        ("@relation r\n", "this is ARFF, but first is CSV"),
    ],
)
def test_a_fault_names_its_part(second: str, message: str) -> None:
    write("first", "a,b\n" + "".join(f"{i},{i / 7}\n" for i in range(50)))
    assert f"error: second: {message}" in refusal("fit", "first", write("second", second))


def test_only_the_first_part_needs_the_header() -> None:
    rows = "red,small\nblue,large\nred,large\n"
    parts = write("xaa", "color,size\n" + rows), write("xab", rows)
    whole = write("t.csv", "color,size\n" + 2 * rows)
    assert run("fit", *parts, "-k2", "--out=-").stdout == run("fit", whole, "-k2", "--out=-").stdout
    assert "is named 'shade'" in refusal("fit", "xaa", write("xab", "shade,bulk\n" + rows))
    years = write("xaa", "2022,2023\n1,2\n3,5\n"), write("xab", "2024,2025\n1,2\n")
    assert "is named '2024'" in refusal("fit", *years, "--header")


def test_a_fault_names_its_array_or_parquet_part() -> None:
    np.save("a.npy", VECTORS)
    np.save("b.npy", VECTORS[:, :3])
    assert "b.npy: there are 3 columns, but 7" in refusal("fit", "a.npy", "b.npy")
    np.save("b.npy", [[1.0] * 7, [0.0] * 7])
    assert "b.npy: row 2," in refusal("fit", "a.npy", "b.npy", "--metric", "cosine")
    pyarrow.parquet.write_table(pa.table({"x": [1.5, 2]}), "a.parquet")
    for other, message in [({"y": [1.5]}, b"column 1 is named"), ({"x": ["a"]}, b"column 'x'")]:
        pyarrow.parquet.write_table(pa.table(other), "b.parquet")
        done = installed("fit", "a.parquet", "b.parquet", status=1)
        assert b"error: b.parquet: " + message in done.stderr


def test_no_output_overwrites_a_part() -> None:
    Path("parts").mkdir()
    assert "no data files" in refusal("fit", "parts")
    write("parts/a.csv", "x\n1\n")
    assert "overwrite" in refusal("fit", "parts", "--out", "parts/a.csv", status=2)


def test_a_missing_or_full_temporary_folder_is_named() -> None:
    arguments = ("fit", write("t.csv", csv_of(slice(None))), *TINY, "--out", "out.csv")
    assert "written in absent" in refusal(*arguments, env={**os.environ, "TMPDIR": "absent"})
    little = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    assert "written in ." in refusal(
        *arguments, env={**os.environ, "TMPDIR": "."}, preexec_fn=little
    )


def test_a_read_only_container_has_its_memory_for_temporary_files() -> None:
    script = 'mount -t tmpfs -o ro none /var/tmp && exec env -u TMPDIR "$@"'
    contained = ("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh")
    if not shutil.which("unshare") or subprocess.run([*contained, "true"], check=False).returncode:
        pytest.skip("no process may have mounts of its own")
    table = write("t.csv", csv_of(slice(None)))
    assert fit(table, *TINY, program=(*contained, "kentron")) == fit(table)


def test_sizes() -> None:
    write("t.csv", "x\n1\n2\n")
    for size in ("512M", "1.5GiB", "2 gb", "100000", "1"):
        assert fit("t.csv", "-k", 1, "--memory", size)["rows"] == 2
    for size in ("0", "-1G", "much", "2X", "inf", "1e30"):
        assert "such as 512M" in refusal("fit", "t.csv", f"--memory={size}", status=2)


@pytest.mark.parametrize("option", ["--skip=1", "--delimiter=;", "--no-header", "--sheet=a"])
def test_options_for_text_are_refused_for_arrays(option: str) -> None:
    np.save("t.npy", VECTORS)
    assert "does not apply to .npy" in refusal("fit", "t.npy", option, status=2)


def test_a_header_that_is_one_name_short_as_r_writes_it() -> None:
    write("t.txt", '"x" "y"\n"Ann" 1.5 2\n"Bob" 2.5 4\n')
    assert [c["name"] for c in fit("t.txt", "-k", 1)["columns"]] == ["column1", "x", "y"]
    labelled = run("fit", "t.txt", "-k", 1, "--out", "-").stdout
    assert labelled == b'"x" "y" cluster\n"Ann" 1.5 2 0\n"Bob" 2.5 4 0\n'
