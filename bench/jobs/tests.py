"""The index of tests: making it, asking it, and what --per-test adds to a run."""

from __future__ import annotations

import os
import shutil

from harness import Bench, Command, Row, Timing
from jobs.cargo import REGISTRY, TOOLCHAINS, copy_crates
from jobs.tests_selection import CJSON, CJSON_COMMIT, COVERAGE

PEER_SAMPLE = 3
LINE = "opcodes/i386-dis.c:9600"

# Where each is, its commit, and its options for CMake and for ctest.
CTEST_SUITES: dict[str, tuple[str, str, list[str], list[str]]] = {
    "cJSON": (CJSON, CJSON_COMMIT, ["-DENABLE_CJSON_UTILS=ON"], []),
    "jansson": (
        os.environ.get("JANSSON", "https://github.com/akheron/jansson"), "v2.15.1",
        ["-DJANSSON_BUILD_DOCS=OFF"], [],
    ),
    "libarchive": (
        os.environ.get("LIBARCHIVE", "https://github.com/libarchive/libarchive"), "v3.8.9",
        ["-DENABLE_WERROR=OFF", "-DBUILD_SHARED_LIBS=OFF"], ["-R", "libarchive_test_read_format"],
    ),
}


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
        for question in LINE, "--function=print_insn", "--minimal":
            bench.compare(
                f"{job}: {question}",
                [bench.proftally, "tests", "--from=tests.tally", question],
                ["llvm-cov-22", "report", "-instr-profile=one.profdata", binary],
            )


def compare_runs(bench: Bench, job: str, folder: str, command: Command) -> None:
    start: Command = ["env", "-C", folder, bench.proftally, "run"]
    bench.call([*start, "--", *command])
    plain, apart = bench.measure_in_turns(
        [[*start, "--", *command], [*start, "--per-test", "--", *command]]
    )
    remark = f"{apart.seconds / plain.seconds - 1:.0%} longer than {plain.seconds:.3f} s without"
    bench.record(Row(job, apart, None, remark))


def compare_ctest(bench: Bench, name: str) -> None:
    job = f"run --per-test, ctest on {name}"
    if not bench.wants(job):
        return
    address, commit, cmake_options, ctest_options = CTEST_SUITES[name]
    bench.call(["git", "clone", "-q", "--no-checkout", address, name])
    bench.call(["git", "-C", name, "checkout", "-q", commit])
    bench.call([
        "cmake", "-S", name, "-B", f"{name}/out", "-G", "Ninja", "--log-level=ERROR",
        "-DCMAKE_C_COMPILER=clang-22", f"-DCMAKE_C_FLAGS=-w {COVERAGE}", *cmake_options,
    ])
    bench.call(["ninja", "-C", f"{name}/out"])
    compare_runs(bench, job, name, ["ctest", "--test-dir", "out", "-j2", *ctest_options])


def run(bench: Bench) -> None:
    index_binutils(bench)
    for name in CTEST_SUITES:
        compare_ctest(bench, name)
    jobs = {name: f"run --per-test, nextest on {name}" for name in ("strsim", "regex-syntax")}
    if any(map(bench.wants, jobs.values())):
        copy_crates(bench)
        shutil.copytree(max(REGISTRY.glob("regex-syntax-[0-9]*")), bench.scratch / "regex-syntax")
        os.environ["PATH"] += f":{TOOLCHAINS}/cargo-nextest/bin"
    for name, job in jobs.items():
        if bench.wants(job):
            compare_runs(bench, job, name, ["cargo", "nextest", "run", "--status-level=none"])
