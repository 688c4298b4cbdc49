#!/usr/bin/env python3
"""Compares the coverage of random programs with what their twins record.

Usage: check.py COMPILER FIRST_SEED COUNT

Odd seeds give C++. Each is built in a folder of its number, which is left behind if it fails.
What is not compared is what docs/coverage.md lists as beyond a mapping.
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

from programs import COUNTED_MACROS, IN_CONDITIONS, Branch, Line, Program, header

HERE = Path(__file__).resolve().parent
FUNCTION_COUNT = 30

Outcomes = tuple[int, int]  # how often it was true, and false


def run(folder: Path, *command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass
class Truth:
    """What the twin did."""

    lines: Counter[int] = field(default_factory=Counter)  # a macro's definition has a negative one
    answers: dict[str, Counter[tuple[int, int]]] = field(default_factory=dict)  # by instantiation
    vectors: dict[tuple[str, int], set[tuple[int, ...]]] = field(default_factory=dict)


def read_truth(program: Program, log: str) -> Truth:
    truth = Truth(answers=defaultdict(Counter), vectors=defaultdict(set))
    probes: Counter[int] = Counter()
    decision_of = {b.number: group[0].number for group in program.decisions for b in group}
    evaluations: list[tuple[str, int, list[int]]] = []
    call = ""
    for row in log.splitlines():
        kind, number, value = row[0], *map(int, row[2:].split())
        if kind == "f":
            call = program.calls[number]
        elif kind == "h":
            probes[number] += 1
        else:
            truth.answers[call][number, value] += 1
            if decision_of.get(number) == number:
                evaluations.append((call, number, []))
            if number in decision_of:
                evaluations[-1][2].append(number if value else -number)
    for probe, count in probes.items():
        line = probe // 1000 if probe > 0 else probe
        truth.lines[line] = max(truth.lines[line], count)
    for call, first, vector in evaluations:
        truth.vectors[call, first].add(tuple(vector))
    return truth


@dataclass
class Listing:
    lines: dict[int, int] = field(default_factory=dict)
    branches: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


def read_lcov(text: str) -> dict[str, Listing]:
    files: dict[str, Listing] = defaultdict(Listing)
    listing = Listing()
    for row in text.splitlines():
        tag, _, rest = row.partition(":")
        fields = rest.replace(",-", ",0").split(",")
        if tag == "SF":
            listing = files[Path(rest).name]
        elif tag == "DA":
            listing.lines[int(fields[0])] = int(fields[1])
        elif tag == "BRDA":
            listing.branches[int(fields[0])].append(int(fields[-1]))
    return files


def is_line_right(line: Line, shown: int | None, count: int) -> bool:
    if line.kind == "blank":
        return shown is None or not line.text
    if line.kind == "constexpr":  # it is skipped code, up to a body that is not discarded
        return (shown or 0) <= count
    if shown is None:
        return False
    if line.kind in ("brace", "else"):  # it begins with the count of the code before it
        return shown >= count or bool(shown and has_hidden_loop(line))
    if has_hidden_loop(line):
        return bool(shown) == bool(count)
    return shown == count


def has_hidden_loop(line: Line) -> bool:
    """Whether the twin or the mapping counts how often a loop began, and not its rounds."""
    in_macro = any(re.search("SPIN|WHILE|FOR", name) for name in line.macros)
    are_direct = all(re.fullmatch("OWN_[A-Z]+", name) for name in line.macros)
    return in_macro or ("$" in line.text and not are_direct) or line.kind == "range"


def check_lines(program: Program, truth: Truth, listing: Listing) -> Iterator[str]:
    for number, line in enumerate(program.lines, 1):
        shown, count = listing.lines.get(number), truth.lines[number]
        if not is_line_right(line, shown, count):
            yield f"main.c:{number}: shown {shown}, but ran {count} times"


def check_definitions(program: Program, truth: Truth, listing: Listing) -> Iterator[str]:
    for number, name in COUNTED_MACROS.items():
        shown, count = listing.lines.get(number, 0), truth.lines[-number]
        # Before clang 22, nothing tells how often a macro ran as the operand after && or ||.
        is_bounded = program.version < 22 and name.split("(")[0] in dict(IN_CONDITIONS)
        if shown < count or (shown > count and not is_bounded):
            yield f"own.h:{number}: {name} shown {shown}, but ran {count} times"


def expected_rows(line: Line, answers: Counter[tuple[int, int]]) -> list[tuple[Branch, Outcomes]]:
    """For a `case`, only the first of the outcomes has a meaning."""
    rows = []
    for branch in line.branches:
        value = int(not branch.negated) if branch.case is None else branch.case
        rows.append((branch, (answers[branch.number, value], answers[branch.number, 1 - value])))
    return rows


def take(rows: list[Outcomes], branch: Branch, outcomes: Outcomes) -> bool:
    """Removes a row that fits."""
    fitting = [row for row in rows if row[0] == outcomes[0]]
    if branch.case is None:
        fitting = [row for row in fitting if row == outcomes]
    if fitting:
        rows.remove(fitting[0])
    return bool(fitting)


def check_branches(program: Program, truth: Truth, listing: Listing) -> Iterator[str]:
    """Clang may leave out a system macro's branches. Those behind two macros may be a line off."""
    rows = {line: list(zip(sides[::2], sides[1::2])) for line, sides in listing.branches.items()}
    wanted = []
    for number, line in enumerate(program.lines, 1):
        for call in program.calls_of(line):
            for branch, outcomes in expected_rows(line, truth.answers[call]):
                # Code that cannot be reached has no branches.
                if "SYS" not in branch.macro and (any(outcomes) or listing.branches.get(number)):
                    depth, is_case = branch.macro.count("_"), branch.case is not None
                    wanted.append((depth, is_case, number, branch, outcomes))
    for depth, _, number, branch, outcomes in sorted(wanted, key=lambda item: item[:2]):
        function = program.lines[number - 1].function
        nearby = [n for n in rows if depth > 1 and program.lines[n - 1].function == function]
        if not any(take(rows.get(n, []), branch, outcomes) for n in [number, *nearby]):
            yield f"main.c:{number}: no branch has the outcomes {outcomes} of {branch}"


