"""The command as pip installs it, which reads Parquet files and workbooks too."""

import csv
import json
import os
import signal
import subprocess
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest

from command import CUSTOMERS, INSTALLED, fit, installed, refusal, wait_until_reading, write

TABLE = pyarrow.csv.read_csv(CUSTOMERS)
ROWS = [TABLE.column_names, *(list(row.values()) for row in TABLE.to_pylist())]


def clusters(summary: Any) -> Any:
    return [summary[key] for key in ("rows", "error", "sizes", "centers", "columns")]


def read_as_the_csv(*arguments: object, **options: Any) -> str:
    """Returns the notes."""
    done = installed("fit", *arguments, "--json", **options)
    assert clusters(json.loads(done.stdout)) == clusters(fit(CUSTOMERS))
    return str(done.stderr.decode())


def workbook(**sheets: list[list[Any]]) -> str:
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


def test_numbers_held_as_text_follow_the_decimal_mark() -> None:
    def means(*options: str) -> list[float]:
        done = installed("fit", "t.xlsx", "-k", 1, "--json", *options)
        return [column["mean"] for column in json.loads(done.stdout)["columns"]]

    workbook(data=[["text", "typed"], ["1,100", 1.125], ["1,400", 2.125]])
    assert means("--decimal", ",") == [1.25, 1.625]
    workbook(data=[["text"], ["1,100"], ["1,400"]])
    assert b"--decimal" in installed("fit", "t.xlsx", "-k", 1, status=1).stderr


def test_text_does_not_become_a_formula_in_csv() -> None:
    texts, numbers = ["@SUM(A1)", "+cmd|x", "-", "plain"], [1.5, -2, 3, 9]
    workbook(data=[["text", "x"], *map(list, zip(texts, numbers, strict=True))])
    encoded = pa.array(texts).dictionary_encode()
    pyarrow.parquet.write_table(pa.table({"text": encoded, "x": numbers}), "t.parquet")
    for name in ("t.xlsx", "t.parquet"):
        installed("fit", name, "-k", 2, "--out", "out.csv")
        rows = list(csv.reader(Path("out.csv").read_text().splitlines()))[1:]
        assert [row[0] for row in rows] == ["'@SUM(A1)", "'+cmd|x", "-", "plain"]
        assert [float(row[1]) for row in rows] == numbers


def test_a_classifier_adds_its_class_to_parquet() -> None:
    pyarrow.parquet.write_table(pa.table({"x": [0.5, 1, 8, 9], "c": list("aabb")}), "t.parquet")
    installed("classify", "t.parquet", "--target", "c", "-k", 1, "--model", "m.json")
    installed("predict", "m.json", "t.parquet", "--out", "out.parquet")
    assert pyarrow.parquet.read_table("out.parquet")["class"].to_pylist() == list("aabb")


def test_parquet_gives_the_csvs_result_from_a_file_or_a_pipe() -> None:
    pyarrow.parquet.write_table(TABLE, "t.parquet", row_group_size=77)
    assert read_as_the_csv("t.parquet") == ""
    read_as_the_csv("-", input=Path("t.parquet").read_bytes())


def test_a_pandas_index_is_not_read() -> None:
    frame = TABLE.to_pandas()
    frame.set_index(frame.index.to_numpy() ** 0.5).to_parquet("t.parquet")
    assert "pandas index" in read_as_the_csv("t.parquet")


def test_out_keeps_every_cell_of_parquet() -> None:
    table = pa.table(
        {
            "cluster": [2**60 + 1, None, 3],
            "price": [Decimal("1.10"), Decimal("1.20"), Decimal("9.00")],
            "day": [date(2024, 1, 31), None, date(1960, 1, 1)],
        }
    )
    pyarrow.parquet.write_table(table, "t.parquet")
    installed("fit", "t.parquet", "-k", 2, "--columns", "price", "--out", "o.csv", "--model", "m")
    assert Path("o.csv").read_text().splitlines()[1:] == [
        f"{2**60 + 1},1.10,2024-01-31,0",
        ",1.20,,0",
        "3,9.00,1960-01-01,1",
    ]
    table = table.append_column("tags", [[["a"], [], None]])
    pyarrow.parquet.write_table(table, "t.parquet")
    assert b".parquet output" in installed("predict", "m", "t.parquet", status=1).stderr
    installed("predict", "m", "t.parquet", "--distance", "--out", "o.parquet")
    written = pyarrow.parquet.read_table("o.parquet").to_pydict()
    assert written.pop("cluster_2") == [0, 0, 1]
    assert written.pop("distance") == pytest.approx([0.0135, 0.0135, 0], abs=1e-4)
    assert written == table.to_pydict()


