"""Raw profiles of made-up programs, for sizes that no packaged program reaches."""

from __future__ import annotations

import hashlib
import random
import struct
import zlib
from typing import Sequence

MAGIC = 0xFF6C70726F667281
RAW_VERSION = 10
RECORD_SIZE = 64
COUNTERS_PER_FUNCTION = 4
NAMES_PER_GROUP = 200


def uleb128(value: int) -> bytes:
    if value < 0x80:
        return bytes([value])
    return bytes([value & 0x7F | 0x80]) + uleb128(value >> 7)


def function_names(prefix: str, count: int) -> list[bytes]:
    return [f"_ZN7project{len(prefix)}{prefix}6method{n}Ev".encode() for n in range(count)]


def encode_names(names: Sequence[bytes]) -> bytes:
    groups = []
    for start in range(0, len(names), NAMES_PER_GROUP):
        text = b"\1".join(names[start:start + NAMES_PER_GROUP])
        packed = zlib.compress(text, 1)
        groups.append(uleb128(len(text)) + uleb128(len(packed)) + packed)
    return b"".join(groups)


def raw_profile(names: Sequence[bytes], seed: int) -> bytes:
    """One run in which a tenth of the functions ran. `seed` is also the build id."""
    generator = random.Random(seed)
    counters_size = 8 * COUNTERS_PER_FUNCTION
    records = b"".join(
        hashlib.md5(name).digest()[:8]
        + struct.pack("<Qq24xI12x", 24, n * (counters_size - RECORD_SIZE), COUNTERS_PER_FUNCTION)
        for n, name in enumerate(names)
    )
    counters = bytearray(counters_size * len(names))
    for n in generator.sample(range(len(names)), len(names) // 10):
        struct.pack_into("<2Q", counters, n * counters_size, generator.randrange(1, 9999), 1)

    build_id = struct.pack("<2Q", 8, seed)
    encoded = encode_names(names)
    header = struct.pack(
        "<16Q", MAGIC, RAW_VERSION, len(build_id), len(names), 0, len(counters) // 8,
        0, 0, 0, len(encoded), 0, 0, 0, 0, 0, 2,
    )
    return header + build_id + records + counters + encoded + bytes(-len(encoded) % 8)
