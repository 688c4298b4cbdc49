# shellcheck shell=bash disable=SC2034
# Short: modules signal_guard
musl=/usr/lib/x86_64-linux-musl
[[ -e $musl/libc.a ]] || missing musl-dev
TARGET_OPTIONS=(--target=x86_64-linux-musl -nostdlibinc -isystem /usr/include/x86_64-linux-musl
  "-B$musl" "-L$musl" -static-libgcc)
PROGRAM_OPTIONS=(-idirafter /usr/include/x86_64-linux-gnu -idirafter /usr/include) # for linux/*.h
LACKS=(
  [glibc]="it tests what only glibc has"
  [recent-glibc]="it tests what only glibc has"
  [llvm-runtime]="LLVM's runtime for it is not packaged"
  [unloading]="musl unloads nothing"
  [c++]="no C++ library for it is packaged"
  [rust]="no standard library for it is packaged"
  [sanitizers]="their runtimes for it are not packaged"
)
