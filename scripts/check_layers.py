#!/usr/bin/env python3
"""Checks the structure that docs/architecture.md describes.

Usage: scripts/check_layers.py [ROOT]

A file depends on another if it includes it, or uses a function or variable that the other defines.

- The page's tables list every folder of src/, and every folder at the top of runtime/.
- A folder of src/ depends only on folders above it in the table, and includes only the headers that
  their rows name. The runtime takes nothing from src/ but format/.
- No files depend on each other in a circle.
- No folder has more than FILE_LIMIT files, and only cli/ and mpi/ print or exit.
- Outside src/os/, no file of src/ includes a system's header, asks which system it is built for, or
  makes one of the calls that Windows lacks and glibc declares in ISO C's headers.
"""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path, PurePosixPath
from typing import Dict, Iterator, Set

File = PurePosixPath  # relative to the root
Graph = Dict[File, Set[File]]

FILE_LIMIT = 30

ROW = re.compile(r"^\| `((?:src|runtime)/[\w/]+)/` \|.*\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+\.h)"', re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL
)
# clang-format starts each definition in the first column, and indents all else.
FUNCTION = re.compile(r"^(\w[^;{}=]*?)\b([a-z_]\w*)\((?:[^;{}()]|\([^()]*\))*\)\s*\{", re.MULTILINE)
VARIABLE = re.compile(r"^(\w[\w *]*?[ *])(\w+)(?:\[\w*\])?(?: =|;)", re.MULTILINE)
NOT_EXPORTED = re.compile(r"\b(static|extern|typedef)\b")
# Other names that are defined here stand in for those of libc, OpenMP or HIP.
NAME = re.compile(r"\b(?:pt_|proftally_|__llvm_)\w+")
PRINTING = re.compile(r"\b(stdout|stderr|printf|puts|perror|_?exit)\b")
STREAM_SET_UP = File("src/os/windows/processes.c")
SYSTEM_INCLUDE = re.compile(r"^\s*#\s*include\s*<([^>]+)\.h>", re.MULTILINE)
PORTABLE_HEADERS = """assert ctype errno float inttypes limits math stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib string time
    cjson/cJSON dwarf elfutils/libdw gelf ini libdeflate libiberty/demangle md5 mpi
    proftally/proftally regex sqlite3 xxhash zstd zstd_errors""".split()
UNPORTABLE_CALL = re.compile(
    r"(?<![\w.>])(?!pt_)(mem(?:mem|rchr|pcpy|ccpy)|stpn?cpy|strn?dup|strnlen|strn?casecmp"
    r"|strcasestr|strsep|strchrnul|\w+_r|qsort|v?asprintf|dprintf|getline|realpath|(?:un)?setenv"
    r"|putenv|mk[sd]temp|aligned_alloc|clock_gettime|nanosleep"
    r"|f(?:re)?open|popen|system|rename|remove|pthread_\w+)\("
)
SYSTEM_MACRO = re.compile(r"\b(_WIN\d\d|__(linux|APPLE|FreeBSD|GLIBC|MINGW\d\d|unix)__)\b")


class Tree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.text = {
            File(path.relative_to(root)): path.read_text()
            for top in ("src", "runtime")
            for path in sorted((root / top).rglob("*.[ch]"))
        }
        self.code = {file: COMMENT_OR_LITERAL.sub(" ", text) for file, text in self.text.items()}
        # From each folder, in the page's order, to the headers that it offers. Empty means all.
        self.rows = {
            File(folder): re.findall(r"`(\w+\.h)`", headers)
            for folder, headers in ROW.findall((root / "docs/architecture.md").read_text())
        }

    def includes(self, file: File) -> Iterator[File]:
        for name in INCLUDE.findall(self.text[file]):
            places = (File(os.path.normpath(base / name)) for base in (*file.parents, File("src")))
            found = next((place for place in places if place in self.text), None)
            if found:
                yield found

    def definitions(self, file: File) -> set[str]:
        if file.suffix == ".h":
            return set()
        found = FUNCTION.findall(self.code[file]) + VARIABLE.findall(self.code[file])
        return {name for before, name in found if not NOT_EXPORTED.search(before)}

    def dependencies(self) -> Graph:
        definers: dict[tuple[str, str], set[File]] = {}
        for file in self.text:
            for name in self.definitions(file):
                definers.setdefault((program_of(file), name), set()).add(file)
        graph = {file: set(self.includes(file)) for file in self.text}
        for file, code in self.code.items():
            if file.suffix == ".c":
                for name in set(NAME.findall(code)) - self.definitions(file):
                    others = definers.get((program_of(file), name), set())
                    graph[file] |= {other for other in others if share_system(file, other)}
        return graph


