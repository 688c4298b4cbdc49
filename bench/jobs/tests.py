"""The index of tests: making it, asking it, and what --per-test adds to a run."""

from __future__ import annotations

import os

from harness import Bench, Command, Row, Timing
from jobs.cargo import TOOLCHAINS, copy_crates
from jobs.tests_selection import prepare_cjson

PEER_SAMPLE = 3
LINE = "opcodes/i386-dis.c:9600"


def index_binutils(bench: Bench) -> None:
    folder, profiles = bench.workload("binutils"), bench.profiles("binutils")
    binary = bench.binaries("binutils")[0]
    index: Command = [
        bench.proftally, "report", "--per-test", f"--binaries={binary}", "--all-sources",
        "--format=snapshot", "-o", "tests.tally",
    ]

    def megabytes() -> str:
        return f"a snapshot of {(bench.scratch / 'tests.tally').stat().st_size / 1e6:.1f} MB"

    job = "index 10,000 tests of binutils"
    if bench.wants(job):
        (bench.scratch / "many").mkdir()
        for number in range(10_000):
            (bench.scratch / f"many/{number}.profraw").symlink_to(profiles[number % len(profiles)])
        bench.record(Row(job, bench.measure([*index, "many"]), None, megabytes()))

    job = f"index {len(profiles)} tests of binutils"
    if bench.wants(job):
        each = (
            'for raw; do llvm-profdata-22 merge -sparse "$raw" -o one.profdata && '
            f'llvm-cov-22 export -format=lcov -instr-profile=one.profdata "{binary}" || exit; done'
        )
        some = bench.measure(["sh", "-c", each, "sh", *profiles[:PEER_SAMPLE]])
        peer = Timing(some.seconds * len(profiles) / PEER_SAMPLE, some.megabytes)
        ours = bench.measure([*index, folder / "raw"])
        bench.record(Row(job, ours, peer, f"{megabytes()}; LLVM from {PEER_SAMPLE} tests"))
        bench.compare(
            f"{job}: who ran a line",
            [bench.proftally, "tests", "--from=tests.tally", LINE],
            ["llvm-cov-22", "report", "-instr-profile=one.profdata", binary],
        )
        for name in "--function=print_insn", "--minimal":
            bench.compare(
                f"{job}: {name}", [bench.proftally, "tests", "--from=tests.tally", name], None
            )


def compare_runs(bench: Bench, job: str, folder: str, command: Command) -> None:
    start: Command = ["env", "-C", folder, bench.proftally, "run"]
    bench.call([*start, "--", *command])
    plain, apart = bench.measure_in_turns(
        [[*start, "--", *command], [*start, "--per-test", "--", *command]]
    )
    remark = f"{apart.seconds / plain.seconds - 1:.0%} longer than {plain.seconds:.3f} s without"
    bench.record(Row(job, apart, None, remark))


def run(bench: Bench) -> None:
    index_binutils(bench)
    job = "run --per-test, ctest on cJSON"
    if bench.wants(job):
        prepare_cjson(bench)
        compare_runs(bench, job, "cjson", ["ctest", "--test-dir", "build", "-j2"])
    job = "run --per-test, nextest on strsim"
    if bench.wants(job):
        copy_crates(bench)
        os.environ["PATH"] += f":{TOOLCHAINS}/cargo-nextest/bin"
        compare_runs(bench, job, "strsim", ["cargo", "nextest", "run", "--status-level=none"])
