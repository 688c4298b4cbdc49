"""`run -- cargo test` beside cargo-llvm-cov on ten of Debian's crates: times, and each line."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from harness import Bench, Command

REGISTRY = Path("/usr/share/cargo/registry")
CRATES = "anyhow arrayvec either heck itoa scopeguard semver shlex slab strsim".split()
TOOLCHAINS = os.environ.get("PROFTALLY_TOOLCHAINS", f"{Path.home()}/.cache/proftally/toolchains")
PEER: Command = [
    "env", "LLVM_COV=llvm-cov-22", "LLVM_PROFDATA=llvm-profdata-22",
    f"{TOOLCHAINS}/cargo-llvm-cov/bin/cargo-llvm-cov", "llvm-cov",
    "--lcov", "--output-path=peer.info",
]
HEADER = """
| Crate | cargo-llvm-cov | Test code | Assertions | proftally | With doctests | Others |
|---|--:|--:|--:|--:|--:|---|"""
Lines = dict[tuple[str, int], int]


def copy_crates(bench: Bench) -> None:
    (bench.scratch / ".cargo").mkdir()
    (bench.scratch / ".cargo/config.toml").write_text(
        f'[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "{REGISTRY}"\n'
    )
    for name in CRATES:
        shutil.copytree(max(REGISTRY.glob(f"{name}-[0-9]*")), bench.scratch / name)
        (bench.scratch / name / "Cargo.lock").unlink(missing_ok=True)
        bench.call(["git", "init", "-q", name])


def in_each(command: Command, crates: list[str] = CRATES) -> Command:
    loop = f'for crate in {" ".join(crates)}; do env -C "$crate" "$@" || exit; done'
    return ["sh", "-c", loop, "sh", *command]


def lines_of(lcov: Path) -> Lines:
    lines: Lines = {}
    source = ""
    for row in lcov.read_text().splitlines():
        if row.startswith("SF:"):
            source = os.path.relpath(lcov.parent / row[3:], lcov.parent)
        elif row.startswith("DA:"):
            number, count = row[3:].split(",")[:2]
            lines[source, int(number)] = int(count)
    return lines


def covered(lines: Lines) -> str:
    return f"{sum(count > 0 for count in lines.values())} of {len(lines)}"


def print_differences(bench: Bench, name: str) -> None:
    """Turns our exclusions off one by one. What still differs then is listed."""

    def ours(command: str, *arguments: str) -> Lines:
        options = [command, "--format=lcov", "-o", "ours.info", *arguments]
        bench.run_once(in_each([bench.proftally, *options], [name]))
        return lines_of(bench.scratch / name / "ours.info")

    bench.run_once(in_each(PEER, [name]))
    peer = lines_of(bench.scratch / name / "peer.info")
    with_doctests = ours("run", "--", "cargo", "test")
    default = ours("run", "--", "cargo", "test", "--tests")
    with_tests = ours("report", "--include-tests")
    everything = ours("report", "--include-tests", "--include-assertions")
    others = [
        f"{source}:{number} has {peer.get((source, number))} and {everything.get((source, number))}"
        for source, number in sorted(peer.keys() | default.keys())
        if peer.get((source, number)) != everything.get((source, number))
    ]
    cells = [
        name,
        covered(peer),
        str(len(peer.keys() & with_tests.keys() - default.keys())),
        str(len(peer.keys() & everything.keys() - with_tests.keys())),
        covered(default),
        covered(with_doctests),
        "; ".join(others),
    ]
    print("| " + " | ".join(cells) + " |", flush=True)


def run(bench: Bench) -> None:
    copy_crates(bench)

    def clean() -> None:
        for name in CRATES:
            shutil.rmtree(bench.scratch / name / "target", ignore_errors=True)

    def edit() -> None:
        for name in CRATES:
            (bench.scratch / name / "src/lib.rs").touch()

    command = ["cargo", "test", "--tests"]  # cargo-llvm-cov leaves doctests out too
    ours = in_each([bench.proftally, "run", "--format=lcov", "-o", "ours.info", *command])
    bench.compare("cargo test, cold", ours, in_each(PEER), before=clean)
    if bench.wants("cargo test, edited") or bench.wants("cargo test, warm"):
        bench.run_once(in_each(PEER))
        bench.run_once(ours)
    bench.compare("cargo test, edited", ours, in_each(PEER), before=edit)
    bench.compare("cargo test, warm", ours, in_each(PEER))

    if bench.wants("cargo lines"):
        print(HEADER)
        for name in CRATES:
            print_differences(bench, name)