def check_report(program: Program, truth: Truth, report: Listing, cov: Listing) -> Iterator[str]:
    """It leaves out lines that are no code but changes none, and adds instantiations up."""
    answers = sum(truth.answers.values(), Counter())
    for number, line in enumerate(program.lines, 1):
        shown = report.lines.get(number)
        is_needed = shown is not None or (line.kind == "code" and truth.lines[number])
        if is_needed and shown != cov.lines.get(number):
            yield f"main.c:{number}: report shows {shown}, unlike cov"
        missing = Counter(
            count
            for branch, outcomes in expected_rows(line, answers)
            for count in outcomes[: 2 if branch.case is None else 1]
            if count and branch.macro in ("", "OWN_")
        ) - Counter(report.branches.get(number, ()))
        if missing:
            yield f"main.c:{number}: report has no branch that was taken {list(missing)} times"


def check_decisions(program: Program, truth: Truth, export: str) -> Iterator[str]:
    """Each is known by how many conditions its vectors evaluate."""
    shown = defaultdict(list)
    for function in json.loads(export)["data"][0]["functions"]:
        name = re.search(r"f\d+(ILi\d)?", function["name"])
        call = re.sub(r"ILi(\d)", r"<\1>", name[0]) if name else ""
        for record in function["mcdc_records"]:
            lengths = (sum(c is not None for c in v["conditions"]) for v in record[-1])
            shown[call].append((len(record[-2]), sorted(lengths)))
    for group in program.decisions:
        number = next(n for n, line in enumerate(program.lines, 1) if group[0] in line.branches)
        if any("SYS" in branch.macro for branch in group if not branch.is_argument):
            continue
        for call in program.calls_of(program.lines[number - 1]):
            wanted = len(group), sorted(map(len, truth.vectors[call, group[0].number]))
            if wanted in shown[call]:
                shown[call].remove(wanted)
            elif wanted[1]:  # a lambda that cannot be reached is not compiled
                yield f"main.c:{number}: no decision has the vectors {wanted}"


def build(compiler: str, program: Program, folder: Path, with_mcdc: bool) -> None:
    (folder / "system").mkdir(parents=True, exist_ok=True)
    (folder / "own.h").write_text(header("OWN"))
    (folder / "own_twin.h").write_text(header("OWN", with_probes=True))
    (folder / "system/system.h").write_text(header("SYS"))
    (folder / "main.c").write_text(program.measured_text())
    (folder / "twin.c").write_text(program.twin_text())
    flags = ["-w", "-fPIE", "-I.", f"-I{HERE}", "-isystem", "system", "-c"]
    flags += ["-xc++", "-std=c++17"] * program.is_cxx
    coverage = ["-fprofile-instr-generate", "-fcoverage-mapping"] + ["-fcoverage-mcdc"] * with_mcdc
    run(folder, compiler, *flags, *coverage, "main.c")
    run(folder, compiler, *flags, "twin.c")
    run(folder, "cc", "-c", HERE / "driver.c")
    runtime = run(folder, "proftally", "flags", "--link", f"--cc={compiler}").split()
    run(folder, "clang++-22", "main.o", "twin.o", "driver.o", *runtime, "-o", "app")


def check(compiler: str, seed: int, version: int) -> Iterator[str]:
    program = Program(seed, seed % 2 == 1, FUNCTION_COUNT, version)
    with_mcdc = version >= 19 and seed % 4 < 2
    folder = Path(str(seed))
    (folder / "default.profraw").unlink(missing_ok=True)
    build(compiler, program, folder, with_mcdc)
    truth = read_truth(program, run(folder, "./app"))

    export = ["proftally", "cov", "export", "app", "-instr-profile=default.profraw"]
    files = read_lcov(run(folder, *export, "-format=lcov", "-unify-instantiations=false"))
    yield from check_lines(program, truth, files["main.c"])
    yield from check_definitions(program, truth, files["own.h"])
    yield from check_branches(program, truth, files["main.c"])
    if with_mcdc:
        yield from check_decisions(program, truth, run(folder, *export, "-skip-expansions"))

    report = ["proftally", "report", "default.profraw", "--binaries=app", "--format=lcov"]
    reported = read_lcov(run(folder, *report))["main.c"]
    yield from check_report(program, truth, reported, files["main.c"])


def main() -> int:
    compiler, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    version = int(run(Path(), compiler, "-dumpversion").split(".")[0])
    has_failed = False
    for seed in range(first, first + count):
        faults = list(check(compiler, seed, version))
        for fault in faults:
            print(f"{seed}/{fault}")
        has_failed |= bool(faults)
        if not faults:
            shutil.rmtree(str(seed))
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
