#!/usr/bin/env python3
"""Compares proftally's line counts with llvm-cov's, and traces each difference to its cause.

Usage: trace_coverage.py PROFTALLY LLVM_COV ARGUMENTS...

The arguments name the objects and the profile. The judge is llvm-cov itself: it is asked for every
function of every object alone, where it counts correctly, and for the regions that it adds up.
Fails if a difference has no cause, or if a line that ran in some function is shown as unrun.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Iterator

Place = tuple[str, int]
Listing = tuple[tuple[int, bool], ...]  # for each line of a function: whether it ran
FunctionKey = tuple[str, ...]  # its name and files
Region = list[int]  # its range, and then these fields
COUNT, PART, KIND = 4, 5, 7
SKIPPED = 2

EMPTY = "an empty region"
WRAPPED = 2**63
LISTING_ROW = re.compile(r" *(\d+)\| *([0-9.]+[kMGTPE]?)?\|")


def output_of(command: list[str]) -> Iterator[str]:
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, errors="replace", text=True
    ) as process:
        yield from process.stdout or ()
    if process.returncode:
        sys.exit(f"{command[:3]} failed")


def line_counts(tool: list[str], arguments: list[str]) -> dict[Place, int]:
    counts = {}
    path = ""
    for row in output_of([*tool, "export", "-format=lcov", "-skip-branches", *arguments]):
        if row.startswith("SF:"):
            path = row[3:-1]
        elif row.startswith("DA:"):
            line, count = row[3:].split(",")
            counts[path, int(line)] = int(count)
    return counts


def split_objects(arguments: list[str]) -> Iterator[list[str]]:
    """The same arguments once for each object."""
    objects = [arguments[i + 1] for i, word in enumerate(arguments) if word == "-object"]
    profile = arguments[arguments.index("-instr-profile") + 1]
    if not arguments[0].startswith("-"):
        objects.append(arguments[0])
    return ([name, "-instr-profile", profile] for name in objects)


def function_listings(llvm_cov: str, arguments: list[str]) -> Iterator[tuple[str, Listing]]:
    """The file and the listing of each function."""
    homes = []
    path = ""
    for row in output_of([llvm_cov, "export", "-format=lcov", "-skip-branches", *arguments]):
        if row.startswith("SF:"):
            path = row[3:-1]
        elif row.startswith("FN:") and Path(path).is_file():
            homes.append(path)
    listings: list[list[tuple[int, bool]]] = []
    for row in output_of([llvm_cov, "show", "-name-regex=.", *arguments]):
        if match := LISTING_ROW.match(row):
            listings[-1].append((int(match[1]), match[2] not in (None, "0", "18.4E")))
        elif row.endswith(":\n"):
            listings.append([])
    if len(listings) != len(homes):
        sys.exit("llvm-cov's listing and export name different functions")
    return ((path, tuple(rows)) for path, rows in zip(homes, listings))


def functions_of(tool: list[str], arguments: list[str]) -> dict[FunctionKey, list[Region]]:
    export = json.loads("".join(output_of([*tool, "export", "-skip-expansions", *arguments])))
    return {
        (function["name"], *function["filenames"]): function["regions"]
        for function in export["data"][0]["functions"]
    }


def faulty_regions(theirs: list[Region], ours: list[Region]) -> Iterator[tuple[Region, str]]:
    """The regions of a function that lead llvm-cov to a wrong count, and how."""
    copies = Counter((*region[:4], region[PART], region[KIND]) for region in theirs)
    for region, corrected in zip(theirs, ours if len(ours) == len(theirs) else theirs):
        if region[COUNT] == WRAPPED - 1:
            yield region, "a negative count"
        elif region[COUNT] != corrected[COUNT]:
            yield region, "a macro use or gap with the wrong counter"
        elif region[:2] == region[2:4] and region[KIND] != SKIPPED:
            yield region, EMPTY
        elif copies[(*region[:4], region[PART], region[KIND])] > 1:
            yield region, "a macro use that is counted twice"


def faults_in_mappings(proftally: str, llvm_cov: str, arguments: list[str]) -> dict[Place, str]:
    """A macro's line adds up all its uses, so one of them can change it without showing."""
    faults: dict[Place, str] = {}
    for alone in split_objects(arguments):
        ours = functions_of([proftally, "cov"], alone)
        for key, regions in functions_of([llvm_cov], alone).items():
            for region, cause in faulty_regions(regions, ours.get(key, [])):
                for line in range(region[0], region[2] + 1):
                    faults.setdefault((key[1 + region[PART]], line), cause)
    return faults


def main() -> int:
    proftally, llvm_cov, *arguments = sys.argv[1:]
    ours, theirs = line_counts([proftally, "cov"], arguments), line_counts([llvm_cov], arguments)

    # Only the functions that start last own a line: a lambda, and not the function around it.
    owners: dict[Place, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for alone in split_objects(arguments):
        for path, listing in function_listings(llvm_cov, alone):
            for line, did_run in listing:
                owners[path, line][listing[0][0]].append(did_run)
    runs_at = {place: by_start[max(by_start)] for place, by_start in owners.items()}
    ran = {place for place, runs in runs_at.items() if any(runs)}
    in_mapping = faults_in_mappings(proftally, llvm_cov, arguments) if ours != theirs else {}

    def cause(place: Place) -> str:
        our_count, their_count = ours.get(place), theirs.get(place)
        if our_count is None:
            path, line = place
            if line > len(Path(path).read_bytes().splitlines()):
                return "past the end of the file"
            # llvm-cov lets an empty function go on until the next one.
            while line and (path, line) not in ours:
                line -= 1
            return EMPTY if in_mapping.get((path, line)) == EMPTY else ""
        if place in in_mapping:
            return in_mapping[place]
        if their_count is not None and their_count >= WRAPPED:
            return "a negative count"
        if len(runs_at.get(place, ())) < 2 or (our_count > 0) != (place in ran):
            return ""
        if their_count is None:
            return "code in one variant that another skips"
        if our_count > their_count:
            return "ran in an instantiation or variant that llvm-cov's sum leaves out"
        return ""

    causes: Counter[str] = Counter()
    # With a single function, such a line is in a macro that is defined inside it.
    unrun = sorted(place for place in ran - in_mapping.keys() if not ours.get(place))
    faults = [place for place in unrun if len(runs_at[place]) > 1]
    for place in sorted(ours.keys() | theirs.keys()):
        if ours.get(place) != theirs.get(place):
            causes[cause(place) or "unexplained"] += 1
            if not cause(place):
                faults.append(place)
    print(f"{len(ours)} lines, of which {sum(causes.values())} differ")
    for text, count in causes.most_common():
        print(f"{count:8} {text}")
    for place in faults:
        print(f"{place[0]}:{place[1]}: ours {ours.get(place)}, llvm-cov's {theirs.get(place)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
