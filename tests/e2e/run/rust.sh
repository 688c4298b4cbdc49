# A Rust program is reported without the standard library, under readable names.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need rustc
cat >main.rs <<'RUST'
thread_local!(static STEP: u32 = 1);
fn pick<T>(first: bool, a: T, b: T) -> T {
    if first {
        return a;
    }
    b
}
fn main() {
    pick(false, STEP.with(|step| *step), 2);
}
RUST
assert_status 0 proftally run -- sh -c 'rustc -Cinstrument-coverage main.rs && ./main'
assert_same stderr /dev/null
grep -Eq '^main.rs .* 4$' stdout
assert_lacks stdout rustc
assert_status 0 proftally report --format=html -o page.html
assert_contains page.html 'main::pick::&lt;u32&gt;'
