import io
import json
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import StandardScaler

from command import CUSTOMERS, refusal, run, write


def classify(*arguments: object) -> Any:
    return json.loads(run("classify", *arguments, "--json").stdout)


def predicted(*arguments: object) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(run("predict", *arguments).stdout))


@pytest.mark.parametrize("names", [["ant", "bee, big", "cat"], [-1, 2.5, 10]])
@pytest.mark.parametrize(("k", "peer"), [(1, NearestCentroid()), (500, KNeighborsClassifier(1))])
def test_the_two_extremes_equal_scikit_learns(names: list[object], k: int, peer: Any) -> None:
    rng = np.random.default_rng(0)
    classes = rng.integers(3, size=500)
    rows = (rng.normal(size=(500, 3)) + classes[:, None]) * [1, 100, 0.01]
    frame = pd.DataFrame(rows, columns=["a", "b", "c"]).assign(kind=np.array(names)[classes])
    frame[:300].to_csv("train.csv", index=False)
    frame[300:].iloc[:, ::-1].to_csv("test.csv", index=False)
    scaled = StandardScaler().fit(rows[:300]).transform(rows)
    right = peer.fit(scaled[:300], classes[:300]).predict(scaled[300:])

    arguments = ("train.csv", "--target", "kind", "-k", k, "--test", "test.csv")
    summary = classify(*arguments, "--model", "m.json")

    assert summary["accuracy"] == pytest.approx(np.mean(right == classes[300:]))
    assert summary["confusion"] == confusion_matrix(classes[300:], right).tolist()
    assert predicted("m.json", "test.csv")["class"].tolist() == [names[i] for i in right]
    run("predict", "m.json", "test.csv", "--out", "classes.npy")
    assert np.load("classes.npy").tolist() == right.tolist()
    assert f"Accuracy: {summary['accuracy']:.2%}" in run("classify", *arguments).stdout.decode()


@pytest.mark.parametrize("options", ["", "--categories mode --missing keep", "--weights visits"])
def test_a_saved_classifier_repeats_its_test_and_is_described(options: str) -> None:
    arguments = (CUSTOMERS, "--target", "plan", "-k", 3, *options.split())
    summary = classify(*arguments, "--test", CUSTOMERS, "--model", "m.json")
    plans = pd.read_csv(CUSTOMERS)["plan"]
    found = predicted("m.json", CUSTOMERS, "--distance")
    assert summary["accuracy"] == pytest.approx((found["class"] == plans)[plans.notna()].mean())
    assert (found["distance"] >= 0).all()
    shown = run("describe", "m.json", "--report", "r.html").stdout.decode()
    assert shown == run("classify", *arguments).stdout.decode()
    assert f"Class basic: {(plans == 'basic').sum()} rows" in shown


def test_a_small_class_keeps_its_distinct_rows_and_rows_without_a_class_are_passed_over() -> None:
    write("t.csv", "x,kind\n1,a\n1,a\n1,a\n4,a\n9,b\n50,\n60,NA\n")
    summary = classify("t.csv", "--target", "kind", "-k", 3, "--scale", "none")
    assert (summary["centers"], summary["center_classes"]) == ([[1], [4], [9]], [0, 0, 1])
    assert summary["notes"] == ["passed over 2 rows without a class in column 'kind'"]
    assert summary["warnings"] == []


def test_an_unseen_class_counts_as_wrong_and_a_missing_one_not_at_all() -> None:
    write("t.csv", "x,kind\n1,1\n9,2\n")
    write("test.csv", "x,kind\n2,1.0\n8,02\n8,1\n7,3\n7,\n")
    summary = classify("t.csv", "--target", "kind", "--test", "test.csv")
    assert summary["classes"] == ["1", "2", "3"]
    assert summary["confusion"] == [[1, 1], [0, 1], [0, 1]]
    assert summary["accuracy"] == 0.5
    assert b"50.00%" in run("classify", "t.csv", "--target", "kind", "--test", "test.csv").stdout


def test_a_class_is_no_formula() -> None:
    classify(write("t.csv", "x,kind\n1,=1+1\n9,b\n"), "--target", "kind", "--model", "m.json")
    assert predicted("m.json", write("new.csv", "x\n2\n8\n"))["class"].tolist() == ["'=1+1", "b"]


def test_predict_adds_the_class_to_the_rows() -> None:
    classify(write("t.csv", "x,kind\n1,a b\n9,7\n"), "--target", "kind", "--model", "m.json")
    done = run("predict", "m.json", write("new.csv", "id;x\nu;2\nv;8\n"))
    assert done.stdout == b'id;x;class\nu;2;"a b"\nv;8;7\n'
    arff = write("new.arff", "@relation r\n@attribute x numeric\n@data\n2\n8\n")
    done = run("predict", "m.json", arff)
    assert done.stdout.endswith(b"@attribute class {7,'a b'}\n@data\n2,'a b'\n8,7\n")


def test_files_without_names_match_by_position() -> None:
    np.save("t.npy", np.array([[0, 0, 7], [1, 1, 7], [9, 9, 3], [8, 9, 3]], "f4"))
    write("test.csv", "0.5,0.5,7\n7,7,3\n7,7,7\n")
    summary = classify("t.npy", "--target", "column3", "-k", 1, "--test", "test.csv")
    assert summary["confusion"] == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("train", "test", "message"),
    [
        ("x,y\n1,2\n", "x,kind\n1,a\n", "train.csv: there is no column 'kind'"),
        ("x,kind\n1,\n2,\n", "x,kind\n1,a\n", "train.csv: column 'kind' has no values"),
        ("x,kind\n1,a\n2,b\n", "x,y\n1,2\n", "test.csv: there is no column 'kind'"),
        ("x,kind\n1,a\n2,b\n", "x,kind\n1,\n", "test.csv: column 'kind' has no values"),
        ("x,kind\n" + "".join(f"{i % 7},{i}.5\n" for i in range(50)), "", "does not hold classes"),
    ],
)
def test_bad_classes_get_one_message_and_no_model(train: str, test: str, message: str) -> None:
    files = (write("train.csv", train), "--test", write("test.csv", test))
    assert message in refusal("classify", *files, "--target", "kind", "--model", "m.json")


@pytest.mark.parametrize(
    ("options", "word"), [("", "--target"), ("--target a -k 0", "at least 1"), ("-k auto", "auto")]
)
def test_bad_usage(options: str, word: str) -> None:
    assert word in refusal("classify", "absent.csv", *options.split(), status=2)


def test_one_class_and_blanks_is_refused() -> None:
    write("d.csv", "x,c\n1.5,yes\n2,\n3,yes\n4,\n")
    assert "only the class 'yes'" in refusal("classify", "d.csv", "--target", "c", "-k", 1)
