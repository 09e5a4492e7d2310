import itertools
import random
import re

import pytest
from weka_command import UNSCALED, arff, labels, report


def matching_in(text: str) -> list[int]:
    """Each cluster's class, or -1."""
    found = re.findall(r"^Cluster +\d+ <-- (.*)", text, re.M)
    return [-1 if name == "No class" else int(name) for name in found]


def table_of(cells: list[tuple[int, int]], classes: int) -> str:
    rows = [f"{group},{label}" for group, label in cells]
    return arff(rows, x="real", c="{" + ",".join(map(str, range(classes))) + "}")


@pytest.mark.parametrize("seed", range(60))
def test_the_matching_is_the_first_of_the_best(seed: int) -> None:
    draw = random.Random(seed)
    k, classes = draw.randint(1, 6), draw.randint(1, 5)
    cells = [(x, draw.randrange(classes)) for x in range(k) for _ in range(draw.randint(1, 5))]
    clusters = labels("-N", k, table=arff([x for x, _ in cells], x="real"))
    pairs = [(cluster, label) for cluster, (_, label) in zip(clusters, cells, strict=True)]

    choices = [[-1, *sorted({c for cluster, c in pairs if cluster == j})] for j in range(k)]
    allowed = [m for m in itertools.product(*choices) if len(set(m) - {-1}) == k - m.count(-1)]
    best = max(allowed, key=lambda matching: sum(matching[j] == c for j, c in pairs))
    assert matching_in(report("-N", k, "-c", "last", table=table_of(cells, classes))) == list(best)


def test_many_clusters_and_classes_are_matched_at_once() -> None:
    cells = [(x, (x + shift) % 200) for x in range(200) for shift in (0, 0, 1)]
    text = report("-N", 200, "-c", 2, table=table_of(cells, 200))
    assert sorted(matching_in(text)) == list(range(200))
    assert text.endswith("instances :\t200.0\t 33.3333 %\n\n")


def test_rows_without_a_class_are_not_counted() -> None:
    table = arff(["a,0", "a,0", "b,0", "?,9"], c="{a,b}", x="real")
    cluster = labels(table=arff([0, 0, 0, 9], x="real"))[0]
    assert report("-c", "first", *UNSCALED, table=table).endswith(
        f"Class attribute: c\nClasses to Clusters:\n\n {cluster}  <-- assigned to cluster\n"
        f" 2 | a\n 1 | b\n\nCluster {cluster} <-- a\n\n"
        "Incorrectly clustered instances :\t1.0\t 25      %\n\n"
    )


def test_whole_numbers_in_csv_are_classes() -> None:
    rows = ["0,1", "1,1", "2,0", "3,?", "9,0", "10,0"]
    declared = report("-c", "last", table=arff(rows, x="real", c="{1,0}"))
    assert report("-c", "last", table="\n".join(["x,c", *rows])) == declared
