"""What `offload` adds to a program's run, beside what LLVM's log of copies adds."""

from __future__ import annotations

import platform
import statistics

from harness import ROOT, Bench, Command, Row, Timing

PAIRS = 21


def build(bench: Bench, name: str) -> str:
    source = ROOT / "bench/programs" / f"offload_{name}.c"
    target = f"-fopenmp-targets={platform.machine()}-pc-linux-gnu"
    bench.call(["clang-22", "-g", "-O2", "-fopenmp", target, source, "-lm", "-o", name])
    return f"./{name}"


def compare_overhead(bench: Bench, job: str, program: Command) -> None:
    if not bench.wants(job):
        return
    profiled: Command = [bench.proftally, "offload", "-o", "report", "--", *program]
    logged: Command = ["sh", "-c", 'LIBOMPTARGET_INFO=32 exec "$@" 2>log', "sh", *program]
    megabytes = bench.measure(profiled).megabytes
    peer = bench.measure(logged)

    # Runs alternate, since the machine drifts by more than the overhead.
    pairs = [
        (bench.run_once(program).seconds, bench.run_once(profiled).seconds) for _ in range(PAIRS)
    ]
    overhead = statistics.median(ours / alone for alone, ours in pairs) - 1
    alone, ours = (statistics.median(times) for times in zip(*pairs))
    remark = f"overhead {overhead:.1%}; LIBOMPTARGET_INFO=32 {peer.seconds / alone - 1:.0%}"
    bench.record(Row(job, Timing(ours, megabytes), peer, remark))


def run(bench: Bench) -> None:
    regions = build(bench, "regions")
    compare_overhead(bench, "offload: 100,000 empty regions", [regions])
    compare_overhead(bench, "offload: 100,000 regions mapping a scalar", [regions, "scalar"])
    compare_overhead(bench, "offload: 100,000 regions mapping two arrays", [regions, "arrays"])
    compare_overhead(bench, "offload: Jacobi solver, 1024 x 1024", [build(bench, "solver")])
