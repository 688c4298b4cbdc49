"""Real programs that count hard, on one thread and on two that each do the same work."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Callable

from harness import Bench, Command
from runtimes import KINDS, SOURCES, build, compare, flags

# Coverage leaves out system headers, which is where Debian puts these libraries.
OWN_HEADERS = ["-O2", "--no-system-header-prefix=stb/", "--no-system-header-prefix=nlohmann/"]
THREADS = {"1": "one thread", "2": "two threads"}


def in_threads(bench: Bench, job: str, make: Callable[[], list[Path]], words: Command) -> None:
    if any(bench.wants(f"{job}, {name}") for name in THREADS.values()):
        programs = make()
        for count, name in THREADS.items():
            compare(bench, f"{job}, {name}", programs, [count, *words])


def duktape(bench: Bench, kind: str, as_library: bool, link: Command = ()) -> list[Path]:
    shutil.copy(bench.workload("duktape") / "tasks.js", bench.scratch)
    source = next(Path(line) for line in bench.call(["dpkg", "-L", "duktape-dev"]).split("\n")
                  if line.endswith("/duktape.c"))
    main = SOURCES / "javascript.c"
    return build(bench, kind, [main] if as_library else [main, source],
                 ["-O2", f"-I{source.parent}"], [source] if as_library else [], link)


def rust(bench: Bench, instrument: str, profile: str) -> list[Path]:
    """The workload's crates, with a driver that has threads."""
    workload, project = bench.workload("rust"), bench.work / "runtime" / "rust"
    (project / "src").mkdir(parents=True, exist_ok=True)
    if not (project / "vendor").exists():
        shutil.copytree(workload / ".cargo", project / ".cargo")
        shutil.copy(workload / "Cargo.toml", project)
        (project / "vendor").symlink_to(workload / "vendor")
    shutil.copy(SOURCES / "parse_threads.rs", project / "src/main.rs")  # so that cargo links anew
    shutil.copy(next(project.glob("vendor/syn-1*/src/expr.rs")), bench.scratch / "input.rs")
    host = bench.call(["rustc", "-vV"]).split("host: ")[1].split()[0]
    programs = []
    builds: dict[str, list[str]] = {
        f"ours{instrument}": [instrument, *flags(bench, "--rust")],
        f"llvm{instrument}": [instrument],
        "plain": [],
    }
    for name, words in builds.items():
        bench.call(["env", "-C", project, f"RUSTFLAGS={' '.join(words)}", "cargo", "build", "-q",
                    "--offline", f"--target={host}", f"--target-dir={name}",
                    *["--release"] * (profile == "release")])
        programs.append(project / name / host / profile / "driver")
    return programs


def run(bench: Bench) -> None:
    for job, instrument, profile, rounds in (
        ("syn and regex, release, coverage", "-Cinstrument-coverage", "release", "10"),
        ("syn and regex, debug, coverage", "-Cinstrument-coverage", "debug", "3"),
        ("syn and regex, release, PGO", "-Cprofile-generate", "release", "20"),
    ):
        in_threads(bench, job, lambda: rust(bench, instrument, profile), [rounds, "input.rs"])
    in_threads(bench, "duktape as a shared library, coverage",
               lambda: duktape(bench, "coverage", True), ["200"])
    for how, link in ("linked statically", "-static"), ("after a dlopen", f"{SOURCES}/loads.c"):
        in_threads(bench, f"duktape {how}, coverage",
                   lambda: duktape(bench, "coverage", False, ["-w", link]), ["200"])
    for kind in KINDS:
        in_threads(bench, f"duktape, {kind}", lambda: duktape(bench, kind, False), ["200"])
        for name, source, rounds in ("stb images", "images.c", "20"), ("JSON", "json.cpp", "100"):
            in_threads(bench, f"{name}, {kind}",
                       lambda: build(bench, kind, [SOURCES / source], OWN_HEADERS), [rounds])
