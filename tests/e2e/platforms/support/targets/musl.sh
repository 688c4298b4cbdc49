# shellcheck shell=bash disable=SC2034
# Short: modules signal_guard
musl=/usr/lib/x86_64-linux-musl
[[ -e $musl/libc.a ]] || missing musl-dev
TARGET_OPTIONS=(--target=x86_64-linux-musl -nostdlibinc -isystem /usr/include/x86_64-linux-musl
  "-B$musl" "-L$musl" -static-libgcc)
PROGRAM_OPTIONS=(-idirafter /usr/include/x86_64-linux-gnu -idirafter /usr/include) # for linux/*.h
CXX_OPTIONS=(-nostdinc++ "@$CROSS/musl/c++.rsp" -nostdlib++ --unwindlib=none -fuse-ld=lld-22
  "-Wl,-L$CROSS/musl,-lc++,-lc++abi,-lunwind")
RUST_TARGET=x86_64-unknown-linux-musl FROM_CROSS="c++ rust"
RUSTC_OPTIONS=(-Clink-self-contained=no "-L$CROSS/musl" -Ctarget-feature=-crt-static)
SHARE=3
LACKS=(
  [glibc]="it tests what only glibc has"
  [recent-glibc]="it tests what only glibc has"
  [llvm-runtime]="LLVM's runtime for it is not packaged"
  [first-stack]="Rust does not know where it ends"
  [unloading]="musl unloads nothing"
  [sanitizers]="their runtimes for it are not packaged"
)
