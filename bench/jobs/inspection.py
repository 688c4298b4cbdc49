"""show, overlap, check, order and correlation."""

from __future__ import annotations

from pathlib import Path
from typing import Mapping, Sequence

from harness import Bench, Command

PEER = "llvm-profdata-22"
HELD_OUT = 20
FUNCTIONS_PER_PAGE = 32
PAGE_BYTES = 4096


def compare(bench: Bench, job: str, arguments: Command, remark: str = "") -> None:
    ours: Command = [bench.proftally, *arguments]
    bench.compare(job, ours, [PEER, *arguments], remark=remark, with_floor=True)


def compare_exactly(bench: Bench, job: str, arguments: Command) -> None:
    if bench.wants(job):
        if bench.call([bench.proftally, *arguments]) != bench.call([PEER, *arguments]):
            raise RuntimeError(f"{job}: the outputs differ")
        compare(bench, job, arguments)


def inspect(bench: Bench, workload: str) -> None:
    raw = bench.profiles(workload)
    halves = [f"{workload}-even.profdata", f"{workload}-odd.profdata"]
    for start, half in enumerate(halves):
        bench.call([bench.proftally, "merge", "-o", half, *raw[start::2]])
    listing = ["show", "--all-functions", "--counts"]
    compare_exactly(bench, f"show, {workload}, indexed", [*listing, halves[0]])
    compare_exactly(bench, f"show, {workload}, raw", [*listing, raw[0]])
    compare_exactly(bench, f"overlap, {workload}, indexed", ["overlap", *halves])
    compare_exactly(bench, f"overlap, {workload}, raw", ["overlap", raw[0], raw[1]])
    check: Command = [bench.proftally, "check", halves[0], *bench.binaries(workload)]
    bench.compare(f"check, {workload}", check, None, with_floor=True)


def read_traces(bench: Bench, profile: str) -> list[list[str]]:
    traces: list[list[str]] = []
    for line in bench.call([PEER, "show", "--temporal-profile-traces", profile]).splitlines():
        if line.startswith("  Temporal"):
            traces.append([])
        elif traces:
            traces[-1].append(line.strip().split(";")[-1])
    return traces


def replay(pages: Mapping[str, range], traces: Sequence[Sequence[str]]) -> tuple[int, int]:
    """Returns the number of page faults, and the area under their curve."""
    faults = area = 0
    for trace in traces:
        touched: set[int] = set()
        for name in trace:
            if name in pages:
                touched.update(pages[name])
                area += len(touched)
        faults += len(touched)
    return faults, area


def lay_out(order: Sequence[str], sizes: Mapping[str, int]) -> dict[str, range]:
    """The pages that each function covers. One of unknown size gets the average."""
    pages = {}
    address = 0
    for name in order:
        size = sizes.get(name, PAGE_BYTES // FUNCTIONS_PER_PAGE)
        pages[name] = range(address // PAGE_BYTES, (address + size - 1) // PAGE_BYTES + 1)
        address += -(-size // 16) * 16
    return pages


def order(bench: Bench, folder: Path, program: str) -> None:
    job = f"order, {program}"
    if not bench.wants(job):
        return
    profile = f"{program}-traces.profdata"
    bench.call([bench.proftally, "merge", "-o", profile, folder / "raw" / program])
    traces = read_traces(bench, profile)[-HELD_OUT:]
    symbols = map(str.split, bench.call(["nm", "-S", folder / "bin" / program]).splitlines())
    real_sizes = {row[3]: int(row[1], 16) for row in symbols if len(row) == 4}

    arguments = ["order", f"--num-test-traces={HELD_OUT}", profile]
    scores = []
    for tool in (str(bench.proftally), PEER):
        names = [line for line in bench.call([tool, *arguments]).splitlines() if line[0] != "#"]
        real_faults, _ = replay(lay_out(names, real_sizes), traces)
        scores.append((*replay(lay_out(names, {}), traces), real_faults))
    labels = ("faults", "area", "faults at real sizes")
    figures = (f"{label} {ours} ({theirs})" for label, ours, theirs in zip(labels, *scores))
    compare(bench, job, arguments, f"held out, LLVM's in brackets: {', '.join(figures)}")


def correlate(bench: Bench, folder: Path, origin: str, flag: str) -> None:
    profiles = sorted((folder / "raw" / origin).iterdir())
    for count in (1, len(profiles)):
        merge: Command = ["merge", "-o", "out", flag, folder / "bin" / origin, *profiles[:count]]
        compare(bench, f"merge {flag}, {count} counter-only", merge)


def run(bench: Bench) -> None:
    for workload in ("binutils", "googletest", "rust", "duktape"):
        inspect(bench, workload)
    folder = bench.workload("traces")
    for program in ("googletest", "duktape"):
        order(bench, folder, program)
    correlate(bench, folder, "debug-info", "--debug-info")
    correlate(bench, folder, "binary", "--binary-file")
