"""Writes small valid files for the fuzzers to start from, in a folder for each reader."""

import struct
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "cli" / "fixtures"

CSV = [
    'id,x,plan,day\n1,1.5,a,2024-01-31\n2,NA,"b, ""c""\nd",2024-02-01\n3,-2e3,a,\n',
    "\ufeffsep=;\r\nTitle\r\n\r\na;b;;\r\n1.234,5;x;;\r\n;;;\r\n\u22122,5;?;;\r\n",
    "# made today\n  1   2.5\n  3\t1'000\n  5   ***\n",
    'name\tprice\tshare\nA\t"$1,234.50"\t15%\nB\t($2.00)\t7.5%\nC\t$ -\t0%\nTotal\t$1,232.50\t\n',
    "a|b|a\n1|x|3+\n2|é|1\n3|e\u0301|1\u00a0\n4|x|2\n",
    "".join(f"{i},{i % 3 * 0.5},w{i % 2}\n" for i in range(24)),
]

ARFF_HEADER = """% A comment
@relation 'a b'
@attribute x numeric
@attribute 'c\\'d' {p, 'q r', "s"}
@attribute note string
@attribute day date "yyyy-MM-dd'T'HH:mm:ss.SSS Z"
@data
"""
ARFF = [
    ARFF_HEADER + "1.5,p,hi,'2024-01-31T10:00:00.250 GMT+0100'\n?,'q r','a\\nb',?,{2}\n3,s,hi,?\n",
    ARFF_HEADER + "{0 2, 1 s}\n{}, {0.5}\n{1 'q r', 2 hi} % more\n",
]


def npy(kind: str, fortran_order: bool, shape: str, values: bytes) -> bytes:
    header = f"{{'descr': '{kind}', 'fortran_order': {fortran_order}, 'shape': ({shape}), }}"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", 70) + header.encode().ljust(70) + values


NPY = [
    npy("<f8", False, "3, 2", struct.pack("<6d", *range(6))),
    npy(">f4", True, "2, 3", struct.pack(">6f", *range(6))),
    npy("<f2", False, "4,", struct.pack("<4e", *range(4))),
    npy("|u1", False, "3, 2", bytes(range(6))),
    npy("<i8", True, "2, 2", struct.pack("<4q", *range(4))),
]


def main(corpus: Path) -> None:
    seeds = {
        "csv": [text.encode() for text in CSV],
        "arff": [text.encode() for text in ARFF],
        "npy": NPY,
        "model": [path.read_bytes() for path in sorted(FIXTURES.glob("*.json"))],
    }
    for reader, files in seeds.items():
        (corpus / reader).mkdir(parents=True, exist_ok=True)
        for i, content in enumerate(files):
            (corpus / reader / f"seed-{i}").write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
