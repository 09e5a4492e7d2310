"""Runs each page's examples in order. A comment "# prints ..." says what Python prints there."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def examples(pattern):
    return {
        str(page.relative_to(ROOT)): "\n".join(blocks)
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
        if (blocks := re.findall(pattern, page.read_text()))
    }


EXAMPLES = examples(r"(?s)```python\n(.*?)```")
COMMANDS = {
    page: lines
    for page, lines in examples(r"(?m)^ {4}((?:kentron|\./scripts/run) [a-z]+ .*)").items()
    if "customers.csv" in lines
}
CPP = examples(r"(?s)```cpp\n(.*?)```")
# What the C++ examples take as given.
CPP_GIVEN = """
extern const kentron::MatrixView rows, new_rows;
extern const kentron::Table table, other;
extern const kentron::Labels classes;
extern const std::uint8_t* rgb;
extern const std::size_t width, height;
"""


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec(compile(EXAMPLES[page], page, "exec"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints (.*)", EXAMPLES[page])


@pytest.mark.parametrize("page", COMMANDS)
def test_commands_on_the_example_table(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for name in ("customers.csv", "new.csv", "train.csv", "test.csv"):
        shutil.copy(ROOT / "examples" / "customers.csv", tmp_path / name)
    script = COMMANDS[page].replace("./scripts/run", "kentron")
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_cpp_examples_compile():
    headers = [f"#include <kentron/{file.name}>" for file in (ROOT / "include/kentron").iterdir()]
    bodies = [re.sub("#include .*", "", code) for code in CPP.values()]
    functions = [f"void page_{i}() {{\n{body}}}" for i, body in enumerate(bodies)]
    done = subprocess.run(
        [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-Iinclude", "-xc++", "-"],
        input="\n".join(["#include <cmath>", *headers, CPP_GIVEN, *functions]),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
