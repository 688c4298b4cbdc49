#!/usr/bin/env python3
"""Usage: check_rewrites.py PROGRAM ARGUMENT...

Runs the program with private counters, stops it at its exit, and compares the code of each binary
in memory with its file. Every changed byte must be, to objdump, the lock prefix of an addition to a
counter. Prints how many were changed, and how many such additions there are.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile

STOPPER = "int raise(int); __attribute__((destructor)) static void stop(void) { raise(19); }"
UPDATE = re.compile(r"^ *(\w+):\s+lock (?:incq|addq?) +\S*\(%rip\) +# (\w+)", re.MULTILINE)
SIZE_UPDATE = re.compile(r"<pt_os_increment>:\n *(\w+):\s+lock incq \(%rdi\)")  # the runtime's own


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def updates_in(path):
    """The offsets in the file of the compiler's, and of the one that counts memory sizes."""
    section = re.search(r"__llvm_prf_cnts +\w+ +(\w+) \w+ (\w+)", output("readelf", "-SW", path))
    if not section:
        return set(), set()
    start, size = int(section[1], 16), int(section[2], 16)
    offset, address = (int(number, 16) for number in re.search(
        r"LOAD +(\w+) (\w+) .* R E", output("readelf", "-lW", path)).groups())
    code = output("objdump", "-d", "--no-show-raw-insn", path)
    places = [at for at, target in UPDATE.findall(code) if start <= int(target, 16) < start + size]
    return {int(at, 16) - address + offset for at in places}, \
        {int(at, 16) - address + offset for at in SIZE_UPDATE.findall(code)}


def changes_in(pid):
    changes = {}
    with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb", 0) as memory:
        for line in maps.readlines():
            span, access, offset, _, _, *path = line.rstrip("\n").split(maxsplit=5)
            is_file = path and path[0].startswith("/")
            if "x" not in access or not is_file or path[0].endswith("/libc.so"):  # musl's detour
                continue
            assert access == "r-xp", line
            start, end = (int(number, 16) for number in span.split("-"))
            with open(path[0], "rb") as file:
                stored = os.pread(file.fileno(), end - start, int(offset, 16))
            loaded = os.pread(memory.fileno(), len(stored), start)
            for at in range(len(stored)) if loaded != stored else ():
                if stored[at] != loaded[at]:
                    assert (stored[at], loaded[at]) == (0xF0, 0x65), (path, at)
                    changes.setdefault(path[0], set()).add(int(offset, 16) + at)
    return changes


def main():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", f"{folder}/stopper.so"],
                       input=STOPPER, text=True, check=True)
        settings = {"LD_PRELOAD": f"{folder}/stopper.so", "PROFTALLY_COUNTERS": "private",
                    "LLVM_PROFILE_FILE": f"{folder}/p.profraw"}
        child = subprocess.Popen(sys.argv[1:], env={**os.environ, **settings}, stdout=sys.stderr)
        try:
            assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
            changes = changes_in(child.pid)
        finally:
            child.send_signal(signal.SIGKILL)
            child.wait()
    changed = total = 0
    for path, offsets in changes.items():
        updates, size_updates = updates_in(path)
        offsets -= size_updates
        assert offsets <= updates, f"{path}: {sorted(offsets - updates)[:5]} are no counter updates"
        changed, total = changed + len(offsets), total + len(updates)
    print(changed, total)


main()
