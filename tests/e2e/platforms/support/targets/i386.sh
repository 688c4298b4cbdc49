# shellcheck shell=bash disable=SC2034
# Short: mixed_compilers signal_guard
# Debian's link to the kernel's headers cannot be installed beside a cross compiler.
TARGET_OPTIONS=(-m32 -idirafter /usr/include/x86_64-linux-gnu)
LACKS=(
  [private]="private counters need x86-64"
  [64-bit]="a file has profiles of one width, and a library needs -fPIC"
  [rust]="no standard library for it is packaged"
  [sanitizers]="i386 has neither MemorySanitizer nor ThreadSanitizer"
)
