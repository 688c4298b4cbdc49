# Rust's MSVC target, under wine: the counts of threads are exact, however the program ends.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"
source "$SOURCES/rust.sh"
use_cross_rust

eval "flags=($(proftally flags --rust --target="$TRIPLE" --cc="${COMPILERS[msvc]}"))"
# shellcheck disable=SC2154 # set by eval
rustc --target="$TRIPLE" "${RUST_LINK_FLAGS[@]}" -Cinstrument-coverage "${flags[@]}" "$SOURCES/program.rs"
run 0 pool/%m.profraw program.exe
run 5 pool/%m.profraw program.exe exit
LLVM_PROFILE_FILE=pool/%m.profraw wine program.exe abort 2>aborted && fail "it did not abort"
assert_calls tick 600000 pool/*
proftally report pool --binaries=program.exe -o report.info >table
assert_contains report.info DA:4,600000
