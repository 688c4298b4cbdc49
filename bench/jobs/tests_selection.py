"""Seeded edits to cJSON and semver. Every test that an edit breaks must have been selected."""

from __future__ import annotations

import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Command
from jobs.cargo import copy_crates

BREAKING_EDITS = int(os.environ.get("EDITS", "100"))  # for each project
CJSON = os.environ.get("CJSON", "https://github.com/DaveGamble/cJSON")
CJSON_COMMIT = "a29814f285cc"
COVERAGE = "-fprofile-instr-generate -fcoverage-mapping"
TCC_FLAGS = "'-DUNITY_WEAK_ATTRIBUTE=__attribute((weak))'"
LIMITS: Command = ["timeout", "30", "prlimit", "--data=2000000000", "--cpu=10"]

SWAPS = [
    (" == ", " != "), (" != ", " == "), (" < ", " >= "), (" > ", " <= "), (" <= ", " > "),
    (" >= ", " < "), (" && ", " || "), (" || ", " && "), (" + ", " - "), (" - ", " + "),
    (" += ", " -= "), (" << ", " >> "), ("true", "false"), ("false", "true"), ("(!", "("),
]
CONSTANT = re.compile(r"\s*(#define|(pub(\(crate\))? )?const |static const |case )")


@dataclass
class Project:
    folder: str
    sources: list[str]
    suite: Command  # with coverage
    rebuild_and_test: str  # a shell command, without coverage
    failure: str  # finds the name of a failed test in its output


def edits_of(line: str) -> list[str]:
    code = line.strip()
    if code.startswith(("//", "/*", "*", "#if", "#include", "#[")):
        return []
    edits = [line.replace(old, new, 1) for old, new in SWAPS if old in line]
    for number in re.finditer(r"\b\d+\b", line):
        edits.append(f"{line[:number.start()]}{int(number[0]) + 1}{line[number.end():]}")
    if re.fullmatch(r"(break|continue|goto \w+|[\w.>*-]+(\+\+| [+-]?= .*|\(.*\)));", code):
        edits += ["", line + line]
    return edits


def bold_edits_of(line: str) -> list[str]:
    """A step of one seldom breaks a constant, so these replace its value."""
    if not re.match(r"\s*(#define|(pub(\(crate\))? )?const) ", line):
        return []
    edits = [re.sub(r"\b\d+\b(?!.*\d)", value, line) for value in ("0", "2")]
    return [edit for edit in [*edits, line.replace("Caret", "Exact")] if edit != line]


def try_edits(bench: Bench, project: Project) -> None:
    folder = bench.scratch / project.folder

    def call(command: Command, check: bool = True) -> str:
        return subprocess.run(
            command, check=check, cwd=folder, capture_output=True, text=True, errors="replace"
        ).stdout

    call([bench.proftally, "run", "--per-test", "--", *project.suite])
    call(["sh", "-c", project.rebuild_and_test])  # without an edit, every test passes
    suite = set(call([bench.proftally, "tests"]).splitlines())
    texts = {
        path: path.read_text().splitlines(keepends=True)
        for glob in project.sources
        for path in sorted(folder.glob(glob))
    }
    pools: dict[bool, list[tuple[Path, int, str]]] = {True: [], False: []}
    bold: list[tuple[Path, int, str]] = []
    for path, lines in texts.items():
        for number, line in enumerate(lines):
            is_constant = path.suffix == ".h" or bool(CONSTANT.match(line))
            pools[is_constant] += [(path, number, edit) for edit in edits_of(line)]
            bold += [(path, number, edit) for edit in bold_edits_of(line)]
    generator = random.Random(1)
    for pool in pools.values():
        generator.shuffle(pool)

    shares: dict[bool, list[float]] = {True: [], False: []}
    tries = failure_count = miss_count = 0
    while True:
        if sum(map(len, shares.values())) < BREAKING_EDITS and pools[False]:
            is_constant = tries % 5 == 4 and bool(pools[True])
            path, number, edit = pools[is_constant].pop()
        elif bold:
            is_constant = True
            path, number, edit = bold.pop()
        else:
            break
        tries += 1
        lines = texts[path]
        path.write_text("".join([*lines[:number], edit, *lines[number + 1:]]))
        output = call([*LIMITS, "sh", "-c", project.rebuild_and_test], check=False)
        failed = set(re.findall(project.failure, output, re.MULTILINE))
        if failed:
            (bench.scratch / "edit.diff").write_text(call(["git", "diff", "--", path]))
            selected = set(call([bench.proftally, "tests", "--diff=../edit.diff"]).splitlines())
            shares[is_constant].append(len(selected) / len(suite))
            failure_count += len(failed)
            miss_count += len(failed - selected)
            if failed - selected:
                print(f"MISSED {path.name}:{number + 1} {edit!r}: {failed - selected}", flush=True)
        path.write_text("".join(lines))

    def summary(some: list[float]) -> str:
        return f"{len(some)} select {sum(some) / max(len(some), 1):.0%}"

    print(
        f"{project.folder}, {len(suite)} tests: of {tries} edits,"
        f" {summary(shares[True] + shares[False])} of the suite and break {failure_count} tests,"
        f" of which {miss_count} were missed; in headers and constants {summary(shares[True])}",
        flush=True,
    )
    if miss_count:
        raise RuntimeError("a test that failed was not selected")


def prepare_cjson(bench: Bench) -> None:
    bench.call(["git", "clone", "-q", CJSON, "cjson"])
    bench.call(["git", "-C", "cjson", "checkout", "-q", CJSON_COMMIT])
    # Each test includes the whole library, so the edited versions are left to a quick compiler.
    for build, compiler, flags in ("build", "clang-22", COVERAGE), ("plain", "tcc", TCC_FLAGS):
        bench.call([
            "cmake", "-S", "cjson", "-B", f"cjson/{build}", "-G", "Ninja", "--log-level=ERROR",
            f"-DCMAKE_C_COMPILER={compiler}", f"-DCMAKE_C_FLAGS=-w {flags}",
            "-DENABLE_CJSON_UTILS=ON", "-DENABLE_CUSTOM_COMPILER_FLAGS=OFF",
            f"-DBUILD_SHARED_LIBS={flags == COVERAGE}",
        ])
    bench.call(["ninja", "-C", "cjson/build"])


def run(bench: Bench) -> None:
    if bench.wants("cjson"):
        prepare_cjson(bench)
        try_edits(bench, Project(
            "cjson", ["cJSON*.c", "cJSON*.h"], ["ctest", "--test-dir", "build"],
            "touch *.c tests/*.c && ninja -C plain && ctest --test-dir plain --timeout 2",
            r"^\s+\d+ - (\S+) \(",
        ))
    if bench.wants("semver"):
        copy_crates(bench)
        bench.call(["git", "-C", "semver", "add", "."])
        try_edits(bench, Project(
            "semver", ["src/*.rs"], ["cargo", "test", "--tests"],
            "CARGO_PROFILE_DEV_DEBUG=false cargo test --tests --no-fail-fast",
            r"^test (\S+) .*\.\.\. FAILED",
        ))
