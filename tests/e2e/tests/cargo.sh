# cargo test and nextest need no set-up for --per-test.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
source "$TESTS/e2e/cargo/support/common.sh"
need cargo-nextest

package . demo '[workspace]'
put src/lib.rs <<'RUST'
const STEP: i32 = 2;
/// ```
/// demo::sign(11);
/// ```
pub fn sign(n: i32) -> i32 {
    if n < 0 {
        return -1;
    }
    if n > 10 {
        return STEP;
    }
    1
}
#[cfg(test)]
mod tests {
    #[test]
    fn negative() { assert_eq!(std::thread::spawn(|| super::sign(-1)).join().unwrap(), -1) }
    #[test]
    fn small() { assert_eq!(super::sign(1), 1) }
}
RUST
put tests/outer.rs '#[test] fn large() { assert_eq!(demo::sign(11), 2) }'
start_checkout
printf '%s\n' target stdout stderr Cargo.lock >.gitignore
commit first .

assert_status 0 proftally run --per-test -- cargo test
assert_equal "$(tests src/lib.rs:7)" tests::negative
assert_equal "$(tests src/lib.rs:10)" "(doctests) large"
assert_equal "$(tests --function=demo::sign)" "(doctests) large tests::negative tests::small"
assert_status 0 proftally run --per-test -- cargo test --lib small -- --test-threads 1
assert_equal "$(grep -c '\.\.\. ok' stdout)" 1
sed -i '7s/-1/-2/' src/lib.rs
assert_equal "$(tests --since=HEAD)" "(doctests) large tests::negative tests::small"
git checkout -q src
sed -i '17s/-1) }/-2) }/' src/lib.rs
assert_equal "$(tests --since=HEAD)" tests::negative
assert_status 101 proftally run --since=HEAD --affected -- cargo test --tests
assert_equal "$(grep '^test tests' stdout | sort -u)" "test tests::negative ... FAILED"
git checkout -q src

rm -r .proftally
assert_status 0 proftally run --per-test -- cargo nextest run
assert_equal "$(tests src/lib.rs:9)" "large tests::small"
assert_status 0 proftally run --since=HEAD --affected -- cargo nextest run
assert_contains stderr "0 tests run"
sed -i '19s/1) }/0 + 1) }/' src/lib.rs
export CARGO_TARGET_DIR=target/plain
proftally tests --since=HEAD --format=nextest | xargs cargo nextest run 2>stderr
assert_contains stderr "1 test run"
proftally tests --since=HEAD --format=cargo | xargs cargo test --tests -- >stdout 2>stderr
assert_equal "$(grep '\.\.\. ok' stdout)" "test tests::small ... ok"
unset CARGO_TARGET_DIR
assert_status 0 proftally run --since=HEAD --affected -- cargo nextest run
assert_contains stderr "1 test run"
sed -i '1s/2/3/' src/lib.rs
assert_equal "$(tests --since=HEAD)" "large tests::negative tests::small"
