# Rust's tests and the failing side of its assertions are no misses.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need rustc
start_checkout
mkdir -p src/checks
cat >src/lib.rs <<'RUST'
pub fn sign(a: i32) -> i32 {
    debug_assert!(
        a < 20,
        "too large: {}",
        a + 1
    );
    if a > 0 {
        println!("positive");
    }
    match a {
        1 => 1,
        2 => 2,
        _ => unreachable!("not {}", a),
    }
}
#[cfg(test)]
mod checks;
#[test]
fn is_one() {
    if sign(1) != 1 {
        panic!();
    }
}
RUST
echo 'mod inner; pub fn idle() {}' >src/checks/mod.rs
echo 'pub fn idle() {}' >src/checks/inner.rs
rustc -Awarnings --test -Cinstrument-coverage src/lib.rs -o tests
assert_status 0 proftally run -- ./tests
assert_equal "$(misses)" 'lib.rs 12'
assert_equal "$(misses --include-assertions)" 'lib.rs 5 12 13'
assert_equal "$(misses --include-tests)" 'inner.rs 1 mod.rs 1 lib.rs 12 21'
assert_lacks <(hits --exclude-macro='println!') ' 8:'
