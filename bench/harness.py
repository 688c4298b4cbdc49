"""Times proftally beside LLVM. Each module in jobs/ has `def run(bench: Bench) -> None`."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Mapping, Optional, Sequence, Union

import floor

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[Union[str, Path]]

# A command is repeated until it has run this long, within these bounds.
SECONDS_PER_COMMAND = 1.5
MOST_RUNS = 101
SLOW_SECONDS = 5.0
TURNS = 9

# GNU time reports the memory: a child of this process would inherit our own peak.
WITH_MEMORY = ["time", "-f", "%M", "-o", "peak-kilobytes"]


@dataclass
class Timing:
    seconds: float  # the median wall time
    megabytes: float  # the peak resident memory


@dataclass
class Row:
    job: str
    ours: Timing
    peer: Optional[Timing]
    remark: str = ""
    floor: Optional[Timing] = None


@dataclass
class Bench:
    build: Path  # a build tree or an installation
    work: Path  # holds the workloads, which are kept between runs
    scratch: Path  # empty; the current folder of every command
    only: str = ""  # compare() passes over jobs whose name lacks this
    standard_output: str = "standard-output"  # a file, overwritten by each command
    rows: list[Row] = field(default_factory=list)

    @property
    def proftally(self) -> Path:
        return self.build / "bin" / "proftally"

    def workload(self, name: str) -> Path:
        """Builds workloads/NAME.sh on first use. The folder has bin/ and raw/."""
        folder = self.work / name
        ready = self.work / f"{name}.ready"
        if not ready.exists():
            print(f"building the {name} workload", flush=True)
            subprocess.run(["bash", ROOT / "bench/workloads" / f"{name}.sh", folder], check=True)
            ready.touch()
        return folder

    def profiles(self, workload: str) -> list[Path]:
        return sorted((self.workload(workload) / "raw").iterdir())

    def binaries(self, workload: str) -> list[Path]:
        return sorted((self.workload(workload) / "bin").iterdir())

    def call(self, command: Command) -> str:
        """Runs a preparing step and returns its output."""
        return subprocess.run(
            command, check=True, cwd=self.scratch, stdout=subprocess.PIPE, text=True
        ).stdout

    def run_once(self, command: Command, env: Optional[Mapping[str, str]] = None) -> Timing:
        report = self.scratch / "peak-kilobytes"
        start = time.perf_counter()
        if env is not None:
            command = ["env", *(f"{k}={v}" for k, v in env.items()), *command]
        with open(self.scratch / self.standard_output, "wb") as output:
            result = subprocess.run(
                command, cwd=self.scratch, stdout=output, stderr=subprocess.PIPE
            )
        seconds = time.perf_counter() - start
        if result.returncode != 0:
            raise RuntimeError(f"{command[:4]} failed: {result.stderr.decode(errors='replace')}")
        return Timing(seconds, int(report.read_text()) / 1024 if report.exists() else 0)

    def measure(
        self,
        command: Command,
        env: Optional[Mapping[str, str]] = None,
        before: Callable[[], object] = lambda: None,
    ) -> Timing:
        """Calls `before`, untimed, ahead of each run."""
        os.sync()
        before()
        first = self.run_once([*WITH_MEMORY, *command], env)
        # A slow command is run once, as neither a warm-up nor GNU time then makes a difference.
        times = [first.seconds] if first.seconds > SLOW_SECONDS else []
        while sum(times) < SECONDS_PER_COMMAND and len(times) < MOST_RUNS:
            before()
            times.append(self.run_once(command, env).seconds)
        return Timing(statistics.median(times), first.megabytes)

    def measure_in_turns(
        self,
        commands: Sequence[Command],
        env: Optional[Mapping[str, str]] = None,
        before: Callable[[], object] = lambda: None,
    ) -> list[Timing]:
        """For commands of nearly equal speed, where the machine's drift would hide the gap."""
        runs: list[list[Timing]] = [[] for _ in commands]
        for turn in range(TURNS):
            for command, timings in zip(commands, runs):
                before()
                timings.append(self.run_once(command if turn else [*WITH_MEMORY, *command], env))
        return [
            Timing(statistics.median(timing.seconds for timing in timings), timings[0].megabytes)
            for timings in runs
        ]

    def measure_floor(self, command: Command, before: Callable[[], object]) -> Timing:
        traces, outputs = self.scratch / "floor-traces", self.scratch / "floor-outputs"
        for folder in traces, outputs:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        program = self.scratch / "floor"
        if not program.exists():
            self.call(["cc", "-O2", "-pthread", ROOT / "bench/programs/floor.c", "-o", program])
        self.run_once([*floor.TRACE, traces / "trace", *command])
        (self.scratch / "floor-plan").write_text(floor.plan_of(traces, outputs))
        return self.measure([program, "floor-plan"], before=before)

    def wants(self, job: str) -> bool:
        return self.only in job

    def record(self, row: Row) -> None:
        self.rows.append(row)
        print(format_row(row), flush=True)

    def compare(
        self,
        job: str,
        ours: Command,
        peer: Optional[Command],
        env: Optional[Mapping[str, str]] = None,
        before: Callable[[], object] = lambda: None,
        remark: str = "",
        with_floor: bool = False,
    ) -> None:
        """Every run overwrites the output of the one before it, as in daily use."""
        if self.wants(job):
            peer_timing = self.measure(peer, env, before) if peer else None
            row = Row(job, self.measure(ours, env, before), peer_timing, remark)
            row.floor = self.measure_floor(ours, before) if with_floor else None
            self.record(row)


HEADER = (
    "| Job | LLVM 22 | proftally | Speed-up | Floor | LLVM MB | proftally MB | Remark |\n"
    "|---|--:|--:|--:|--:|--:|--:|---|"
)


def format_seconds(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def format_row(row: Row) -> str:
    ours, peer = row.ours, row.peer
    cells = [
        row.job,
        format_seconds(peer.seconds) if peer else "",
        format_seconds(ours.seconds),
        f"{peer.seconds / ours.seconds:.3g}x" if peer else "",
        format_seconds(row.floor.seconds) if row.floor else "",
        f"{peer.megabytes:.0f}" if peer else "",
        f"{ours.megabytes:.0f}",
        row.remark,
    ]
    return "| " + " | ".join(cells) + " |"
