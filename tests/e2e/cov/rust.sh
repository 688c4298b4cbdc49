# A generic Rust function whose instantiations cover it between them is fully covered.
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need rustc llvm-cov-22
cat >p.rs <<'CODE'
fn describe<T>(items: &[T]) -> usize {
    if items.is_empty() {
        0
    } else {
        1
    }
}
fn main() {
    describe::<u16>(&[]);
    describe(&[1.5]);
}
CODE
rustc -Cinstrument-coverage p.rs
profile p
assert_equal "$(total lines p)" 9/9
assert_equal "$(total lines p --totals=llvm)" 8/9
regions=$(total regions p)
assert_equal "${regions%/*}" "${regions#*/}" "covered regions"
same_as_llvm export p
same_as_llvm show p -show-line-counts-or-regions
cov show p -demangle >listing
assert_contains listing "p::describe::<u16>"
