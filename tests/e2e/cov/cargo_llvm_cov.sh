# The real cargo-llvm-cov makes each of its reports with our tools.
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need cargo cargo-llvm-cov llvm-cov-22 llvm-profdata-22
mkdir src
printf '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n' >Cargo.toml
cat >src/lib.rs <<'CODE'
pub fn half(n: u32) -> Option<u32> {
    if n % 2 == 0 {
        Some(n / 2)
    } else {
        None
    }
}

#[test]
fn halves() {
    assert_eq!(half(4), Some(2));
}
CODE

ours() {
  LLVM_COV=$BUILD/libexec/proftally/llvm-cov LLVM_PROFDATA=$BUILD/libexec/proftally/llvm-profdata \
    cargo llvm-cov "$@"
}
theirs() { LLVM_COV=llvm-cov-22 LLVM_PROFDATA=llvm-profdata-22 cargo llvm-cov "$@"; }

ours --offline --lib >summary
grep -qE '^TOTAL .* 8 +1 +87.50%' summary || fail "wrong summary: $(cat summary)"
for format in --summary-only --text --lcov --json --cobertura --codecov; do
  ours report $format | sed 's/timestamp="[0-9]*"//' >actual
  theirs report $format | sed 's/timestamp="[0-9]*"//' >expected
  assert_same expected actual
done
LLVM_COV_FLAGS=--totals=llvm ours report >actual
theirs report >expected
assert_same expected actual
LLVM_COV_FLAGS=--totals=neither assert_fails "--totals takes" ours report
ours report --html --output-dir out
assert_contains out/html/index.html lib.rs
assert_contains "out/html/coverage$PWD/src/lib.rs.html" 'id="L5"'
