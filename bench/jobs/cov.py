"""`cov` on real programs, and on inputs that grow in one direction."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path
from typing import Callable

from harness import ROOT, Bench

PEER = "llvm-cov-22"
JOBS = (
    "report", "lcov", "JSON", "JSON without expansions,", "text", "HTML",
    "HTML over pages on disk,", "differences",
)
HUGE_JSON = "binutils", "gdb"


def compare_cov(
    bench: Bench,
    job: str,
    arguments: list[str],
    with_peer: bool = True,
    before: Callable[[], object] = lambda: None,
) -> None:
    if not with_peer:
        bench = dataclasses.replace(bench, standard_output=os.devnull)  # it is gigabytes
    bench.compare(
        f"cov {job}",
        [bench.proftally, "cov", *arguments],
        [PEER, *arguments] if with_peer else None,
        before=before,
        remark="" if with_peer else "llvm-cov runs out of memory; the output is discarded",
        with_floor=True,
    )


def inputs_of(bench: Bench, workload: str) -> list[str]:
    profile = f"{workload}.profdata"
    bench.call([bench.proftally, "merge", *bench.profiles(workload), "-o", profile])
    objects = [word for path in bench.binaries(workload) for word in ("-object", str(path))]
    return [*objects, "-instr-profile", profile]


def compare_workload(bench: Bench, workload: str) -> None:
    if not any(bench.wants(f"cov {job} {workload}") for job in JOBS):
        return
    inputs = inputs_of(bench, workload)
    compare_cov(bench, f"report {workload}", ["report", *inputs])
    compare_cov(bench, f"lcov {workload}", ["export", "-format=lcov", *inputs])
    compare_cov(bench, f"JSON {workload}", ["export", *inputs], workload not in HUGE_JSON)
    if workload in HUGE_JSON:
        job = f"JSON without expansions, {workload}"
        compare_cov(bench, job, ["export", "-skip-expansions", *inputs])
    compare_cov(bench, f"text {workload}", ["show", *inputs])
    html = ["show", "-format=html", "-o", f"{workload}-pages", *inputs]
    compare_cov(bench, f"HTML {workload}", html)
    compare_cov(bench, f"HTML over pages on disk, {workload}", html, before=os.sync)
    if bench.wants(f"cov differences {workload}"):
        trace = ROOT / "scripts/trace_coverage.py"
        print(f"{workload}: {bench.call([trace, bench.proftally, PEER, *inputs])}", flush=True)


def compare_macro_uses(bench: Bench, count: int) -> None:
    job = f"lcov, {count} macro uses in one function"
    if not bench.wants(f"cov {job}"):
        return
    uses = "".join(f"  BUMP(total + {n})\n" for n in range(count))
    (bench.scratch / "macros.c").write_text(
        f"#define BUMP(n) if (n & 1) total++;\nint main(void) {{\n  int total = 0;\n{uses}}}\n"
    )
    bench.call(["clang-22", "-fprofile-instr-generate", "-fcoverage-mapping", "-c", "macros.c"])
    compare_cov(bench, job, ["export", "-format=lcov", "-empty-profile", "macros.o"])


def compare_object_count(bench: Bench, count: int) -> None:
    """As in a project whose test programs all link the same library."""
    job = f"report, {count} objects"
    if not bench.wants(f"cov {job}"):
        return
    binary = bench.binaries("rust")[0]
    links = [Path(f"program{count}-{n}") for n in range(count)]
    for link in links:
        os.link(binary, bench.scratch / link)
    objects = [f"-object={link}" for link in links]
    compare_cov(bench, job, ["report", *objects, *inputs_of(bench, "rust")[-2:]])


def run(bench: Bench) -> None:
    for workload in "binutils", "googletest", "samples", "rust", "gdb":
        compare_workload(bench, workload)
    for count in 1000, 10000:
        compare_macro_uses(bench, count)
    for count in 50, 500:
        compare_object_count(bench, count)
