#!/usr/bin/env python3
"""Checks that each folder includes only those below it, in the order of docs/architecture.md."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*"(?:[./]|src/)*(\w+)/', re.MULTILINE)


def documented_folders(parent: str) -> list[str]:
    page = (ROOT / "docs/architecture.md").read_text()
    return re.findall(rf"^\| `{parent}/(\w+)/`", page, re.MULTILINE)


def check_listed(parent: str) -> list[str]:
    present = {path.name for path in (ROOT / parent).iterdir() if path.is_dir()}
    return [
        f"docs/architecture.md and the tree disagree about {parent}/{name}/"
        for name in sorted(present ^ set(documented_folders(parent)))
    ]


def check_includes(folder: Path, forbidden: list[str]) -> list[str]:
    return [
        f"{path.relative_to(ROOT)} may not include {name}/"
        for path in sorted(folder.rglob("*.[ch]"))
        for name in INCLUDE.findall(path.read_text())
        if name in forbidden
    ]


def main() -> int:
    layers = documented_folders("src")
    problems = check_listed("src") + check_listed("runtime")
    for place, layer in enumerate(layers):
        problems += check_includes(ROOT / "src" / layer, layers[place + 1:])
    problems += check_includes(ROOT / "runtime", [name for name in layers if name != "format"])
    for problem in problems:
        print(problem, file=sys.stderr)
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
