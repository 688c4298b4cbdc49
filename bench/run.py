#!/usr/bin/env python3
"""Runs the benchmarks beside LLVM 22 and prints a Markdown table."""

from __future__ import annotations

import argparse
import importlib
import tempfile
from pathlib import Path

from harness import HEADER, ROOT, Bench


def main() -> None:
    areas = sorted(path.stem for path in (ROOT / "bench/jobs").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"any of {', '.join(areas)}; all by default")
    parser.add_argument("--only", default="", help="run the jobs whose name has this text")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build to time")
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build/workloads", help="where workloads are kept"
    )
    options = parser.parse_args()

    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for area in options.areas or areas:
        print(f"\n### {area}\n\n{HEADER}", flush=True)
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            bench = Bench(options.build.resolve(), work, Path(scratch), options.only)
            importlib.import_module(f"jobs.{area}").run(bench)


if __name__ == "__main__":
    main()
