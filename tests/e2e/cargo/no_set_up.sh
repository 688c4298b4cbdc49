# With no variable set, a Cargo build is instrumented under the project's own flags, and only the product counts.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

mkdir 'a [b] é%p' && cd 'a [b] é%p' || exit
package . demo '[features]' 'more = []' '[workspace]' '[[bin]]' 'name = "my-tool"' 'path = "src/tool.rs"' \
  'test = false' '[[test]]' 'name = "elsewhere"' 'path = "checks/one/main.rs"'
# lld cannot write to a path with a percent sign.
put .cargo/config.toml '[build]' 'rustflags = ["--cfg", "wide", "-Clink-arg=-fuse-ld=bfd"]'
put build.rs <<'END'
fn main() {
    println!("cargo::rustc-check-cfg=cfg(wide)");
    println!("cargo::rerun-if-changed=build.rs");
    let path = format!("{}/made.rs", std::env::var("OUT_DIR").unwrap());
    std::fs::write(path, "pub fn made() -> u8 { 1 }").unwrap();
}
END
put src/lib.rs <<'END'
#[cfg(all(wide, coverage))]
pub fn width() -> u8 { 64 }
#[cfg(feature = "more")]
pub fn more() -> u8 { 1 }
include!(concat!(env!("OUT_DIR"), "/made.rs"));
#[cfg(test)]
mod inside;
END
put src/inside.rs '#[test] fn nothing() {}'
put src/main.rs 'fn main() { println!("{:?}", std::env::args().skip(1).collect::<Vec<_>>()) }'
put src/tool.rs 'fn main() { demo::width(); }'
put tests/outside.rs '#[test] fn wide() { assert_eq!(demo::width() + demo::made(), 65) }'
put checks/one/main.rs 'mod helper;' '#[test] fn other() { helper::help() }'
put checks/one/helper.rs 'pub fn help() { demo::width(); }'
put examples/show.rs 'fn main() { demo::width(); }'

# Neither program runs, and one has no test harness either.
all='src/lib.rs 2:2 src/main.rs 1:0 src/tool.rs 1:0'
assert_equal "$(covered -- cargo test)" "$all"
test ! -e target/debug
assert_equal "$(files --include-tests)" 'helper.rs main.rs inside.rs lib.rs main.rs tool.rs outside.rs'
nm target/proftally/debug/my-tool >symbols
assert_contains symbols pt_runtime

# The binaries of other features stay in the target folder, and never count.
assert_equal "$(covered -- cargo test --features more --test outside)" 'src/lib.rs 2:1 4:0 src/main.rs 1:0 src/tool.rs 1:0'
assert_equal "$(covered -- cargo test)" "$all"
assert_warm

assert_equal "$(covered -- cargo run --bin my-tool)" 'src/lib.rs 2:1 src/tool.rs 1:1'
assert_status 0 proftally run -- cargo run --bin demo first -p 80 --target-dir x
assert_contains stdout '["first", "-p", "80", "--target-dir", "x"]'

need cargo-nextest
assert_equal "$(covered -- cargo nextest run)" "$all"

# A script needs to be told apart.
assert_equal "$(covered --cargo=always -- sh -c 'cargo test --test outside && cargo run --bin my-tool')" \
  'src/lib.rs 2:2 src/main.rs 1:0 src/tool.rs 1:1'

put tests/outside.rs '#[test] fn fails() { assert_eq!(demo::width(), 0) }'
assert_status 101 proftally run --format=lcov -- cargo test --test outside
assert_contains stdout DA:2,1
put src/lib.rs 'not Rust'
assert_status 101 proftally run -- cargo test
cd .. || exit
assert_status 101 proftally run -- cargo test
assert_equal "$(grep -c 'could not find .Cargo.toml' stderr)" 1
assert_fails 'needs a workspace' proftally run --cargo=always -- true

# A crate without tests is not covered, which is no error.
package untested untested '[workspace]'
put untested/src/lib.rs 'pub fn idle() {}'
assert_equal "$(cd untested && covered -- cargo test)" 'src/lib.rs 1:0'
