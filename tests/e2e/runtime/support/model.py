"""Runs support/model.c for many seeds and faults, and holds its profiles against its ledger.

Usage: model.py plain|KILL_AT|FAIL_AT FIRST_SEED LAST_SEED STEPS [FIRST_CALL CALLS_APART]
"""

import itertools
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

SAYS_LOSS = re.compile("not saved|lost|not be saved|not written again")


def counted(text, function):
    found = re.search(rf"^{function}\n(?:.*\n){{5}}(\d+)$", text, re.MULTILINE)
    return int(found[1]) if found else 0


def merge(command):
    files = sorted(Path("out").glob("*.profraw"))
    if not any(file.stat().st_size for file in files):
        return ""
    inputs = ["out"] if command[0] == "proftally" else files
    words = [*command, "--text", "-o", "-", *inputs]
    result = subprocess.run(words, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def check(seed, steps, fault):
    """Returns whether the fault's turn came."""
    shutil.rmtree("out", ignore_errors=True)
    Path("fault_reached").unlink(missing_ok=True)
    Path("ledger").write_bytes(bytes(64))
    settings = {"LLVM_PROFILE_FILE": "out/%m.profraw" if seed % 2 else "out/first.profraw",
                "PROFTALLY_COUNTERS": ["private", "private", "atomic", ""][seed // 2 % 4], **fault}
    label = f"{settings} ./model {seed} {steps}"
    # Reading standard error to its end waits for the orphans too.
    result = subprocess.run(["./model", str(seed), steps], env={**os.environ, **settings},
                            stderr=subprocess.PIPE, text=True, timeout=60)
    assert result.returncode in (0, -9), f"{label} ended with {result.returncode}"
    assert "FAIL_AT" in fault or not result.stderr, f"{label} said {result.stderr}"

    least, most, library_least, library_most = struct.unpack("4q", Path("ledger").read_bytes()[:32])
    assert fault or (least, library_least) == (most, library_most), f"{label}: unfinished steps"
    if SAYS_LOSS.search(result.stderr):
        least = library_least = 0
    if "a reset leaves the counts" in result.stderr:  # of a child that got no segment
        least, most = 0, 2 * most + 100_000
    # LLVM's reader takes longer to start than all the rest, so it checks a sample.
    turn = int(next(iter(fault.values()), 0))
    readers = [["proftally", "merge"]] + [["llvm-profdata-22", "merge"]] * (turn % 8 == 0)
    for text in map(merge, readers):
        ticks, library_ticks = counted(text, "tick"), counted(text, "library_tick")
        assert least <= ticks <= most, f"{label}: {ticks}, not {least} to {most}\n{result.stderr}"
        assert library_least <= library_ticks <= library_most, f"{label}: library {library_ticks}"
        targets = sum(map(int, re.findall(r"^tick:(\d+)$", text, re.MULTILINE)))
        assert least <= targets <= most, f"{label}: {targets} values, not {least} to {most}"
    return Path("fault_reached").exists()


def main():
    kind, first, last, steps, *turns = sys.argv[1:]
    runs = 0
    for seed in range(int(first), int(last) + 1):
        for turn in itertools.count(*map(int, turns or [1])):
            runs += 1
            if not check(seed, steps, {} if kind == "plain" else {kind: str(turn)}):
                break
    print(runs)


main()
