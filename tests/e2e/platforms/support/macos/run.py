#!/usr/bin/env python3
"""Runs an x86-64 Mach-O program on Linux: run.py LIBSYSTEM PROGRAM ARGUMENT...

This stands in for dyld, and libsystem.c for macOS. That tests what the linker and the runtime make
of each other's sections. It is no evidence of what macOS itself does.
"""

import ctypes
import os
import re
import subprocess
import sys
from ctypes import CFUNCTYPE, c_char_p, c_int, c_size_t, c_uint64, c_void_p

system = ctypes.CDLL(sys.argv[1])
libc = ctypes.CDLL(None)
libc.mmap.restype = c_void_p
libc.mmap.argtypes = [c_void_p, c_size_t, c_int, c_int, c_int, c_size_t]
images: dict[int, "Image"] = {}
watchers = []


def dump(path: str, *options: str) -> str:
    return subprocess.check_output(["llvm-objdump-22", "--macho", *options, path], text=True)


def find(name: str) -> int:
    """The address of an imported symbol. x86-64 has suffixes for newer versions of a call."""
    for image in images.values():
        if name in image.exports:
            return image.exports[name]
    name = name.removeprefix("_").split("$")[0]
    symbol = provided.get(name) or getattr(system, "macos_" + name, None) or getattr(libc, name)
    return ctypes.cast(symbol, c_void_p).value or 0


class Image:
    def __init__(self, path: str) -> None:
        commands = dump(path, "--private-headers")
        libraries = re.findall(r"LC_LOAD_DYLIB\n.*\n +name (\S+)", commands)
        self.needed = [Image(name) for name in libraries if "libSystem" not in name]
        numbers = r"vmaddr (\w+)\s+vmsize (\w+)\s+fileoff (\w+)\s+filesize ([1-9]\d*)"
        segments = [[int(n, 0) for n in row] for row in re.findall(numbers, commands)]
        self.size = segments[-1][0] + segments[-1][1] - segments[0][0]
        self.header = libc.mmap(None, self.size, 7, 0x22, -1, 0)
        slide = self.header - segments[0][0]
        with open(path, "rb") as file:
            content = file.read()
        for address, _, offset, size in segments:
            ctypes.memmove(slide + address, content[offset:], size)
        for address in re.findall(r"(0x\w+) +pointer", dump(path, "--rebase")):
            c_uint64.from_address(slide + int(address, 0)).value += slide
        for address, name in re.findall(r"(0x\w+) .* (_\S+)", dump(path, "--bind", "--lazy-bind")):
            c_uint64.from_address(slide + int(address, 0)).value = find(name)
        exports = re.findall(r"(0x\w+) +(\S+)", dump(path, "--exports-trie"))
        self.exports = {name: slide + int(address, 0) for address, name in exports}
        tables = re.findall(r"__mod_init_func\n.*\n +addr (\w+)\s+size (\w+)", commands)
        self.constructors = [
            c_uint64.from_address(slide + int(address, 0) + offset).value
            for address, size in tables
            for offset in range(0, int(size, 0), 8)
        ]
        self.path = c_char_p(os.path.abspath(path).encode())
        images[self.header] = self
        for watcher in watchers:
            watcher(self.header, slide)

    def start(self) -> None:
        for image in self.needed:
            image.start()
        for function in self.constructors:
            CFUNCTYPE(None)(function)()


def dlopen(path: bytes, _mode: int) -> int:
    image = Image(path.decode())
    image.start()
    return image.header


def dlsym(handle: int, name: bytes) -> int:
    if handle == c_void_p(-1).value:  # RTLD_NEXT
        return find("_" + name.decode())
    return images[handle].exports["_" + name.decode()] if handle in images else 0


def watch_images(function: int) -> None:
    watchers.append(CFUNCTYPE(None, c_void_p, c_size_t)(function))
    for header in images:
        watchers[-1](header, 0)


def dlclose(handle: int) -> int:
    system.unload(c_void_p(handle), c_size_t(images.pop(handle).size))
    return 0


def dladdr(header: int, place: int) -> int:
    c_char_p.from_address(place).value = images[header].path.value
    return 1


provided = {
    "_dyld_register_func_for_add_image": CFUNCTYPE(None, c_void_p)(watch_images),
    "_dyld_image_count": CFUNCTYPE(c_int)(lambda: len(images)),
    "_dyld_get_image_header": CFUNCTYPE(c_void_p, c_int)(lambda index: list(images)[index]),
    "dlopen": CFUNCTYPE(c_void_p, c_char_p, c_int)(dlopen),
    "dlsym": CFUNCTYPE(c_void_p, c_void_p, c_char_p)(dlsym),
    "dlclose": CFUNCTYPE(c_int, c_void_p)(dlclose),
    "dladdr": CFUNCTYPE(c_int, c_void_p, c_void_p)(dladdr),
}
program = Image(sys.argv[2])
c_void_p.in_dll(system, "program_header").value = program.header
program.start()
words = (c_char_p * len(sys.argv))(*(word.encode() for word in sys.argv[2:]))
main = CFUNCTYPE(c_int, c_int, c_void_p)(program.exports["_main"])
system.macos_exit(main(len(sys.argv) - 2, words))
