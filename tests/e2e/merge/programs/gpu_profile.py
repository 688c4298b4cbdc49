"""Prints a raw version 11 profile of one kernel. Usage: gpu_profile.py COUNTS UNIFORM_COUNTS"""

import hashlib
import struct
import sys

counts, uniform = ([int(count) for count in word.split(",")] for word in sys.argv[1:])
size = len(counts)
names = b"\x06\x00kernel"
header = [0xFF6C70726F667281, 11 | 1 << 56, 0, 1, 0, size, 0, 0, 0, size, 0, 0, len(names)]
record = struct.pack("<6QI4HI", 7, 0, 0, 0, 0, 0, size, 0, 0, 0, 64, 0)
sys.stdout.buffer.write(
    struct.pack("<19Q", *header, 0, 0, 0, 0, 0, 2)
    + hashlib.md5(b"kernel").digest()[:8]
    + record
    + struct.pack(f"<{2 * size}Q", *counts, *uniform)
    + names
)
