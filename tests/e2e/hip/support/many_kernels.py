"""Prints assembly for a code object whose kernel kN has counted N + 1. Usage: COUNT"""

import hashlib
import sys

count = int(sys.argv[1])


def variable(section, name, body):
    print(f'.section {section}, "aw"\n.globl {name}\n.protected {name}\n.type {name}, @object')
    print(f"{name}:\n{body}\n.size {name}, . - {name}")


for n in range(count):
    md5 = int.from_bytes(hashlib.md5(f"k{n}".encode()).digest()[:8], "little")
    record, counters, uniform = f"__profd_k{n}", f"__profc_k{n}", f"__llvm_prf_unifcnt_k{n}"
    variable("__llvm_prf_cnts", counters, f".quad {n + 1}")
    variable("__llvm_prf_ucnts", uniform, ".quad 0")
    variable(
        "__llvm_prf_data", record,
        f".quad {md5}, 1, {counters} - {record}, {uniform} - {record}, 0, 0, 0\n.long 1, 0, 0, 0",
    )

names = [f"k{n}" for n in range(count)]
joined = "\\001".join(names)
size = sum(map(len, names)) + count - 1
variable("__llvm_prf_names", "__llvm_prf_nm_unit", f'.uleb128 {size}, 0\n.ascii "{joined}"')
variable(".data", "kernel", ".quad 0")
variable(".data", "__proftally_gpu_default_version", ".quad 11")
bounds = [f"__{end}___llvm_prf_{name}" for name in ("names", "cnts", "data", "ucnts")
          for end in ("start", "stop")]
variable(".data", "__llvm_profile_sections_unit",
         f".quad {', '.join(bounds)}, __proftally_gpu_default_version")
