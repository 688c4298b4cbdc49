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
done

# measure NAME CALL: what the runtime adds to the flash of a program that dumps with CALL.
measure() {
  echo "#include <proftally/firmware.h>
        int main(void) { return $2; }" >dump.c
  "${CC[@]}" -Os -fprofile-instr-generate "${RUNTIME[0]}" -c dump.c
  "${LINK[@]}" --gc-sections board.o dump.o proftally_firmware.o -o firmware -Map=map
  local bytes=0 size
  while read -r _ _ size _; do
    bytes=$((bytes + 16#$size))
  done < <(grep -E '(proftally_firmware.o|<internal>):\(\.(text|rodata)' map)
  echo "${CC[0]}, $1: $bytes bytes of code and constants"
  ((bytes > 500 && bytes < 2048)) || fail "$1 takes $bytes bytes"
  assert_equal "$(grep -cE '^ +[0-9a-f]{1,5} .* __llvm_prf_(data|names)$' map)" 2 "sections in flash"
}
use_board arm 22 -Os
measure streaming "proftally_write(0, 0)"
measure text "proftally_print(0, 0)"
measure buffer "__llvm_profile_write_buffer(0)"
use_board arm 14 -Os -DPROFTALLY_NO_REGISTRATION
measure streaming "proftally_write(0, 0)"
