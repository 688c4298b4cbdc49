# The command's packages choose the sources. Procedural macros count alike in cold and warm builds.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

export TOP=$PWD
package . top '[lib]' 'doctest = false' '[dependencies]' 'app = { path = "crates/app" }' \
  '[workspace]' 'members = ["crates/*"]' 'exclude = ["foreign"]'
put src/lib.rs 'pub fn top() -> u8 { app::two() }'
put tests/top.rs '#[test] fn works() { top::top(); }'
package crates/app app '[lib]' 'doctest = false' '[dependencies]' 'derive = { path = "../derive" }' \
  'foreign = { path = "../../foreign" }' '[build-dependencies]' 'base = { path = "../base" }'
put crates/app/build.rs 'fn main() { base::for_builds() }'
put crates/app/src/lib.rs 'pub fn two() -> u8 { derive::same!(foreign::id(2)) }'
put crates/app/tests/app.rs '#[test] fn works() { app::two(); }'
package crates/derive derive '[lib]' 'proc-macro = true' 'doctest = false'
put crates/derive/src/lib.rs '#[proc_macro]' \
  'pub fn same(input: proc_macro::TokenStream) -> proc_macro::TokenStream { input }'
package crates/base base '[lib]' 'doctest = false'
put crates/base/src/lib.rs 'pub fn for_builds() {}'
package foreign foreign
put foreign/src/lib.rs 'pub fn id<T>(x: T) -> T { x }'

# The macro is expanded for app's library and for its test harness. What a build script runs is no test.
app='crates/app/src/lib.rs 1:'
all="${app}2 crates/base/src/lib.rs 1:0 crates/derive/src/lib.rs 2:2 src/lib.rs 1:1"
assert_equal "$(covered -- cargo test --workspace)" "$all" cold
assert_equal "$(covered -- cargo test --workspace)" "$all" warm
assert_warm
touch crates/app/src/lib.rs
assert_equal "$(covered -- cargo test --workspace)" "$all" 'partly warm'

assert_equal "$(covered -- cargo test)" 'src/lib.rs 1:1'
assert_status 0 proftally report --format=lcov --all-sources
assert_contains stdout crates/app/src/lib.rs
assert_equal "$(covered -- cargo test -qp app@0.1.0)" "${app}1"
assert_equal "$(covered -- cargo test --package='d*' -p app)" "${app}1 crates/derive/src/lib.rs 2:2"
assert_equal "$(covered -- cargo test --workspace --exclude top --exclude derive)" "${app}1 crates/base/src/lib.rs 1:0"
assert_equal "$(covered -- cargo test --manifest-path crates/app/Cargo.toml)" "${app}1"
assert_equal "$(cd crates/app && covered -- cargo test)" "${app}1"

# Runs that share a folder add up, and so do their packages.
for name in top app; do
  assert_status 0 proftally run --profile-dir=both -- cargo test -p $name
done
assert_equal "$(hits both)" 'lib.rs 1:2 lib.rs 1:1'
assert_lacks stderr stale

# Cargo cannot see our flags, but a package that becomes a member is still built again.
sed -i 's/^exclude = .*//' Cargo.toml
assert_equal "$(covered -- cargo test -p app -p foreign --tests)" "${app}1 foreign/src/lib.rs 1:1"

# These builds are no part of a C program's result in the same project.
build_sign
assert_status 0 proftally run -- ./sign
assert_equal "$(files)" sign.c
