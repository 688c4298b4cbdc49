#!/bin/bash
# Builds Cortex-M3 firmware, runs it in QEMU, and reports coverage from its console log.
# Usage: [CC=clang-22] examples/firmware/run.sh [REPORT OPTIONS]   Leaves its files in ./firmware-out
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cc=("${CC:-clang}" --target=thumbv7m-none-eabi -Os -ffreestanding -ffunction-sections -fdata-sections)
declare -a runtime
eval "runtime=($(proftally flags --freestanding))"
mkdir -p firmware-out
cd firmware-out

# The start-up code runs before the counters are cleared, so it is not instrumented.
"${cc[@]}" -c "$here/board.c"
"${cc[@]}" -fprofile-instr-generate -fcoverage-mapping -c "$here/thermostat.c" "${runtime[@]}"
"${cc[@]}" -nostdlib -fuse-ld=lld -Wl,--gc-sections,--build-id=sha1 -T "$here/board.ld" \
  board.o thermostat.o proftally_firmware.o -o thermostat.elf

qemu-system-arm -M mps2-an385 -display none -no-reboot -serial file:console.log -kernel thermostat.elf
proftally report console.log --source-root="$here" "$@"
