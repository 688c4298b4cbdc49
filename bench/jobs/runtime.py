"""The same programs, linked with LLVM 22's runtime and with proftally's."""

from __future__ import annotations

import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from harness import ROOT, Bench, Command, Row

CLANG = "clang-22"
HOT = ROOT / "bench/runtime/hot.c"
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]
PGO = ["-fprofile-generate"]
FUNCTIONS = 30_000
POOL = {"LLVM_PROFILE_FILE": "profiles/%m.profraw"}


@dataclass
class Pair:
    ours: Path
    llvm: Path


def flags(bench: Bench, kind: str) -> list[str]:
    return shlex.split(bench.call([bench.proftally, "flags", kind, f"--cc={CLANG}"]))


def build(bench: Bench, name: str, arguments: Command, private: bool) -> Pair:
    """`private` adds `flags --compile`, which gives threads their own counters."""
    pair = Pair(bench.scratch / f"{name}-ours", bench.scratch / f"{name}-llvm")
    compile_flags = flags(bench, "--compile") if private else []
    bench.call([CLANG, *arguments, "-o", pair.llvm])
    bench.call([CLANG, *arguments, *compile_flags, *flags(bench, "--link"), "-o", pair.ours])
    return pair


def compare(
    bench: Bench, job: str, pair: Pair, words: Sequence[str], launcher: Command = (),
    remark: str = "",
) -> None:
    if bench.wants(job):
        ours, llvm = bench.measure_in_turns(
            [[*launcher, program, *words] for program in (pair.ours, pair.llvm)], POOL,
            before=lambda: shutil.rmtree(bench.scratch / "profiles", ignore_errors=True),
        )
        bench.record(Row(job, ours, llvm, remark))


def counted_calls(bench: Bench, program: Path, calls: int) -> str:
    bench.call(["env", "LLVM_PROFILE_FILE=race.profraw", program, "two-threads", str(calls // 2)])
    lines = bench.call([bench.proftally, "merge", "--text", "-o", "-", "race.profraw"]).split("\n")
    counted = int(lines[lines.index("# Counter Values:", lines.index("collatz_step")) + 1])
    return f"{100 * (calls - counted) / calls:.3g}%"


def hot_loops(bench: Bench) -> None:
    coverage = build(bench, "coverage", ["-O2", *COVERAGE, HOT], private=True)
    pgo = build(bench, "pgo", ["-O2", *PGO, HOT], private=True)
    calls = 100_000_000
    job = "Two threads in one hot function"
    if bench.wants(job):
        lost = [counted_calls(bench, program, calls) for program in (coverage.llvm, coverage.ours)]
        compare(bench, job, coverage, ["two-threads", str(calls // 2)],
                remark=f"LLVM loses {lost[0]} of the calls, proftally {lost[1]}")
    for kind, pair in ("coverage", coverage), ("PGO", pgo):
        compare(bench, f"One thread, hot function, {kind}", pair, ["calls", str(calls)])
        compare(bench, f"One thread, hot loops, {kind}", pair, ["sieve", "1000"])
    compare(bench, "A site with 12 targets", pgo, ["targets", "50000000"])
    compare(bench, "10,000 threads, one after another", coverage, ["threads", "10000"])
    compare(bench, "1000 forks", coverage, ["forks", "1000"], remark="LLVM's children save nothing")


def large_program(bench: Bench) -> None:
    """A run calls every tenth function, so it touches every page of the counters."""
    source = bench.scratch / "large.c"
    source.write_text("".join([
        *(f"int f{i}(int n) {{ if (n > {i}) return 1; return n & 1 ? 2 : 3; }}\n"
          for i in range(FUNCTIONS)),
        "int (*volatile last)(int) = f1;\n",
        "__attribute__((constructor)) static void work(void) {\n",
        *(f"f{i}(1000);\n" for i in range(0, FUNCTIONS, 10)),
        "last(0); }\n",
    ]))
    launcher = bench.scratch / "launcher"
    bench.call([CLANG, "-O2", HOT, "-o", launcher])
    for kind, instrument in ("coverage", COVERAGE), ("PGO", PGO):
        runs = f"200 short runs of 30,000 functions into a %m pool, {kind}"
        forks = f"1000 forks of 30,000 functions, {kind}"
        if bench.wants(runs) or bench.wants(forks):
            bench.call([CLANG, *instrument, "-c", source, "-o", "large.o"])
            pair = build(bench, "large", [*instrument, HOT, "large.o"], private=False)
            compare(bench, runs, pair, ["nothing", "0"], launcher=[launcher, "run", "200"])
            compare(bench, forks, pair, ["forks", "1000"], remark="LLVM's children save nothing")


def duktape(bench: Bench) -> None:
    job = "duktape with value profiles"
    if not bench.wants(job):
        return
    folder = bench.workload("duktape")
    source = next(Path(line) for line in bench.call(["dpkg", "-L", "duktape-dev"]).split("\n")
                  if line.endswith("/duktape.c"))
    bench.call([CLANG, "-O2", "-w", *PGO, "-c", source, "-o", "duktape.o"])
    pair = build(bench, "duktape", ["-O2", *PGO, f"-I{source.parent}", folder / "main.c",
                                    "duktape.o", "-lm"], private=False)
    with_input: Command = ["sh", "-c", 'exec "$@" <"$0"', folder / "tasks.js"]
    compare(bench, job, pair, ["100", "127"], launcher=with_input)


def run(bench: Bench) -> None:
    hot_loops(bench)
    large_program(bench)
    duktape(bench)
