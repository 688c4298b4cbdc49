# Rust's MSVC target, under wine: the counts of threads are exact, however the program ends.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"
need rustc
target=x86_64-pc-windows-msvc
sysroot=$TOOLCHAINS/rust-std-windows-$(rustc --version | cut -d' ' -f2)
[[ -d $sysroot/lib/rustlib/$target ]] || missing "Rust's standard library for Windows"
make_sdk

eval "flags=($(proftally flags --rust --target=$target --cc="${COMPILERS[msvc]}"))"
# shellcheck disable=SC2154 # set by eval
rustc --target=$target --sysroot="$sysroot" -Clinker=lld-link -Clink-arg="$LIB/PROGRAM.obj" \
  -Cinstrument-coverage "${flags[@]}" "$SOURCES/program.rs"
run 0 pool/%m.profraw program.exe
run 5 pool/%m.profraw program.exe exit
LLVM_PROFILE_FILE=pool/%m.profraw wine program.exe abort 2>aborted && fail "it did not abort"
assert_calls tick 600000 pool/*
proftally report pool --binaries=program.exe -o report.info >table
assert_contains report.info DA:4,600000
