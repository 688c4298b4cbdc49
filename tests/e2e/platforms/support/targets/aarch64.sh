# shellcheck shell=bash disable=SC2034
# Short: abnormal_exit
TARGET_OPTIONS=(--target=aarch64-linux-gnu)
EMULATOR=qemu-aarch64
PROGRAM_OPTIONS=(-DLACKS_BUSY_FORK -DLACKS_PROC)
# QEMU_LD_PREFIX would also change what the programs find at other paths.
libraries=/usr/aarch64-linux-gnu/lib
DYNAMIC_PROGRAM_OPTIONS=("-Wl,--dynamic-linker=$libraries/ld-linux-aarch64.so.1,--disable-new-dtags,-rpath=$libraries")
CLANG_22_OPTIONS=("-resource-dir=$CROSS/usr/lib/llvm-22/lib/clang/22")
RUST_TARGET=aarch64-unknown-linux-gnu FROM_CROSS="rust llvm-runtime"
SHARE=0
LACKS=(
  [private]="private counters need x86-64"
  [sanitizers]="qemu 7 gives them too small an address space"
  [busy-fork]="qemu 7 aborts if the child of a process with several threads starts one"
  [sigwait]="under qemu no wait gets a SIGBUS that is pending"
  [proc]="under qemu it shows the emulator's memory, and no start time"
  [libtool]="the test does not configure it for cross-building"
  [seccomp]="qemu refuses filters"
  [tracers]="they would see qemu's system calls"
)
