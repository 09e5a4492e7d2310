import gzip
import io
import resource
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

from command import CUSTOMERS, fit, read_csv, refusal, run, write

ROWS = np.array([[0, -1.5, 100], [3e-6, 127, -0.25]])


def as_read(name: str) -> list[list[float]]:
    run("fit", name, "-k", 1, "--out", "out.csv")
    return read_csv("out.csv")[:, :-1].tolist()


def npy(array: NDArray[np.generic]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def npy_claiming(shape: tuple[int, ...]) -> bytes:
    buffer = io.BytesIO()
    header = {"descr": "<i2", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(buffer, header)
    return buffer.getvalue() + bytes(16)


def fvecs(rows: list[list[float]]) -> bytes:
    return b"".join(np.int32(len(row)).tobytes() + np.array(row, "<f4").tobytes() for row in rows)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "kind", ["f2", "f4", "f8", ">f4", ">f8", "i1", ">i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"]
)
def test_npy_of_every_number_type(kind: str, order: str) -> None:
    array = np.array(abs(ROWS) if "u" in kind else ROWS, dtype=kind, order=order)
    assert as_read(write("t.npy", npy(array))) == array.astype(float).tolist()


def test_a_vector_is_one_column() -> None:
    assert as_read(write("t.npy", npy(np.arange(3.0)))) == [[0], [1], [2]]


def test_fvecs() -> None:
    assert as_read(write("t.fvecs", fvecs([[1, 2.5], [3, 4]]))) == [[1, 2.5], [3, 4]]


def test_gzip_standard_input_and_encodings_give_the_same_fit() -> None:
    text = CUSTOMERS.read_bytes()
    right = fit(CUSTOMERS)
    joined = gzip.compress(text[:999]) + gzip.compress(text[999:])
    assert fit(write("t.csv.gz", joined)) == right
    assert fit("-", input=text) == right
    assert fit("-", input=joined) == right
    assert fit("-", "--encoding", "utf-16", input=text.decode().encode("utf-16")) == right
    assert as_read(write("t.npy.gz", gzip.compress(npy(ROWS)))) == ROWS.tolist()


BAD_FILES = [
    ("t.npy", npy(ROWS)[:-1], "truncated"),
    ("t.npy", npy(ROWS)[:40], "header"),
    ("t.npy", npy(ROWS) * 2, "after its array"),
    ("t.npy", npy_claiming((2**62, 2**62)), "truncated"),
    ("t.npy", npy_claiming((0, 2**62)), "no rows"),
    ("t.npy", npy(np.zeros((2, 2, 2))), "3 dimensions"),
    ("t.npy", npy(np.zeros(2, complex)), "'c16'"),
    ("t.npy", npy(np.zeros(2, [("a", "f4")])), "named fields"),
    ("t.npy", npy(np.array([1, np.inf])), "infinity"),
    ("t.npy", b"1,2\n", "not a .npy"),
    ("t.fvecs", fvecs([[1, 2], [3, 4]])[:-1], "truncated"),
    ("t.fvecs", fvecs([[1, 2], [3, 4, 5]]), "vector 2 has length 3"),
    ("t.fvecs", b"\xff\xff\xff\x7f", "truncated"),
    ("t.csv.gz", gzip.compress(b"1,2\n" * 99)[:-5], "truncated"),
    ("t.csv.gz", gzip.compress(b"1,2\n" * 99)[:-8] + bytes(8), "damaged"),
    ("t.csv", "a\n1\n".encode("utf-16-le"), "--encoding"),
    ("t.xlsx", b"PK\x03\x04", "save the data as CSV"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_a_bad_file_is_refused(name: str, content: bytes, message: str) -> None:
    line = refusal("fit", write(name, content), "-k", 1)
    assert f"{name}: " in line
    assert message in line


def test_files_past_the_limits_are_refused() -> None:
    long_line = "x" * (2**26 + 1)
    for name, content, message in [
        ("t.csv", "1," * 10**6 + "1\n", "line 1: there are over 1,000,000 columns"),
        ("t.npy", npy(np.zeros((1, 10**6 + 1), "u1")), "over 1,000,000 columns"),
        ("t.csv", "a,b\n" + "1,x\n" * 300 + f"2,{long_line}\n", "line 302: the row is over 64 MiB"),
        (
            "t.arff",
            f"@relation r\n@attribute a string\n@data\n{long_line}",
            "line 4: the row is over",
        ),
    ]:
        assert message in refusal("fit", write(name, content), "-k", 1)
    write("t.csv", "a\n" + "".join(f"w{i}\n" for i in range(10**6 + 1)))
    assert "the limit for categories" in refusal("fit", "t.csv", "--columns", "a")


def test_predict_matches_names_and_categories_that_are_encoded_otherwise() -> None:
    write("t.csv", "région,Size\nsüd,1\nnord,1.5\nsüd,1.5\nnord,1\n")
    run("fit", "t.csv", "-k", 4, "--model", "m.json", "--out", "fit.npy")
    write(
        "new.csv", unicodedata.normalize("NFD", Path("t.csv").read_text()).replace("Size", "SIZE")
    )
    assert not run("predict", "m.json", "new.csv", "--out", "new.npy").stderr
    assert np.array_equal(np.load("new.npy"), np.load("fit.npy"))


def test_a_missing_value_may_be_named_as_the_file_writes_it() -> None:
    write("t.csv", "a;b\n-99,9;1%\n1,5;-1%\n2,5;3%\n")
    columns = fit("t.csv", "-k", 1, "--na=-99,9", "--na=-1%")["columns"]
    assert [(column["missing"], column["mean"]) for column in columns] == [(1, 2), (1, 0.02)]


def test_predict_finds_the_gaps_of_a_flag_as_the_fit_did() -> None:
    write("t.csv", "a\n3\n-\n3\nNone\n")
    fitted = run("fit", "t.csv", "-k", 2, "--model", "m.json", "--out", "-")
    predicted = run("predict", "m.json", "t.csv")
    assert (predicted.stdout, predicted.stderr) == (fitted.stdout, b"")


def test_running_out_of_memory_is_a_message() -> None:
    header = gzip.compress(b"@relation r\n@attribute a real\n@attribute b real\n@data\n")
    Path("t.arff.gz").write_bytes(header + gzip.compress(b"1,2\n" * 2**20) * 16)

    def limit_memory() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))

    assert "out of memory" in refusal("fit", "t.arff.gz", preexec_fn=limit_memory)


def test_a_cell_of_invisible_characters_is_blank() -> None:
    write("t.csv", "x,c\n1.5,a\n2,\u200b\n3,b\n5,\u202f\n7,\u202d\n9,a\n")
    assert fit("t.csv", "-k", 2)["columns"][1]["missing"] == 3


@pytest.mark.parametrize("fee", ["$9", "15%", "(2.50)"])
def test_one_amount_and_blanks_are_the_same_flag_at_predict(fee: str) -> None:
    write("t.csv", f"x,fee\n0,{fee}\n0,\n0,{fee}\n0,\n0,\n")
    fit("t.csv", "-k", 2, "--model", "m.json")
    lines = run("predict", "m.json", "t.csv").stdout.decode().splitlines()
    assert [line[-1] for line in lines[1:]] == list("10100")
