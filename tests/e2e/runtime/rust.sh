# Stable rustc uses the runtime in place of its own, across crates.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with rust
use_rust
cat >helper.rs <<'S'
#[no_mangle]
#[inline(never)]
pub fn tick() { std::hint::black_box(0); }
S
cat >main.rs <<'S'
fn main() {
    let call: fn() = std::hint::black_box(helper::tick);
    std::thread::spawn(move || (0..5).for_each(|_| call())).join().unwrap();
    std::process::abort();
}
S
ulimit -c 0
for instrument in -Cinstrument-coverage -Cprofile-generate; do
  rustc --edition=2021 $instrument "${RUST_FLAGS[@]}" --crate-type=rlib helper.rs
  rustc --edition=2021 $instrument "${RUST_FLAGS[@]}" --extern helper=libhelper.rlib main.rs
  assert_status 134 env LLVM_PROFILE_FILE=p.profraw ./main 2>/dev/null
  assert_lacks stderr proftally
  assert_calls tick 5 p.profraw
done
assert_value tick:5

# A program that starts no thread switches to private counters as it allocates.
cat >lasts.rs <<'S'
fn main() { for size in 0..3_000_000 { std::hint::black_box(vec![1u8; size % 9]); } }
S
rustc -Cinstrument-coverage "${RUST_FLAGS[@]}" lasts.rs
assert_mode "counters are private" ./lasts
