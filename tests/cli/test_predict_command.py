from pathlib import Path

import numpy as np
import pytest

from command import CUSTOMERS, MIXED_MODEL_V1, MODEL_V1, fit, refusal, run, write


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--scale range",
        "--metric cosine",
        "--weights visits",
        "--metric manhattan --init farthest",
        "--categories mode --missing keep",
        "--categorical age --na 41 --na west",
        "--columns joined,id,age",
    ],
)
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


def results(done: bytes) -> list[list[float]]:
    """Each row's cluster and distance."""
    return [[float(cell) for cell in line.split(b",")[-2:]] for line in done.splitlines()[1:]]


def test_a_mixed_version_1_model_gives_hand_worked_distances() -> None:
    rows = b"color,age,tier\nblue,40,1.0\nred,50,\ngreen,30,01\nred,-99,7\n"
    done = run("predict", MIXED_MODEL_V1, "-", "--distance", input=rows)
    assert results(done.stdout) == [
        [0, 0.25],
        [1, 0.75 + 0 + 0.125],  # the center's age is a gap, and the row's tier is filled
        [0, 0 + 0 + 1],  # an unseen color
        [1, 1 + 1 + 0.125],  # two gaps meet, and an unseen tier
    ]
    notes = done.stderr.decode()
    assert "filled 1 missing cell" in notes
    assert "'color' has a category that the model has not seen, such as 'green', in 1 row" in notes


def test_an_unseen_category_lets_the_other_columns_decide() -> None:
    # As one-hot zeros, it would be nearer to the second center, whose shares are even.
    write("t.csv", "x,c\n0,a\n0,a\n0,a\n10,b\n10,c\n")
    run("fit", "t.csv", "-k", 2, "--scale", "none", "--model", "m.json")
    done = run("predict", "m.json", "-", "--distance", input=b"c,x\nz,4.99\nb,10\nz,5.01\n")
    far = pytest.approx((4.99**2 + 1) ** 0.5)
    assert results(done.stdout) == [[0, far], [1, pytest.approx(0.5**0.5)], [1, far]]
    assert b"in 2 rows" in done.stderr


def test_the_order_of_rows_and_columns_changes_no_label() -> None:
    fitted = run("fit", CUSTOMERS, "--categories", "mode", "--model", "m.json", "--out", "-").stdout
    header, *rows = (line.split(",") for line in fitted.decode().splitlines())
    write("t.csv", "\n".join(",".join(row[::-1]) for row in [header, *rows[::-1]]))
    lines = run("predict", "m.json", "t.csv").stdout.decode().splitlines()[1:]
    assert [line.split(",")[-1] for line in lines] == [row[-1] for row in rows[::-1]]


def test_a_word_where_the_model_has_numbers_is_named_by_its_line() -> None:
    message = refusal("predict", MODEL_V1, write("t.csv", "x,y\nlow,2\nhigh,3\n"))
    assert "line 2, column 'x': 'low' is not a number" in message


def test_names_match_across_capitals_and_separators() -> None:
    write("t.csv", "Größe Cm,Plan\n1,a\n2,a\n8,b\n9,b\n10,b\n")
    first = fit("t.csv", "-k", 2, "--model", "m.json", "--centers", "c.csv")
    done = run("predict", "m.json", write("new.csv", "PLAN,GRÖßE_CM\nb,9\na,1\n"))
    assert done.stdout.decode().split()[1:] == ["b,9,0", "a,1,1"]
    header, *rows = Path("c.csv").read_text().splitlines()
    write("c.csv", "\n".join([header.lower().replace(" ", "."), *rows]))
    assert fit("t.csv", "--init", "c.csv", "--max-iter", 1)["centers"] == first["centers"]


def test_names_that_only_capitals_tell_apart_are_not_guessed() -> None:
    run("fit", write("t.csv", "ab,AB,c\n1,5,1\n2,3,7\n"), "-k", 1, "--model", "m.json")
    message = refusal("predict", "m.json", write("new.csv", "AB,d\n1,2\n"))
    assert "no columns 'ab', 'c', which the model needs; add them, blank if unknown" in message
    assert "did you mean 'c'?" in refusal("fit", "t.csv", "--ignore", "C")


def test_a_blank_column_stands_in_for_an_absent_one() -> None:
    done = run("predict", MIXED_MODEL_V1, write("t.csv", "color,age,tier\nblue,40,\n"))
    assert done.stdout.endswith(b"blue,40,,0\n")


def test_numbers_in_another_unit_get_a_note() -> None:
    run("fit", write("t.csv", "off,x\n5%,1\n20%,4\n30%,2\n"), "-k", 2, "--model", "m.json")
    assert not run("predict", "m.json", write("new.csv", "off,x\n90%,-9\n")).stderr
    done = run("predict", "m.json", write("new.csv", "off,x\n5,1\n20,4\n"))
    assert b"'off' reaches 20, which is far from any value of the fit" in done.stderr


def test_a_test_files_classes_are_found_in_other_capitals() -> None:
    write("t.csv", "x,kind\n1,a\n2,a\n8,b\n")
    write("test.csv", "KIND,X\nb,9\na,0\n")
    done = run("classify", "t.csv", "--target", "kind", "-k", 1, "--test", "test.csv")
    assert b"Accuracy: 100.00%" in done.stdout
