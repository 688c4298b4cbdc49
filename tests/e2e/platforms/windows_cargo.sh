# `proftally run -- cargo test` with the Cargo and rustc of Windows, under wine.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/windows_runtime/lib.sh"
source "$HERE/support/stand_in.sh"
source "$SOURCES/rust.sh"
use_windows_rust
build_for --quick windows
exe() { wine "$CROSS/bin/proftally.exe" "$@"; }
export CARGO_HOME=$SCRATCH/cargo
# Cargo's settings are read, or this runner would be passed over.
enter_project "runner = ['cmd', '/c', 'noting.bat']"
printf '@echo ran>>runner.log\r\n@%%*\r\n' >noting.bat

# Without a C compiler rustc's runtime serves, which misses the tests that do not return.
assert_status 0 exe run --write=lcov:out.info -- cargo test --workspace
assert_contains out.info DA:8,2

need clang
add_bridges clang
assert_status 0 exe run --write=lcov:out.info -- cargo test --workspace
assert_equal "$(lines)" "$ALL_LINES"

rm runner.log
assert_status 0 exe run --per-test --write=lcov:out.info -- cargo.exe test --workspace --tests
assert_lacks stderr Compiling
assert_contains runner.log ran
assert_equal "$(exe tests '.\signs.rs:10')" negative
assert_equal "$(exe tests signs.rs:12)" positive
