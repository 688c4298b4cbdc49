"""`merge` at ten times the usual size, beside a tenth of that, to show how it grows."""

from __future__ import annotations

from pathlib import Path

from harness import Bench
from jobs.merge import compare_merge
from synthetic import function_names, raw_profile


def save(bench: Bench, name: str, contents: bytes) -> Path:
    path = bench.scratch / f"{name}.profraw"
    path.write_bytes(contents)
    return path


def run(bench: Bench) -> None:
    for count in 100_000, 1_000_000:
        if bench.wants(job := f"merge {count:,} functions, 4 raw"):
            large = raw_profile(function_names("large", count), 1)
            compare_merge(bench, job, [save(bench, f"large{n}", large) for n in range(4)])

    small = raw_profile(function_names("small", 100), 1)
    for count in 10_000, 100_000:
        if bench.wants(job := f"merge {count:,} raw of 100 functions"):
            compare_merge(bench, job, [save(bench, f"run{n}", small) for n in range(count)])

    # Like a project's test programs: a shared library of code, and a little of their own.
    shared = function_names("shared", 1000)
    for count in 200, 2000:
        if bench.wants(job := f"merge {count:,} binaries, 1 raw each"):
            paths = [
                save(bench, f"test{n}", raw_profile(shared + function_names(f"test{n}", 100), n))
                for n in range(count)
            ]
            compare_merge(bench, job, paths)
