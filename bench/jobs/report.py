"""`report` from raw profiles, beside llvm-profdata and llvm-cov in turn; and `run`."""

from __future__ import annotations

import shlex
from pathlib import Path

from harness import ROOT, Bench, Command

LLVM_STEPS = {
    "lcov": "export -format=lcov >llvm.info",
    "text": "report",
    "html": "show -format=html -show-branches=count -show-instantiations=false -o llvm-html",
}
RUNS = 1000


def merge_then_cov(profiles: Path, binaries: list[Path], step: str) -> Command:
    objects = " -object ".join(shlex.quote(str(binary)) for binary in binaries)
    merge = f"llvm-profdata-22 merge {shlex.quote(str(profiles))} -o llvm.profdata"
    return ["sh", "-c", f"{merge} && llvm-cov-22 {step} -instr-profile llvm.profdata {objects}"]


def compare_formats(bench: Bench, workload: str, formats: list[str]) -> None:
    for kind in formats:
        job = f"report, {workload}, raw to {kind}"
        if not bench.wants(job):
            continue
        folder = bench.workload(workload)
        ours: Command = [
            bench.proftally, "report", folder / "raw", f"--binaries={folder / 'bin'}",
            "--all-sources", f"--format={kind}",
            "-o", "ours-html" if kind == "html" else f"ours.{kind}",
        ]
        peer = merge_then_cov(folder / "raw", bench.binaries(workload), LLVM_STEPS[kind])
        bench.compare(job, ours, peer, with_floor=True)


def compare_small_program(bench: Bench) -> None:
    source = ROOT / "tests/e2e/html/programs/cache.cpp"
    program = bench.scratch / "small" / "cache"
    program.parent.mkdir()
    bench.call(
        ["clang-22", "-fprofile-instr-generate", "-fcoverage-mapping", source, "-o", program]
    )
    loop = f"seq {RUNS} | xargs -n1 small/cache"
    bench.call(["env", "LLVM_PROFILE_FILE=one.profraw", program])
    bench.compare(
        "report, one small program",
        [bench.proftally, "report", "one.profraw", "--binaries=small", "--all-sources"],
        merge_then_cov(bench.scratch / "one.profraw", [program], "report"),
        with_floor=True,
    )
    by_hand = merge_then_cov(bench.scratch / "each", [program], "report")
    one_file_each = "rm -rf each; export LLVM_PROFILE_FILE=each/%p.profraw"
    bench.compare(
        f"run, {RUNS} short processes",
        [bench.proftally, "run", "--binaries=small", "--all-sources", "--", "sh", "-c", loop],
        ["sh", "-c", f"{one_file_each}; {loop}; {by_hand[2]}"],
        remark="includes the processes themselves",
    )


def run(bench: Bench) -> None:
    compare_formats(bench, "binutils", ["lcov", "html"])
    compare_formats(bench, "googletest", ["lcov", "text", "html"])
    compare_formats(bench, "samples", ["lcov", "text"])
    compare_formats(bench, "rust", ["lcov"])
    compare_small_program(bench)
