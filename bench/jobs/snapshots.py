"""Snapshots beside our own lcov export, and adding lcov files beside `lcov -a`."""

from __future__ import annotations

import os

from harness import Bench, Command, Row

LCOV_FILES = 10


def run(bench: Bench) -> None:
    folder = bench.workload("binutils")
    profiles = bench.profiles("binutils")
    report: Command = [bench.proftally, "report", f"--binaries={folder / 'bin'}", "--all-sources"]
    for name, chosen in ("old", profiles[:10]), ("new", profiles[10:20]):
        bench.call([bench.proftally, "merge", *chosen, "-o", f"{name}.profdata"])
        bench.call([*report, f"{name}.profdata", "--format=snapshot", "-o", f"{name}.tally"])

    jobs: dict[str, Command] = {
        "report to lcov, binutils": [*report, "new.profdata", "--format=lcov", "-o", "out.info"],
        "write a snapshot": [*report, "new.profdata", "--format=snapshot", "-o", "out.tally"],
        "read a snapshot to a report": [*report, "new.tally"],
        "compare two snapshots": [*report, "new.tally", "--baseline=old.tally"],
        "add two snapshots": [*report, "new.tally", "old.tally"],
    }
    if any(map(bench.wants, jobs)):
        timings = bench.measure_in_turns(list(jobs.values()))
        for job, timing in zip(jobs, timings):
            remark = f"{timing.seconds / timings[0].seconds:.2f} times the lcov export"
            bench.record(Row(job, timing, None, remark))

    job = f"add {LCOV_FILES} lcov files of binutils"
    if bench.wants(job):
        files = [f"{number}.info" for number in range(LCOV_FILES)]
        for profile, file in zip(profiles, files):
            bench.call([*report, profile, "--format=lcov", "-o", file])
        # Debian has only lcov 1, so LCOV may name a checkout's lcov 2.
        lcov = os.environ.get("LCOV", "lcov")
        options = ["--rc=lcov_branch_coverage=1"]
        if "LCOV" in os.environ:
            options = ["--branch-coverage", "--ignore-errors=inconsistent"]
        added = [word for file in files for word in ("-a", file)]
        bench.compare(
            job,
            [*report, *files, "--format=lcov", "-o", "sum.info"],
            [lcov, "-q", *options, *added, "-o", "peer.info"],
            remark="the peer is lcov -a",
        )
