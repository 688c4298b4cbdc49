# shellcheck shell=bash
# Builds and runs programs with no libc on emulated boards: arm, riscv, powerpc and wasm.
SUPPORT=$HERE/support
EXAMPLE=$ROOT/examples/firmware
need ld.lld-22 wasm-ld-22 qemu-system-arm qemu-system-riscv32 qemu-ppc node
declare -a RUNTIME
eval "RUNTIME=($(proftally flags --freestanding))"

# use_board BOARD CLANG_VERSION [FLAG...]: compiles the board's code, and the runtime with FLAGs.
use_board() {
  BOARD=$1
  need "clang-$2"
  local target source=$SUPPORT/$1.c
  LINK=(ld.lld-22 --build-id=sha1)
  case $1 in
  arm) target=(--target=thumbv7m-none-eabi) source=$EXAMPLE/board.c LINK+=(-T "$EXAMPLE/board.ld") ;;
  riscv) target=(--target=riscv32-unknown-elf -mno-relax) LINK+=(-T "$SUPPORT/riscv.ld") ;;
  powerpc) target=(--target=powerpc-unknown-eabi) ;;
  wasm) target=(--target=wasm32) LINK=(wasm-ld-22) ;;
  esac
  CC=("clang-$2" "${target[@]}" -ffreestanding -ffunction-sections -fdata-sections -I"$EXAMPLE")
  "${CC[@]}" -Os -c "$source" -o board.o
  "${CC[@]}" "${@:3}" -c "${RUNTIME[@]}"
}

# build PROGRAM FLAG...: compiles support/PROGRAM.c and links it as ./firmware.
build() {
  "${CC[@]}" -Wall -Werror "${@:2}" "${RUNTIME[0]}" -c "$SUPPORT/$1.c" -o program.o
  "${LINK[@]}" --gc-sections board.o program.o proftally_firmware.o -o firmware
}

# Runs ./firmware, with its console in ./console.log.
boot() {
  local system=(-display none -no-reboot -serial file:console.log -kernel firmware)
  case $BOARD in
  arm) timeout 60 qemu-system-arm -M mps2-an385 "${system[@]}" ;;
  riscv) timeout 60 qemu-system-riscv32 -M virt -m 16M -bios none "${system[@]}" ;;
  powerpc) timeout 60 qemu-ppc firmware >console.log ;;
  wasm) timeout 60 node "$SUPPORT/wasm.mjs" firmware >console.log ;;
  esac
  assert_lacks console.log FAILED
  assert_contains console.log finished
}

# Turns the "raw:" lines of ./console.log into ./default.profraw.
extract_raw() {
  sed -n 's/^raw://p' console.log | tr -d '\r\n' | basenc --base16 -d >default.profraw
}

# values FUNCTION PROFILE: the function's values and their counts, sorted, on one line.
values() {
  proftally merge --text -o - "$2" |
    awk -v name="$1" '$0 == name { found = 1; next } !NF { found = 0 } found && /:[0-9]+$/' |
    sort | xargs
}
