"""Draw docs/speed.svg from the first table of docs/performance.md."""

from __future__ import annotations

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
WIDTH, LEFT, TOP, LINE = 720, 270, 40, 24
RATIO_ROW = re.compile(r"^\| (\w+) \| ([^|]+), (\d+) \|.* ([\d.]+)x \|", re.M)


def main() -> None:
    table = (DOCS / "performance.md").read_text().split("\n## ")[1]
    rows = [(name, shape, k, float(ratio)) for name, shape, k, ratio in RATIO_ROW.findall(table)]
    unit = (WIDTH - LEFT - 60) / max(row[3] for row in rows)
    height = TOP + LINE * len(rows) + 26
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="8" y="22" font-weight="bold">Times as fast as the fastest peer</text>',
    ]
    for i, (name, shape, k, ratio) in enumerate(rows):
        y = TOP + LINE * i
        parts += [
            f'<text x="8" y="{y + 13}">{name}</text>',
            f'<text x="100" y="{y + 13}" fill="#666">{shape}, k={k}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{ratio * unit:.0f}" height="17" fill="#0072b2"/>',
            f'<text x="{LEFT + ratio * unit + 6:.0f}" y="{y + 13}">{ratio}x</text>',
        ]
    peer = round(LEFT + unit)
    parts += [
        f'<path d="M{peer} {TOP - 4}V{height - 24}" stroke="#e69f00" stroke-width="2"/>',
        f'<text x="{peer}" y="{height - 8}" text-anchor="middle" fill="#666">the peer</text>',
        "</svg>\n",
    ]
    (DOCS / "speed.svg").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
