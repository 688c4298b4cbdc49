"""A job's floor: the time to read the bytes that it reads and write those that it writes."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path
from typing import Iterator

# One file for each thread, so that no call is split over two lines.
TRACE = ["strace", "-ff", "-qq", "-y", "-s0", "-e", "trace=read,pread64,write", "-o"]
CALL = re.compile(r'^(read|pread64|write)\(\d+<(/[^>]*)>[^,]*, ""\.*, \d+(?:, (\d+))?\) += (\d+)$')
NO_INPUTS = re.compile(r"^/(dev|proc|sys)/|\.so[.\d]*$")
TASK_BYTES = 2 << 20


def tasks_of(kind: str, path: str, ranges: set[tuple[int, int]]) -> Iterator[str]:
    """Divides a large file among several tasks."""
    fields: list[int] = []
    taken = 0
    for offset, size in sorted(ranges):
        for start in range(offset, offset + size, TASK_BYTES):
            fields += [start, min(TASK_BYTES, offset + size - start)]
            taken += fields[-1]
            if taken >= TASK_BYTES:
                yield "\t".join([kind, path, *map(str, fields)])
                fields, taken = [], 0
    if fields:
        yield "\t".join([kind, path, *map(str, fields)])


def plan_of(traces: Path, outputs: Path) -> str:
    """The plan for programs/floor.c. Each range counts once, however often the job reads it."""
    reads: dict[str, set[tuple[int, int]]] = defaultdict(set)
    written: dict[str, int] = defaultdict(int)
    for trace in traces.iterdir():
        for match in filter(None, map(CALL.match, trace.read_text().splitlines())):
            call, path, offset, size = match.groups()
            if NO_INPUTS.search(path):
                continue
            if call == "write":
                written[path] += int(size)
            else:
                reads[path].add((int(offset or 0), int(size)))
    tasks = [task for path, ranges in reads.items() for task in tasks_of("r", path, ranges)]
    for number, total in enumerate(written.values()):
        tasks.append(f"w\t{outputs / str(number)}\t0\t{total}")
    return "".join(f"{task}\n" for task in tasks)
