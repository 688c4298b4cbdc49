# shellcheck shell=bash disable=SC2034
# Short: abnormal_exit
# shellcheck source=tests/e2e/platforms/support/targets/aarch64.sh
source "$(dirname "${BASH_SOURCE[0]}")/aarch64.sh"
export QEMU_PAGESIZE=65536
SHARE=2
LACKS+=([first-stack]="with large pages under qemu, Rust does not know where it ends")
# The loader allocates from the rest of its last page, which qemu then refuses in system calls. A
# setting that it must copy takes it past that.
QEMU_SET_ENV=GLIBC_TUNABLES=$(printf '%066000d' 0)
export QEMU_SET_ENV
# It refuses the part of a library's last page that lies past the end of the file too.
printf '.section padding,""\n.zero 65536\n.section .note.GNU-stack,""\n' |
  clang-22 "${TARGET_OPTIONS[@]}" -c -x assembler - -o "$SCRATCH/padding.o"
PROGRAM_OPTIONS+=("-Wl,$SCRATCH/padding.o")
