"""What the runtime adds to starting, ending and forking a program, and to small hot loops."""

from __future__ import annotations

from pathlib import Path

from harness import Bench
from runtimes import CLANG, KINDS, SOURCES, build, compare

HOT = SOURCES / "hot.c"


def generated(bench: Bench, name: str, functions: int, step: int, site_step: int = 0) -> Path:
    """A run calls every `step`th function. Every `site_step`th makes an indirect call."""

    def result(i: int) -> str:
        return f"{name}_last(0)" if site_step and i % site_step == 0 else "1"

    source = bench.scratch / f"{name}.c"
    source.write_text("".join([
        f"extern int (*volatile {name}_last)(int);\n",
        *(f"int {name}{i}(int n) {{ if (n > {i}) return {result(i)}; return n & 1 ? 2 : 3; }}\n"
          for i in range(functions)),
        f"int (*volatile {name}_last)(int) = {name}1;\n",
        "__attribute__((constructor)) static void work(void) {\n",
        *(f"{name}{i}({functions if site_step else 1000});\n" for i in range(0, functions, step)),
        f"{name}_last(0); }}\n",
    ]))
    return source


def short_runs(bench: Bench, job: str, programs: list[Path], count: int) -> None:
    launcher = bench.scratch / "launcher"
    bench.call([CLANG, "-O2", HOT, "-o", launcher])
    compare(bench, job, programs, ["nothing", "0"], launcher=[launcher, "run", str(count)])


def starting_and_forking(bench: Bench, kind: str) -> None:
    runs = f"200 short runs of 30,000 functions into a pool, {kind}"
    forks = f"1000 forks of 30,000 functions, {kind}"
    if bench.wants(runs) or bench.wants(forks):
        sources = [HOT, generated(bench, "large", 30_000, 10)]
        programs = build(bench, kind, sources, [], with_floor=True)
        short_runs(bench, runs, programs, 200)
        compare(bench, forks, programs[:3], ["forks", "1000"])
    job = f"500 runs of a tiny program with a shared library, {kind}"
    if bench.wants(job):
        library = generated(bench, "tiny", 10, 1)
        short_runs(bench, job, build(bench, kind, [HOT], [], [library], with_floor=True), 500)


def many_sites(bench: Bench) -> None:
    job = "200 short runs of 6,000 functions with 2,000 call sites, PGO"
    if bench.wants(job):
        source = generated(bench, "sites", 6000, 10, site_step=3)
        short_runs(bench, job, build(bench, "PGO", [HOT, source], [], with_floor=True), 200)


def huge_program(bench: Bench) -> None:
    job = "20 short runs of a 50 MB program, coverage"
    if bench.wants(job):
        parts = [generated(bench, f"huge_{letter}", 40_000, 200) for letter in "abcd"]
        short_runs(bench, job, build(bench, "coverage", [HOT, *parts], []), 20)


def small_loops(bench: Bench, kind: str) -> None:
    jobs = {
        f"A hot function, {kind}": ["calls", "100000000"],
        f"A hot function in two threads, {kind}": ["two-threads", "50000000"],
        f"Hot loops, {kind}": ["sieve", "1000"],
        f"A site with 12 targets, {kind}": ["targets", "50000000"],
        f"10,000 threads, one after another, {kind}": ["threads", "10000"],
        f"1000 forks, {kind}": ["forks", "1000"],
    }
    if any(map(bench.wants, jobs)):
        source = bench.scratch / "optimised.c"
        source.write_text(f'#include "{HOT}"\n')
        programs = build(bench, kind, [source], ["-O2"])
        for job, words in jobs.items():
            compare(bench, job, programs, words)


def run(bench: Bench) -> None:
    for kind in KINDS:
        starting_and_forking(bench, kind)
        small_loops(bench, kind)
    many_sites(bench)
    huge_program(bench)
