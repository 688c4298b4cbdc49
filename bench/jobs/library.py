"""A client of the shared library, beside LLVM's tools and proftally's command line."""

from __future__ import annotations

from pathlib import Path
from typing import Sequence

from harness import ROOT, Bench, Command, format_seconds

WORKLOADS = "binutils", "googletest", "rust", "duktape"


def build_client(bench: Bench) -> None:
    lib = bench.build / "lib"
    bench.call([
        "cc", "-O2", ROOT / "bench/library/client.c", "-o", "client",
        f"-I{bench.build}/include", f"-L{lib}", f"-Wl,-rpath,{lib}", "-lproftally",
    ])


def compare(bench: Bench, job: str, client: Command, command: Sequence[str]) -> None:
    """`command` is proftally's nearest one, which LLVM's tools take too."""
    job = f"library: {job}"
    if not bench.wants(job):
        return
    peer = ["llvm-cov-22", *command[1:]] if command[0] == "cov" else ["llvm-profdata-22", *command]
    command_line = format_seconds(bench.measure([bench.proftally, *command]).seconds)
    remark = f"command line: {command_line}"
    bench.compare(job, ["./client", *client], peer, remark=remark, with_floor=True)


def compare_merge(bench: Bench, name: str, inputs: Sequence[Path], form: str = "merge") -> None:
    (bench.scratch / "inputs").write_text("".join(f"{path}\n" for path in inputs))
    text = ["--text"] if form == "text" else []
    compare(bench, " ".join(["merge", *text, f"{name}, {len(inputs)} raw"]),
            [form, "inputs", "merged"], ["merge", "-f", "inputs", "-o", "merged", *text])


def compare_workload(bench: Bench, name: str) -> None:
    inputs = bench.profiles(name)
    compare_merge(bench, name, inputs[:1])
    compare_merge(bench, name, inputs[:100])
    compare_merge(bench, name, inputs[:1], "text")

    bench.call([bench.proftally, "merge", *inputs, "-o", "sum"])
    compare(bench, f"find every function of {name}", ["find", "sum"],
            ["show", "--all-functions", "sum"])
    if name == "duktape":  # built for PGO
        return
    binaries = bench.binaries(name)
    subject = ["-instr-profile=sum", *(f"-object={path}" for path in binaries)]
    compare(bench, f"totals of {name}", ["totals", "sum", *binaries], ["cov", "report", *subject])
    compare(bench, f"lines of {name}", ["lines", "sum", *binaries],
            ["cov", "export", "-format=lcov", "-skip-branches", "-skip-functions", *subject])


def run(bench: Bench) -> None:
    build_client(bench)
    compare_merge(bench, "binutils", bench.profiles("binutils"))
    for name in WORKLOADS:
        compare_workload(bench, name)