def share_system(*files: File) -> bool:
    """The runtime's back end for Windows is never linked with a part of another."""
    folders = {f.parts[2] for f in files if f.parts[:2] == ("runtime", "os") and len(f.parts) > 3}
    return "windows" not in folders or len(folders) == 1


def program_of(file: File) -> str:
    """Names are shared only by files that are linked together."""
    separate = ("omp_profiler", "freestanding")
    return file.parts[1] if file.parts[1] in separate else file.parts[0]


def check_folders(tree: Tree) -> Iterator[str]:
    present = {
        file.parent if file.parts[0] == "src" else File(*file.parent.parts[:2])
        for file in tree.text
    } - {File("runtime")}
    listed = {row for row in tree.rows if row.parts[0] == "src" or len(row.parts) == 2}
    for folder in sorted(present ^ listed):
        yield f"docs/architecture.md and the tree disagree about {folder}/"
    for folder in sorted({file.parent for file in tree.text}):
        if sum(file.parent == folder for file in tree.text) > FILE_LIMIT:
            yield f"{folder}/ has more than {FILE_LIMIT} files; divide it into subsystems"


def check_layers(tree: Tree, graph: Graph) -> Iterator[str]:
    rank = {folder: place for place, folder in enumerate(tree.rows)}
    # The folders for the systems are one layer, from which the build picks.
    systems = [folder for folder in rank if folder.parent == File("src/os")]
    rank.update({folder: rank[systems[0]] for folder in systems})
    for file, targets in graph.items():
        for target in sorted(targets):
            if target.parts[0] == "runtime":
                is_allowed = file.parts[0] == "runtime"
            elif file.parts[0] == "runtime":
                is_allowed = target.parent.name == "format"
            else:
                is_allowed = rank.get(target.parent, 0) <= rank.get(file.parent, len(rank))
            offered = tree.rows.get(target.parent) if target.parts[0] == "src" else None
            if not is_allowed:
                yield f"{file} may not depend on {target}"
            elif target.parent != file.parent and target.suffix == ".h":
                if offered and target.name not in offered:
                    yield f"{file} includes {target}, which is private to its folder"


def reachable(graph: Graph, start: File) -> set[File]:
    found: set[File] = set()
    waiting = [start]
    while waiting:
        new = graph[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def check_circles(graph: Graph) -> Iterator[str]:
    reach = {file: reachable(graph, file) for file in graph}
    circles = {
        tuple(sorted(other for other in reach[file] if file in reach[other])) for file in graph
    }
    for circle in sorted(circles):
        if circle:
            yield "these depend on each other in a circle: " + ", ".join(map(str, circle))


def check_printing(tree: Tree) -> Iterator[str]:
    for file, code in tree.code.items():
        if file.parts[0] == "src" and file.parts[1] not in ("cli", "mpi") and file != STREAM_SET_UP:
            found = PRINTING.search(re.sub(r"format\(printf", "", code))
            if found:
                yield f"{file} uses {found.group()}, but only cli/ and mpi/ print or exit"


def check_portability(tree: Tree) -> Iterator[str]:
    for file, code in tree.code.items():
        if file.parts[0] == "src" and file.parts[1] != "os":
            for name in SYSTEM_INCLUDE.findall(code):
                if name not in PORTABLE_HEADERS:
                    yield f"{file} includes <{name}.h>; use src/os/, or name the library here"
            for name in UNPORTABLE_CALL.findall(code):
                yield f"{file} calls {name}; use what src/os/ has in its place"
            for name, _ in SYSTEM_MACRO.findall(code):
                yield f"{file} tests {name}, but only src/os/ differs between systems"


def main() -> int:
    tree = Tree(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent)
    graph = tree.dependencies()
    problems = [
        *check_folders(tree),
        *check_layers(tree, graph),
        *check_circles(graph),
        *check_printing(tree),
        *check_portability(tree),
    ]
    for problem in problems:
        print(problem, file=sys.stderr)
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
