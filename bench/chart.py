#!/usr/bin/env python3
"""Draws docs/speed.svg from the table in docs/performance.md."""

from __future__ import annotations

from pathlib import Path
from xml.sax.saxutils import escape

DOCS = Path(__file__).resolve().parent.parent / "docs"

# The table's job, and what the chart calls it.
JOBS = {
    "merge binutils, 1000 raw": "merge: 1000 profiles of a C program",
    "report, binutils, raw to lcov": "1000 raw profiles to lcov, in one step",
    "merge rust, 100 raw": "merge: 100 profiles of a Rust program",
    "merge duktape, 1000 raw with values": "merge: 1000 PGO profiles with values",
    "merge googletest, 5 programs, 100 raw": "merge: 100 profiles of five C++ programs",
    "cov JSON googletest": "cov export as JSON (C++)",
    "cov lcov binutils": "cov export as lcov (C)",
    "cov report binutils": "cov report (C)",
    "cov HTML binutils": "cov show as HTML (C)",
    "merge binutils, 1 raw": "merge: one profile",
}
WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, TOP = 780, 330, 400, 26, 40
STYLE = (
    "text{font:14px sans-serif;fill:#1f2328}rect{fill:#2f6fdb}.page{fill:#fff}"
    "@media(prefers-color-scheme:dark){text{fill:#e6edf3}.page{fill:#0d1117}}"
)


def speed_ups() -> list[tuple[float, str]]:
    lines = (DOCS / "performance.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in lines if line[:1] == "|"]
    # The library's table repeats some names further down; the first row of a name wins.
    ratios = {row[0]: row[3] for row in reversed(rows) if row[0] in JOBS}
    return sorted(((float(ratios[job][:-1]), label) for job, label in JOBS.items()), reverse=True)


def main() -> None:
    bars = speed_ups()
    height = TOP + ROW_HEIGHT * len(bars) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}">',
        f'<style>{STYLE}</style><rect class="page" width="100%" height="100%"/>',
        f'<text x="{LABEL_WIDTH}" y="24" style="font-weight:bold">Times as fast as LLVM 22</text>',
    ]
    for row, (ratio, label) in enumerate(bars):
        top = TOP + ROW_HEIGHT * row
        length = round(BAR_WIDTH * ratio / bars[0][0])
        parts.append(
            f'<text x="{LABEL_WIDTH - 8}" y="{top + 14}" text-anchor="end">{escape(label)}</text>'
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length}" height="18" rx="2"/>'
            f'<text x="{LABEL_WIDTH + length + 6}" y="{top + 14}">{ratio:.0f}x</text>'
        )
    (DOCS / "speed.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
