# A project's own marks of unreachable places, and functions that provably ran in the compiler, are
# no misses. Whatever may not have run stays one.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang-13 clang++-22 rustc python3

cat >marks.h <<'C'
#include <assert.h>
#include <stdlib.h>
#define NEVER() assert(0)
#define NOT_HERE(why) do { \
    assert(!why); \
    __builtin_unreachable(); \
  } while (0)
#define IMPOSSIBLE NOT_HERE("impossible")
#define DIE() do { exit(1); assert(0); } while (0)
#define ALONE switch (0) \
  case 0: default:
#ifdef STRICT
#define FAIL() assert(0)
#else
#define FAIL() return 1
#endif
C
cat >marks.c <<'C'
#include "marks.h"
int main(int n, char **v) {
  if (n == 2)
    NEVER();
  switch (n) {
  case 1:
    break;
  default:
    IMPOSSIBLE;
  }
#ifdef HANDLES_ERRORS
  if (n == 3)
    DIE();
  if (n == 4)
    FAIL();
#endif
  ALONE n++;
  return 0;
}
C
for compiler in clang-13 clang-22; do
  $compiler "${COVERAGE[@]}" marks.c -o app
  assert_status 0 proftally run --fail-under-{lines,regions,branches}=100 -- ./app
done
assert_status 2 proftally report --fail-under-lines=100 --include-assertions
build app -DHANDLES_ERRORS marks.c
assert_status 0 proftally run -- ./app
assert_equal "$(misses --include=marks.c)" 'marks.c 13 15'

cat >sizes.cpp <<'CPP'
constexpr int kilo(int n) { return n * 1024; }
constexpr int twice(int n)
{ return 2 * n; }
constexpr int sign(int n) { return n < 0 ? -1 : 1; }
constexpr int idle(int n) { return n; }
constexpr int skipped(int n) { return n; }
constexpr int other(int n) { return n; }
constexpr int both(int n) { return n; }
constexpr int both(long n) { return n; }
constexpr int LIMIT = kilo(4) + sign(1) + both(1);
static_assert(twice(2) == 4, "");
static_assert(LIMIT || skipped(1), "");
static_assert(sizeof(idle(1)), "");
#ifdef OTHER
static_assert(other(1), "");
#endif
/*
static_assert(other(1), "");
*/
int main() { return 0; }
CPP
clang++-22 -w "${COVERAGE[@]}" sizes.cpp -o app
assert_status 0 proftally run -- ./app
assert_equal "$(misses)" 'sizes.cpp 4 5 6 7 8 9'

cat >sizes.rs <<'RUST'
pub const MASK: u8 = mask(3);
const fn mask(n: u8) -> u8 { 1 << n }
struct Size(u8);
impl Size {
    pub const fn new(n: u8) -> Size { Size(n) }
}
const fn sign(n: i8) -> i8 { if n < 0 { -1 } else { 1 } }
const fn other() -> u8 { 1 }
static ONE: Size = Size::new(sign(1) as u8);
#[cfg(windows)]
const OTHER: u8 = other();
macro_rules! never { () => { unreachable!() }; ($why:expr) => {{ ::std::unreachable!($why) }}; }
macro_rules! die { () => { unreachable!() }; ($code:expr) => { std::process::exit($code) }; }
fn main() {
    match std::env::args().count() {
        1 => (),
        2 => die!(1),
        _ => never!("arguments"),
    }
}
RUST
rustc -Awarnings -Cinstrument-coverage sizes.rs -o app
assert_status 0 proftally run -- ./app
assert_equal "$(misses)" 'sizes.rs 7 8 17'
