import numpy as np
import pytest

from command import CUSTOMERS, MODEL_V1, refusal, run, write


@pytest.mark.parametrize("options", ["", "--scale range", "--metric cosine", "--weights visits"])
def test_predict_repeats_the_labels_of_fit(options: str) -> None:
    fitted = run("fit", CUSTOMERS, "-k", 9, *options.split(), "--model", "m.json", "--out", "-")
    assert run("predict", "m.json", CUSTOMERS).stdout == fitted.stdout


def test_predict_repeats_the_labels_of_a_float32_fit() -> None:
    np.save("t.npy", np.random.default_rng(0).normal(size=(2000, 7)).astype("f4"))
    run("fit", "t.npy", "-k", 30, "--model", "m.json", "--out", "fitted.npy")
    run("predict", "m.json", "t.npy", "--out", "predicted.npy")
    assert np.load("predicted.npy").tolist() == np.load("fitted.npy").tolist()


def test_a_version_1_model_matches_columns_by_name() -> None:
    done = run("predict", MODEL_V1, "-", "--distance", input=b"y;note;x\n500;a;13,0\n0;b;2\n")
    assert done.stdout == b"y;note;x;cluster;distance\n500;a;13,0;1;0,5\n0;b;2;0;3\n"


@pytest.mark.parametrize("row", ["12,500", "u,12,500"])
def test_without_a_header_columns_match_by_position(row: str) -> None:
    assert run("predict", MODEL_V1, write("t.csv", row)).stdout.decode() == row + ",1"


def test_wrong_columns_are_refused() -> None:
    assert "no column 'y'" in refusal("predict", MODEL_V1, write("t.csv", "x,z\n1,2\n"))
    assert "is 4, but must be 2" in refusal("predict", MODEL_V1, write("t.csv", "1,2,3,4\n"))


def test_a_file_that_is_no_model_is_refused() -> None:
    assert "customers.csv: this is not a kentron model" in refusal("predict", CUSTOMERS, MODEL_V1)


def test_distances_do_not_fit_in_a_file_of_labels() -> None:
    arguments = ("predict", MODEL_V1, CUSTOMERS, "--distance", "--out", "labels.npy")
    assert "labels alone" in refusal(*arguments, status=2)
