"""Runs each page's examples in order, and checks what they print. See CONTRIBUTING.md."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import kentron

ROOT = Path(__file__).resolve().parents[2]


PAGES = {
    str(page.relative_to(ROOT)): page.read_text()
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}


def blocks_in(language):
    pattern = rf"(?s)```{language}\n(.*?)```"
    return {page: found for page, text in PAGES.items() if (found := re.findall(pattern, text))}


def commands_in(text):
    """The lines of sh blocks, and indented calls of the command, but for set-up and tests."""
    found = re.findall(r"(?ms)^```sh\n(.*?)```|^ {4}((?:kentron|\./scripts/run) [^\n]*)", text)
    script = "\n".join(map("".join, found)).replace("./scripts/run", "kentron")
    return re.sub(r"(?m)^(pip|cmake|\./scripts/)\b.*", "", script).strip()


EXAMPLES = {page: "\n".join(blocks) for page, blocks in blocks_in("python").items()}
COMMANDS = {page: script for page, text in PAGES.items() if (script := commands_in(text))}
CPP = [block for blocks in blocks_in("cpp").values() for block in blocks]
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


@pytest.fixture
def _users_files(tmp_path, monkeypatch):
    """The files that the examples take as given."""
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    random = np.random.default_rng(0)
    for name in ("vectors.npy", "queries.npy"):
        np.save(name, random.normal(size=(2000, 16)).astype(np.float32))
    Image.fromarray(random.integers(256, size=(20, 30, 3), dtype=np.uint8)).save("photo.jpg")
    rows = "".join(f"{i / 10},{'abc'[i // 10]}\n" for i in range(30))
    Path("iris.arff").write_text(
        f"@relation iris\n@attribute x real\n@attribute class {{a,b,c}}\n@data\n{rows}"
    )


@pytest.mark.usefixtures("_users_files")
@pytest.mark.parametrize("page", EXAMPLES)
def test_python_examples(page, capsys):
    exec(compile(EXAMPLES[page], page, "exec"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints (.*)", EXAMPLES[page])


@pytest.mark.usefixtures("_users_files")
@pytest.mark.parametrize("page", COMMANDS)
def test_shell_examples(page):
    done = subprocess.run(["bash", "-ec", COMMANDS[page]], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    printed = iter(done.stdout.splitlines())
    shown = "".join(blocks_in("text").get(page, [])).splitlines()
    assert [line for line in shown if line != "..." and line not in printed] == []


def anchors_in(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), name
        assert not anchor or anchor in anchors_in(target.read_text()), (name, anchor)
    assert page == "README.md" or f"({page})" in PAGES["README.md"]


def help_of(command):
    return subprocess.check_output(["kentron", command, "--help"], text=True)


@pytest.mark.parametrize("command", ["fit", "predict", "describe", "classify", "compress", "weka"])
def test_every_option_is_in_the_reference(command):
    page = PAGES["docs/weka.md" if command == "weka" else "docs/command.md"]
    options = re.findall(r"(?m)^  (--?[\w-]+)", help_of(command))
    assert len(options) > 2
    assert [name for name in options if not re.search(rf"`{name}[ `]", page)] in ([], ["-h"])


@pytest.mark.parametrize(
    ("option", "parameter"),
    [
        ("-k", "n_clusters"),
        ("--restarts", "n_init"),
        ("--seed", "random_state"),
        *((f"--{name}".replace("_", "-"), name) for name in ("max_iter", "tol", "metric")),
        *((f"--{name}", name) for name in ("effort", "categories", "device")),
    ],
)
def test_the_help_the_reference_and_python_have_one_default(option, parameter):
    default = str(kentron.TableKMeans().get_params()[parameter])
    assert re.findall(rf"(?s)\n  {option} .*?[Dd]efault: ([\w.]+)", help_of("fit")) == [default]
    assert re.search(rf"\| `{option} [^`]*` \| `?{default}\b", PAGES["docs/command.md"])
    classifier = kentron.PrototypeClassifier().get_params()
    assert str(classifier[parameter.replace("clusters", "prototypes")]) == default


def test_cpp_examples(tmp_path):
    headers = [f"#include <kentron/{file.name}>" for file in (ROOT / "include/kentron").iterdir()]
    bodies = [re.sub("#include .*", "", code) for code in CPP]
    functions = [f"void example_{i}() {{\n{body}}}" for i, body in enumerate(bodies)]
    main = f"int main() {{ {' '.join(f'example_{i}();' for i in range(len(bodies)))} }}"
    source = tmp_path / "examples.cpp"
    source.write_text("\n".join(["#include <cmath>", *headers, CPP_GIVEN, *functions, main]))
    library = Path(kentron.__file__).parents[2] / "src" / "libkentron.a"
    build = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{ROOT}/include", source, library]
    for command in ([*build, "-lhwy", "-ltbb", "-lfmt"], ["./a.out"]):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
