# `proftally run -- cargo test --target` from Linux for Windows, with wine as the runner.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/windows_runtime/lib.sh"
source "$SOURCES/rust.sh"
need cargo
use_cross_rust
enter_project 'runner = "wine"'
run_tests() { assert_status 0 proftally run --write=lcov:out.info "$@" -- cargo test --workspace --target="$TRIPLE"; }

# Without a C compiler rustc's runtime serves, which misses the tests that do not return.
printf '#!/bin/sh\nexit 1\n' >"$SCRATCH/tools/clang"
chmod +x "$SCRATCH/tools/clang"
run_tests
assert_contains out.info DA:8,2

# With one, what was built is out of date. The compiler is asked by `run`, and once each for rustc and rustdoc.
printf '#!/bin/sh\necho "$*" >>%q\nexec clang-22 "$@"\n' "$PWD/asked" >"$SCRATCH/tools/clang"
run_tests
assert_equal "$(lines)" "$ALL_LINES"
assert_equal "$(grep -c probe.c asked)" 3 probes

run_tests --per-test
assert_lacks stderr Compiling
assert_equal "$(lines)" "$ALL_LINES"
assert_equal "$(proftally tests signs.rs:10)" negative
