# A build that instruments itself keeps its flags and its folder. The user's other settings hold too.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

package . demo '[workspace]'
put src/lib.rs '/// ```' '/// demo::one();' '/// ```' 'pub fn one() {}'
put src/main.rs 'fn main() {}'
put tests/one.rs '#[test] fn works() { demo::one() }'

for RUSTFLAGS in '-C instrument-coverage' "-Cinstrument-coverage $(proftally flags --rust)"; do
  export RUSTFLAGS
  assert_equal "$(covered -- cargo test)" 'src/lib.rs 4:2 src/main.rs 1:0' "$RUSTFLAGS"
  assert_status 0 cargo test --no-run
  assert_lacks stderr Compiling
done

# Without `run`, doctests link the runtime through flags of their own.
RUSTDOCFLAGS=$(proftally flags --rustdoc) assert_status 0 cargo test --doc
RUSTDOCFLAGS="-Cinstrument-coverage $(proftally flags --rustdoc)" LLVM_PROFILE_FILE=$PWD/doc/%m.profraw \
  assert_status 0 cargo test --doc
assert_equal "$(grep -l pttally doc/* | wc -l)" 1 "profiles from our runtime"
rm -r doc

assert_status 0 proftally run --binaries=target/debug -- cargo test --test one
assert_lacks stderr rlib
assert_equal "$(hits)" 'lib.rs 4:1 main.rs 1:0'

# What Cargo has built without us is used as it is.
rm -r target
assert_status 0 cargo test --no-run
assert_status 0 proftally run -- cargo test
assert_lacks stderr Compiling
assert_equal "$(hits)" 'lib.rs 4:2 main.rs 1:0'
unset RUSTFLAGS

put .cargo/config.toml "[target.'cfg(unix)']" 'rustflags = "-Cinstrument-coverage"'
assert_equal "$(covered -- cargo test --test one)" 'src/lib.rs 4:1 src/main.rs 1:0'

put .cargo/config.toml '[build]' "rustflags = ['-Cprofile-generate=$PWD/unused']"
assert_status 0 proftally run -- cargo run
assert_contains stdout -Cprofile-use=

rm -r .cargo
assert_fails 'wrote no profile' proftally run --cargo=never -- cargo run
test ! -e target/proftally

# A wrapper of the project's sees each compilation with our flags.
put tools/wrapper '#!/bin/sh' "echo \"\$*\" >>'$PWD/calls'" 'exec "$@"'
chmod +x tools/wrapper
put .cargo/config.toml '[build]' 'rustc-wrapper = "tools/wrapper"'
assert_equal "$(cd src && TOP=.. covered -- cargo run --target-dir ../other)" 'src/lib.rs 4:0 src/main.rs 1:1'
assert_equal "$(grep -c 'crate-name demo.*-Cinstrument-coverage' calls)" 2
test -x other/proftally/debug/demo

# A cache is passed over for the members, as it would not run their macros.
cp tools/wrapper tools/sccache && rm calls && touch src/main.rs
CARGO_CACHE_RUSTC_INFO=0 RUSTC_WRAPPER=$PWD/tools/sccache \
  assert_status 0 proftally run -- cargo run --target-dir other
assert_contains stderr 'Compiling demo'
assert_contains calls 'rustc -vV'
assert_lacks calls 'crate-name demo'

# A run within a run brings its choice of binaries and sources.
assert_equal "$(covered -- sh -c 'cd tests && proftally run -- cargo test --target-dir=../other')" \
  'src/lib.rs 4:2 src/main.rs 1:0'
