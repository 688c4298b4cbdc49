# shellcheck shell=bash disable=SC2034
TARGET_OPTIONS=(--target=aarch64-linux-gnu)
EMULATOR=qemu-aarch64
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
LACKS=(
  [private]="private counters need x86-64"
  [rust]="no standard library for it is packaged"
  [sanitizers]="their runtimes for it are not installed"
  [llvm-runtime]="LLVM's runtime for it is not installed"
  [seccomp]="qemu refuses filters"
  [tracers]="they would see qemu's system calls"
)
