"""`merge` on real programs' profiles."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Callable, Sequence

from harness import Bench


def compare_merge(
    bench: Bench,
    job: str,
    inputs: Sequence[Path],
    *options: str,
    before: Callable[[], object] = lambda: None,
) -> None:
    if not bench.wants(job):
        return
    (bench.scratch / "inputs").write_text("".join(f"{path}\n" for path in inputs))
    arguments = ["merge", "-f", "inputs", "-o", "merged", *options]
    bench.call([bench.proftally, *arguments])  # brings the inputs into the page cache
    bench.compare(
        job, [bench.proftally, *arguments], ["llvm-profdata-22", *arguments], before=before,
        with_floor=True,
    )


def evict(paths: Sequence[Path]) -> None:
    """Drops the files from the page cache."""
    for path in paths:
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def converted(bench: Bench, inputs: Sequence[Path], suffix: str, *options: str) -> list[Path]:
    outputs = [bench.scratch / f"{path.stem}.{suffix}" for path in inputs]
    for path, output in zip(inputs, outputs):
        bench.call([bench.proftally, "merge", path, "-o", output, *options])
    return outputs


def shards_of_one_program(bench: Bench, count: int) -> list[Path]:
    program = bench.workload("googletest") / "bin" / "gtest_unittest"
    shards = [bench.scratch / f"shard{n}.profraw" for n in range(count)]
    for n, shard in enumerate(shards):
        variables = [f"GTEST_TOTAL_SHARDS={count}", f"GTEST_SHARD_INDEX={n}"]
        # A few of its tests fail when they run as a shard, which does not matter here.
        subprocess.run(
            ["env", *variables, f"LLVM_PROFILE_FILE={shard}", program, "--gtest_filter=-*Death*"],
            cwd=bench.scratch, capture_output=True,
        )
    return shards


def run(bench: Bench) -> None:
    binutils = bench.profiles("binutils")
    googletest = bench.profiles("googletest")
    duktape = bench.profiles("duktape")

    for count in 1000, 100, 1:
        compare_merge(bench, f"merge binutils, {count} raw", binutils[:count])
    compare_merge(bench, "merge rust, 100 raw", bench.profiles("rust"))
    compare_merge(bench, "merge googletest, 5 programs, 100 raw", googletest)
    compare_merge(bench, "merge samples, 3 programs, 300 raw", bench.profiles("samples"))
    compare_merge(bench, "merge duktape, 1000 raw with values", duktape)
    if bench.wants(job := "merge gdb, 100 raw"):
        compare_merge(bench, job, bench.profiles("gdb"))
    compare_merge(bench, "merge duktape, 1 raw", duktape[:1])
    compare_merge(bench, "merge --sparse googletest, 100 raw", googletest, "--sparse")
    compare_merge(bench, "merge --text googletest, 100 raw", googletest, "--text")

    for name, inputs in ("binutils", binutils), ("googletest", googletest), ("duktape", duktape):
        if bench.wants(job := f"merge {name}, 100 indexed"):
            compare_merge(bench, job, converted(bench, inputs[:100], "profdata"))
    if bench.wants(job := "merge one googletest program, 60 indexed"):
        compare_merge(bench, job, converted(bench, shards_of_one_program(bench, 60), "profdata"))
    if bench.wants(job := "merge binutils, 100 text"):
        compare_merge(bench, job, converted(bench, binutils[:100], "proftext", "--text"))

    cold = binutils[:100]
    compare_merge(bench, "merge binutils, 100 raw, cold cache", cold, before=lambda: evict(cold))
