"""Runs each page's examples in order. A comment "# prints ..." says what Python prints there."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import kentron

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
template <class T>
std::vector<T> cycle(std::size_t size, std::size_t period) {
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<T>(i % period);
  return values;
}
const auto floats = cycle<float>(300 * 16, 4001);
const kentron::MatrixView rows(floats.data(), 300, 16), new_rows = rows;
const kentron::Labels classes = cycle<std::int32_t>(300, 2);
const auto cells = cycle<double>(40 * 3, 7);
const std::vector<std::string> words{"a", "b", "c", "d", "e", "f", "g"};
const auto text = kentron::Column::Type::text;
const kentron::Table table{{{"x"}, {"plan", text, words}, {"member", text, words}},
                           {cells.data(), 40, 3}}, other = table;
const std::size_t width = 10, height = 10;
const auto samples = cycle<std::uint8_t>(3 * width * height, 251);
const std::uint8_t* rgb = samples.data();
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


def test_cpp_examples(tmp_path):
    headers = [f"#include <kentron/{file.name}>" for file in (ROOT / "include/kentron").iterdir()]
    bodies = [re.sub("#include .*", "", code) for code in CPP.values()]
    functions = [f"void page_{i}() {{\n{body}}}" for i, body in enumerate(bodies)]
    main = f"int main() {{ {' '.join(f'page_{i}();' for i in range(len(bodies)))} }}"
    source = tmp_path / "examples.cpp"
    source.write_text("\n".join(["#include <cmath>", *headers, CPP_GIVEN, *functions, main]))
    library = Path(kentron.__file__).parents[2] / "src" / "libkentron.a"
    build = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{ROOT}/include", source, library]
    for command in ([*build, "-lhwy", "-ltbb", "-lfmt"], ["./a.out"]):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
