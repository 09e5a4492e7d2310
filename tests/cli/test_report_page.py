"""The HTML report, as Chromium shows it."""

import html
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from command import CUSTOMERS, run, write, write_columns

PHONE, DESKTOP = 390, 1280
HOSTILE = ["<img src=a.png>", "</style><script>a()</script>", "\"' onclick=a() &amp;", "</svg><hr>"]


@pytest.fixture(scope="module")
def browser() -> Iterator[webdriver.Chrome]:
    # Given no driver, Selenium would download one.
    driver = shutil.which("chromedriver")
    if driver is None:
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root, which containers often are.
    for flag in ("--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def show(browser: webdriver.Chrome, name: str, width: int) -> None:
    """Opens a page, which must fit the width and ask for nothing else."""
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.get_log("performance")
    address = Path(name).resolve().as_uri()
    browser.get(address)
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    assert [request["request"]["url"] for request in requests] == [address]
    assert browser.get_log("browser") == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width


def texts(browser: webdriver.Chrome, selector: str) -> list[str]:
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_page_has_every_part(browser: webdriver.Chrome, width: int) -> None:
    options = "-k 3..6 --describe member --truth plan --report r.html --model m.json"
    run("fit", CUSTOMERS, *options.split())
    show(browser, "r.html", width)
    parts = texts(browser, "h2")
    assert parts == [
        "What sets each cluster apart",
        "Side by side",
        "A map of the rows",
        "Column by column",
        "Typical rows",
        "Farthest rows",
        "Against the known classes",
        "How many clusters?",
        "How the data was used",
    ]
    assert "Left out: id (identifiers or free text)" in texts(browser, "li")

    run("describe", "m.json", "--report", "d.html")
    show(browser, "d.html", width)
    assert texts(browser, "h2") == [part for part in parts if "rows" not in part]


def test_the_figures_and_rows_are_those_of_the_data(browser: webdriver.Chrome) -> None:
    run("fit", CUSTOMERS, "-k", 3, "--tol", 0, "--report", "r.html", "--model", "m.json")
    run("predict", "m.json", CUSTOMERS, "--distance", "--out", "out.csv")
    rows = pd.read_csv("out.csv")
    clusters = rows.groupby("cluster")
    show(browser, "r.html", DESKTOP)
    means = [f"{mean:.0f}" for mean in [*clusters["age"].mean(), rows["age"].mean()]]
    assert " ".join(["age", *means]) in texts(browser, ".heat tr")
    nearest = clusters["distance"].nsmallest(2).index.get_level_values(1)
    farthest = clusters["distance"].nlargest(2).index.get_level_values(1)
    shown = [cell for cell in texts(browser, ".rows td") if cell in set(rows["id"])]
    assert shown == [*rows["id"][nearest], *rows["id"][farthest]]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_hostile_and_long_names_stay_text(browser: webdriver.Chrome, width: int) -> None:
    rng = np.random.default_rng(0)
    columns = {name: rng.choice([*HOSTILE, "W" * 300], 200) for name in [*HOSTILE, "W" * 300]}
    write_columns("t.csv", **{"<hr>": [f"<hr>{i}" for i in range(200)]}, **columns)
    asides = ("--describe", HOSTILE[0], "--truth", HOSTILE[1])
    run("fit", "t.csv", "--header", "-k", 3, *asides, "--report", "r.html")
    run("classify", "t.csv", "--header", "--target", HOSTILE[3], "--model", "m.json")
    run("describe", "m.json", "--report", "d.html")
    for page in ("r.html", "d.html"):
        show(browser, page, width)
        assert browser.find_elements(By.CSS_SELECTOR, "img, script, hr, [onclick]") == []
        (body,) = texts(browser, "body")
        assert all(name in body for name in HOSTILE)


def test_the_page_shows_in_a_notebooks_frame(browser: webdriver.Chrome) -> None:
    page = html.escape(run("fit", CUSTOMERS, "-k", 4, "--report", "-").stdout.decode())
    frame = f'<iframe sandbox width="800" height="600" srcdoc="{page}"></iframe>'
    show(browser, write("n.html", f'<meta charset="utf-8">{frame}'), DESKTOP)
    browser.switch_to.frame(0)
    (heading,) = texts(browser, "h1")
    assert heading.startswith("4 clusters of 400 rows")
    assert (
        browser.find_element(By.CSS_SELECTOR, ".card").value_of_css_property("padding-top")
        == "12px"
    )


@pytest.mark.parametrize(("rows", "columns", "k"), [(1_000_000, 2, 5), (1200, 1000, 1000)])
def test_the_page_stays_small(browser: webdriver.Chrome, rows: int, columns: int, k: int) -> None:
    np.save("t.npy", np.random.default_rng(0).normal(size=(rows, columns)).astype("f4"))
    run("fit", "t.npy", "-k", k, "--init", "random", "--max-iter", 2, "--report", "r.html")
    assert Path("r.html").stat().st_size < 300_000
    show(browser, "r.html", PHONE)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("x\n5\n", "-k 1"),
        ("x\n1\n2\n9\n", "-k 2"),
        ("x,y\n1,1\n1,1\n1,1\n", "-k 2"),
        ("x,y\n1e300,1e-300\n3e300,2e-300\n-1e300,9e-300\n", "-k 2"),
        ("x,c,d\n1,,\n,b,\n7,,2\n9,a,3\n", "-k 3 --missing keep --categories mode --describe d"),
        ("x,y,w\n1,2,0\n3,1,1\n5,9,2\n", "-k 3 --weights w --metric cosine"),
        ("x\n1\n1\n5\n5\n", "-k 1..4"),
    ],
)
def test_odd_tables_give_no_odd_numbers(content: str, options: str) -> None:
    done = run("fit", write("t.csv", content), *options.split(), "--report", "r.html")
    page = Path("r.html").read_text().split("<body>")[1]
    assert "Typical rows" in page
    assert "nan" not in page + done.stdout.decode()
