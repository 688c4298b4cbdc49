# shellcheck shell=bash disable=SC2034
TARGET_OPTIONS=(--target=aarch64-linux-gnu)
EMULATOR=qemu-aarch64
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
LACKS=([private]="private counters need x86-64")
