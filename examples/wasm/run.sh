#!/bin/bash
# Builds a WebAssembly module without libc, runs it in Node.js, and reports its coverage.
# Usage: [CC=clang-22] examples/wasm/run.sh [REPORT OPTIONS]   Leaves its files in ./wasm-out
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cc=("${CC:-clang}" --target=wasm32 -Os -ffreestanding)
declare -a runtime
eval "runtime=($(proftally flags --freestanding))"
mkdir -p wasm-out
cd wasm-out

"${cc[@]}" -fprofile-instr-generate -fcoverage-mapping -c "$here/primes.c" "${runtime[@]}"
# The coverage map of clang 16 and older would be collected as garbage.
"${cc[@]}" -nostdlib -Wl,--no-entry,--no-gc-sections primes.o proftally_firmware.o -o primes.wasm

node "$here/run.mjs"
proftally report primes.profraw --source-root="$here" "$@"
