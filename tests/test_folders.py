"""Folders depend one way: in the order of the table in docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
TABLE = re.findall(r"(?m)^\| (`[^|]*/`) \|", (ROOT / "docs/architecture.md").read_text())
FOLDERS = [ROOT / name for name in re.findall("`(.*?)`", " ".join(TABLE))]


def includes(folder: Path) -> list[tuple[str, str]]:
    """Each file's name, with each header that it includes."""
    return [
        (file.name, header)
        for file in folder.rglob("*")
        if file.suffix in (".cpp", ".hpp", ".cu", ".cuh")
        for header in re.findall(r'(?m)^#include (["<].*[">])', file.read_text())
    ]


def test_the_table_has_every_folder() -> None:
    assert {path for path in (ROOT / "src").iterdir() if path.is_dir()} <= set(FOLDERS)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_folder_includes_none_below_it(folder: Path) -> None:
    below = tuple(f'"{other.name}/' for other in FOLDERS[FOLDERS.index(folder) + 1 :])
    assert includes(folder)
    assert [pair for pair in includes(folder) if pair[1].startswith((*below, '"..'))] == []


def test_public_headers_need_only_the_standard_library() -> None:
    allowed = re.compile(r'<\w+>|"kentron/.*')
    assert [pair for pair in includes(ROOT / "include") if not allowed.fullmatch(pair[1])] == []


@pytest.mark.parametrize(("home", "pattern"), [("simd", ".hwy/"), ("cuda", "<cu(da|b)")])
def test_a_devices_headers_stay_in_its_folder(home: str, pattern: str) -> None:
    others = [pair for folder in FOLDERS if folder.name != home for pair in includes(folder)]
    assert [pair for pair in others if re.match(pattern, pair[1])] == []