def test_a_workbook_as_people_save_it() -> None:
    as_typed = [
        [f" {cell}" if i % 7 == 3 and isinstance(cell, int | float) else cell for cell in row]
        for i, row in enumerate(ROWS)
    ]
    rows = [[None, *row[:4], None, *row[4:]] for row in as_typed]
    data = [
        [],
        [None, "Customers,\nall regions"],
        ["Exported", "today"],
        [],
        *rows[:9],
        [],
        *rows[9:],
    ]
    notes = read_as_the_csv(
        workbook(Cover=[["Confidential"]], Data=data, Empty=[]), "--out", "o.csv"
    )
    assert "read the sheet 'Data'" in notes
    assert "starts on row 5" in notes
    with open("o.csv", newline="") as file:
        written = list(csv.reader(file))
    assert (len(written), written[1][1]) == (len(data), "Customers,\nall regions")
    assert written[5][1:4] == [str(cell) for cell in ROWS[1][:3]]
    assert written[4][-1] == "cluster"


def test_workbooks_with_macros_and_from_libreoffice() -> None:
    def cell(value: object) -> str:
        if isinstance(value, int | float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f"<text:p>{'' if value is None else value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile("t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    assert read_as_the_csv("t.ods") == ""
    assert read_as_the_csv(Path(workbook(Data=ROWS)).rename("t.xlsm")) == ""


def test_another_sheet_is_chosen_by_name() -> None:
    name = workbook(Twice=ROWS + ROWS[1:], Once=ROWS)
    assert read_as_the_csv(name, "--sheet", "Once") == ""
    assert b"are 'Twice', 'Once'" in installed("fit", name, "--sheet", "Third", status=1).stderr


@pytest.mark.parametrize("option", ["--out", "--centers", "--model"])
@pytest.mark.parametrize("name", ["o.xlsx", "o.parquet"])
def test_no_output_gets_a_name_that_belies_it(option: str, name: str) -> None:
    assert "use a .csv output" in refusal("fit", CUSTOMERS, option, name, status=2)


def test_a_stray_word_is_reported_with_its_row() -> None:
    rows = [["note", "net\nweight"], *[["two\nlines", i / 7] for i in range(40)]]
    rows[29][1] = "unknown"
    message = installed("fit", workbook(Data=rows), status=1).stderr.decode()
    assert "t.xlsx: row 30" in message
    assert "'unknown' is not a number" in message


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx"])
def test_damaged_files_and_missing_readers(name: str) -> None:
    write(name, "a,b\n1,2\n")
    (line,) = installed("fit", name, status=1).stderr.decode().splitlines()
    assert line.startswith(f"kentron: error: {name}: this is not a")
    assert "pip install 'kentron[files]'" in refusal("fit", name)
    for module in ("pyarrow", "python_calamine"):
        write(f"{module}.py", "raise ImportError")
    assert b"pip install 'kentron[files]'" in installed("fit", name, status=1).stderr


def test_it_imports_nothing_large() -> None:
    imports = installed("fit", CUSTOMERS, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert b"kentron._core" in imports
    assert not any(name in imports for name in (b"numpy", b"sklearn", b"pyarrow"))


@pytest.mark.parametrize("data", [CUSTOMERS, "t.parquet"], ids=["csv", "parquet"])
def test_a_closed_pipe_ends_it_quietly(data: str) -> None:
    pyarrow.parquet.write_table(TABLE, "t.parquet")
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ("fit", data, "--out", "-", "--model", "m.json")
    assert installed(*arguments, stdout=writer, status=-signal.SIGPIPE).stderr == b""
    os.close(writer)
    assert os.listdir() == ["t.parquet"]


def test_ctrl_c_ends_it_quietly() -> None:
    with subprocess.Popen(
        [*INSTALLED, "fit", "-", "--out", "out.csv"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until_reading(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT
        assert process.communicate()[1] == b""
    assert os.listdir() == []
