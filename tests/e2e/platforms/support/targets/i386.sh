# shellcheck shell=bash disable=SC2034
# Short: mixed_compilers signal_guard
# Debian's link to the kernel's headers cannot be installed beside a cross compiler.
TARGET_OPTIONS=(-m32 -idirafter /usr/include/x86_64-linux-gnu)
RUST_TARGET=i686-unknown-linux-gnu FROM_CROSS=rust
SHARE=7
LACKS=(
  [private]="private counters need x86-64"
  [64-bit]="a file has profiles of one width, and a library needs -fPIC"
  [memory]="i386 has no MemorySanitizer"
  [thread]="i386 has no ThreadSanitizer"
)
