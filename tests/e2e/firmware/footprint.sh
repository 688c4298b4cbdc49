#!/bin/bash
# The runtime needs no library, is never instrumented itself, and is small on Cortex-M3.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/firmware/support/boards.sh
source "$HERE/support/boards.sh"
need llvm-nm-22 llvm-readelf-22 clang-14 clang-22

for version in 14 22; do
  for target in "thumbv6m-none-eabi -O0" "riscv32-unknown-elf -O0" "thumbv6m-none-eabi -O2"; do
    # shellcheck disable=SC2086
    "clang-$version" --target=$target -ffreestanding -fprofile-instr-generate -fcoverage-mapping \
      -c "${RUNTIME[@]}"
    assert_equal "$(llvm-nm-22 -u proftally_firmware.o | grep -v ' w ')" "" "needs on $target"
    llvm-readelf-22 -SW proftally_firmware.o >sections
    assert_lacks sections __llvm_prf_cnts
    assert_lacks sections __llvm_covfun
  done

  # With bounds, registration is dead weight; only compilers before 18 would link it.
  use_board arm "$version" -Os -DPROFTALLY_NO_REGISTRATION
  "${CC[@]}" -Os -fprofile-instr-generate "${RUNTIME[0]}" -c "$EXAMPLE/thermostat.c"
  "${LINK[@]}" --gc-sections board.o thermostat.o proftally_firmware.o -o firmware -Map=map
  bytes=0
  while read -r _ _ size _; do
    bytes=$((bytes + 16#$size))
  done < <(grep -E 'proftally_firmware.o:\(\.(text|rodata)' map)
  echo "clang $version: $bytes bytes of code and constants"
  ((bytes > 500 && bytes < 2048)) || fail "dumping takes $bytes bytes"
  assert_equal "$(grep -cE '^ +[0-9a-f]{1,5} .* __llvm_prf_(data|names)$' map)" 2 "sections in flash"
done
