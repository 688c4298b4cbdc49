"""Builds a program three ways: plain, for LLVM 22's runtime and for proftally's, and times them."""

from __future__ import annotations

import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from harness import ROOT, Bench, Command, Row

CLANG = "clang-22"
SOURCES = ROOT / "bench/runtime"
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]
PGO = ["-fprofile-generate"]
KINDS = {"coverage": COVERAGE, "PGO": PGO}
POOL = {"LLVM_PROFILE_FILE": "profiles/%m.profraw"}


@dataclass
class Variant:
    name: str
    compile: list[str]
    link: list[str]


def flags(bench: Bench, *words: str) -> list[str]:
    return shlex.split(bench.call([bench.proftally, "flags", *words]))


def variants(bench: Bench, kind: str) -> list[Variant]:
    """In the order that `compare` wants."""
    return [
        Variant(f"ours-{kind}", KINDS[kind] + flags(bench, "--compile", f"--cc={CLANG}"),
                KINDS[kind] + flags(bench, "--link", f"--cc={CLANG}")),
        Variant(f"llvm-{kind}", KINDS[kind], KINDS[kind]),
        Variant("plain", [], []),
    ]


def compiled(bench: Bench, source: Path, variant: Variant, options: Command) -> Path:
    """Objects are kept with the workloads, since the large ones take minutes."""
    folder = bench.work / "runtime"
    folder.mkdir(exist_ok=True)
    result = folder / f"{source.stem}-{variant.name}.o"
    if not result.exists():
        bench.call([CLANG, "-w", "-fPIC", *options, *variant.compile, "-c", source, "-o", result])
    return result


def build(
    bench: Bench, kind: str, sources: Sequence[Path], options: Command,
    shared: Sequence[Path] = (), link: Command = (), with_floor: bool = False,
) -> list[Path]:
    """Each of `shared` becomes a library of its own. The floor's runtime does nothing."""
    programs = []
    linker = ["clang++-22"] if sources[0].suffix == ".cpp" else [CLANG]
    wanted = variants(bench, kind)
    if with_floor:
        idle = ["-fPIC", str(SOURCES / "idle.c")]
        wanted.append(Variant(f"floor-{kind}", wanted[0].compile, idle))
    for variant in wanted:
        inputs = [compiled(bench, source, variant, options) for source in sources]
        for source in shared:
            inputs.append(bench.scratch / f"lib{source.stem}-{variant.name}.so")
            bench.call([CLANG, "-shared", compiled(bench, source, variant, options),
                        *variant.link, "-lm", "-o", inputs[-1]])
        programs.append(bench.scratch / f"{sources[0].stem}-{len(shared)}-{variant.name}")
        bench.call([*linker, *inputs, *link, *variant.link, "-lm", "-o", programs[-1]])
    return programs


def compare(
    bench: Bench, job: str, programs: Sequence[Path], words: Command, launcher: Command = ()
) -> None:
    if bench.wants(job):
        ours, llvm, plain, *floor = bench.measure_in_turns(
            [[*launcher, program, *words] for program in programs], POOL,
            before=lambda: shutil.rmtree(bench.scratch / "profiles", ignore_errors=True),
        )
        remark = f"{ours.seconds / plain.seconds:.3g}x a plain run"
        bench.record(Row(job, ours, llvm, remark, *floor))
