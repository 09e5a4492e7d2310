import csv
import gzip
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from command import MODEL_V1, NUMBERS, fit, read_csv, refusal, run, wait_until_reading, write


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("a,b\n1.50,+2\n", "a,b,cluster\n1.50,+2,0\n"),
        ('\ufeffsep=;\r\na;b\r\n 1,5 ;"2"', '\ufeffsep=;\r\na;b;cluster\r\n 1,5 ;"2";0'),
        ("Title\n\na\tb\n1\t2\n\t\n3\t4\n\n", "Title\n\na\tb\tcluster\n1\t2\t0\n\t\n3\t4\t0\n\n"),
        ("a,b\n1,2,\n3,4\n", "a,b,,cluster\n1,2,,0\n3,4,,0\n"),
        ("1  2\n3  4\n", "1  2 0\n3  4 0\n"),
        (
            "a,b\nm,kg\n1,$2\nTotal,$2\n\nFrom our books\n",
            "a,b,cluster\nm,kg\n1,$2,0\nTotal,$2\n\nFrom our books\n",
        ),
        ("cluster\n1\n", "cluster,cluster_2\n1,0\n"),
    ],
)
def test_out_keeps_every_byte_of_the_input(given: str, written: str) -> None:
    assert run("fit", write("t.csv", given), "-k", 1, "--out", "-").stdout.decode() == written


@pytest.mark.parametrize("name", ["t.csv", "t.arff"])
def test_out_keeps_the_order_of_a_long_file(name: str) -> None:
    header = "x\n" if name == "t.csv" else "@relation r\n@attribute x numeric\n@data\n"
    values = np.random.default_rng(0).integers(1000, size=200_000).tolist()
    write(name, header + "".join(f"{value}\n" for value in values))
    run("fit", name, "--effort", "plain", "--out", "labels.npy")
    rows = [f"{value},{label}" for value, label in zip(values, np.load("labels.npy"), strict=True)]
    for out in (f"out-{name}", "out.csv"):
        run("fit", name, "--effort", "plain", "--out", out)
        assert Path(out).read_text().splitlines()[-len(rows) :] == rows


def test_centers_read_back_exactly() -> None:
    right = fit(NUMBERS, "--centers", "c.csv")["centers"]
    run("fit", NUMBERS, "--centers", "c.npy")
    run("fit", NUMBERS, "--centers", "c.csv.gz")
    assert read_csv("c.csv").tolist() == right
    assert np.load("c.npy").tolist() == right
    assert gzip.decompress(Path("c.csv.gz").read_bytes()) == Path("c.csv").read_bytes()


def test_names_in_centers_are_not_formulas_and_still_match() -> None:
    write("t.csv", '=1+1,"@a ""b""",2024\n1,2,3\n7,8,5\n')
    first = fit("t.csv", "--header", "-k", 2, "--centers", "c.csv")
    names = next(csv.reader(Path("c.csv").read_text().splitlines()))
    assert names == ["'=1+1", '\'@a "b"', "2024"]
    assert fit("t.csv", "--header", "--init", "c.csv")["centers"] == first["centers"]


def test_data_cannot_send_escape_codes() -> None:
    write("t.csv", "x,y,\x1b[2J\u009b\n1,2,3\n")
    screen, terminal = pty.openpty()
    run("predict", MODEL_V1, "t.csv", stdout=terminal)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    summary = run("fit", "t.csv", "-k", 1).stdout.decode()
    for text in (shown, summary, refusal("fit", "t.csv", "--ignore", "z")):
        assert "\\x1b[2J\\x9b" in text


def test_an_output_never_overwrites_an_input() -> None:
    write("t.csv", "1\n2\n")
    Path("link.csv").symlink_to("t.csv")
    assert "overwrite" in refusal("fit", "t.csv", "--out", "link.csv", status=2)
    assert "overwrite" in refusal("predict", "t.csv", NUMBERS, "--out", "t.csv", status=2)
    with open("t.csv") as redirected:
        assert "overwrite" in refusal("fit", "-", "--out", "t.csv", stdin=redirected, status=2)
    assert Path("t.csv").read_text() == "1\n2\n"


def test_outputs_are_checked_before_the_data_is_read() -> None:
    arguments = ("fit", "absent.csv", "--out", "out.csv", "--model", "nowhere/m.json")
    assert "cannot write nowhere/m.json" in refusal(*arguments)


def test_a_replaced_file_keeps_its_permissions_and_links() -> None:
    Path(write("c.csv", "old")).chmod(0o640)
    Path("link.csv").symlink_to("c.csv")
    run("fit", NUMBERS, "--centers", "link.csv")
    assert read_csv("c.csv").shape == (8, 5)
    assert Path("c.csv").stat().st_mode & 0o777 == 0o640


def test_when_one_output_finds_no_room_none_appears() -> None:
    def limit_file_size() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    write("out.csv", "old")
    arguments = ("fit", NUMBERS, "-k", 2, "--centers", "c.csv", "--out", "out.csv")
    assert "cannot write out.csv" in refusal(*arguments, preexec_fn=limit_file_size)
    assert Path("out.csv").read_text() == "old"


def test_a_closed_pipe_leaves_no_file() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    run("fit", NUMBERS, "--out", "-", "--model", "m.json", stdout=writer, status=-signal.SIGPIPE)
    os.close(writer)
    assert os.listdir() == []


def test_ctrl_c_leaves_the_old_file() -> None:
    def heed_ctrl_c() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    write("out.csv", "old")
    command = ["kentron", "fit", "-", "--out", "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        wait_until_reading(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT
    assert os.listdir() == ["out.csv"]
    assert Path("out.csv").read_text() == "old"
