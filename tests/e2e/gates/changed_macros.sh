# A changed macro is judged by its uses, and a changed use of a macro by the functions it defines.
# shellcheck disable=SC2016 # $a is a command of sed
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need rustc python3
start_checkout
cat >macros.h <<'C'
#define HOT(x) ((x) + 1)
#define COLD(x) ((x) + 2)
#define INNER(x) ((x) + 3)
#define OUTER(x) (2 * INNER(x))
#define ARGUMENT(x) ((x) + 4)
#define TESTED(x) ((x) + 5)
#define VERSION 6
#define GETTER(name) int get_##name(int x) { \
    return x ? 7 : 0; }
#ifdef _WIN32
#define NAP(x) Sleep(x * 8)
#else
#define NAP(x) (void)(x)
#endif
#define REQUIRE(x) \
  if (!(x)) \
    return 9
C
cat >lib.c <<'C'
#include "macros.h"
int hot(int x) { NAP(x); REQUIRE(x < 1); return HOT(x); }
int cold(int x) { return COLD(x); }
int nested(int x) { return OUTER(x); }
int argument(int x) { return HOT(ARGUMENT(x)); }
GETTER(size_max)
C
cat >test.c <<'C'
#include "macros.h"
int hot(int), get_size_max(int), get_size(int) __attribute__((weak));
int main(int n, char **v) { return !TESTED(hot(0) + get_size_max(0) + (n > 1 ? get_size(0) : 0)); }
C
printf '%s\n' test said stdout stderr '*.tally' '*.info' >.gitignore
commit base .

# change FILE SED-SCRIPT STATUS LINES [ARGUMENT...]: the gate's status, and the lines that it counts.
change() {
  git checkout -q .
  sed -i "$2" "$1"
  rebuild
  assert_status "$3" proftally run --since=main --exclude=test.c --fail-under-lines=100 -- ./test "${@:5}"
  cat stdout stderr >said
  assert_equal "$(hits --since=main --exclude=test.c)" "$4" "lines after $2"
}
rebuild() { build test lib.c test.c; }

change macros.h 's/+ 2/+ 20/' 2 'lib.c 3:0'
change macros.h 's/+ 1/+ 10/' 2 'lib.c 2:1 5:0'
change macros.h 's/+ 3/+ 30/' 2 'lib.c 4:0'
change macros.h 's/+ 4/+ 40/' 2 'lib.c 5:0'
change macros.h 's/(void)(x)/(void)(x + 1)/' 0 'lib.c 2:1'
change macros.h 's/+ 5/+ 50/' 0 'macros.h 6:1'
change macros.h 's/return 9/return 90/' 2 'lib.c 2:1 macros.h 17:0'
change macros.h 's|+ 2)|+ 2) /* why */|' 0 ''
change macros.h 's|^#ifdef _WIN32|&\n#define FALLS (void(0))\n#define LIKELY(x) (!!(x))|' 0 ''
change macros.h '1i #define AT_LEAST(a) (__GNUC__ >= (a))\n#if AT_LEAST(1)\n#endif' 0 ''
change macros.h 's/6$/60/' 0 ''
assert_contains said 'No changed line is code'
change macros.h 's/\* 8/* 80/' 2 ''
assert_contains said 'macros.h: not built: no code that was built uses 1 changed macro, at line 11'
change macros.h '1i #define IDLE(x) call(x)' 2 ''
assert_contains said 'Not built  macros.h:1'
change macros.h '1i #define IDLE(x) call(x) // LCOV_EXCL_LINE' 0 ''
change macros.h '1i #define ALIGNED(n) __attribute__((aligned(n)))' 0 ''

# The older function of the macro has run, and its name holds that of the new one.
change lib.c '$a GETTER(size)' 2 'macros.h 8:0 9:0'
assert_equal "$(figure functions.count --since=main)" 1
proftally report --write=snapshot:whole.tally --write=lcov:whole.info >stdout
assert_equal "$(hits --since=main whole.tally)" 'macros.h 8:0 9:0'
assert_status 2 proftally report --since=main --fail-under-lines=1 whole.info
change lib.c '$a GETTER(size)' 0 'macros.h 8:1 9:1' call
assert_status 2 proftally report --since=main --fail-under-branches=100
change lib.c '$a GETTER(size) GETTER(idle)' 2 'macros.h 8:0 9:0' call
change lib.c '$a #ifdef _WIN32\nGETTER(handle)\n#endif' 2 ''
assert_contains said 'no binary has the functions of 1 changed macro use, at line 8'

# A header that only wraps a macro is in no mapping, nor is a list that a source includes.
git checkout -q .
mkdir -p include/lib
echo '#define PROPERTY(name) GETTER(name)' >include/lib/property.h
echo 'PROPERTY(width)' >properties.def
printf '#include <lib/property.h>\n#include "properties.def"\n' >>lib.c
commit wrappers .
rebuild() { build test -Iinclude lib.c test.c; }
change lib.c '$a PROPERTY(height)' 2 'macros.h 8:0 9:0'
assert_contains stdout 'FNDA:0,get_height'
assert_lacks stdout get_width
change properties.def '$a GETTER(depth)' 2 'macros.h 8:0 9:0'
change properties.def '$a PROPERTY(depth)' 2 'macros.h 8:0 9:0'

git checkout -q .
cat >test.rs <<'RUST'
macro_rules! inner { ($x:expr) => { $x + 1 } }
macro_rules! outer { ($x:expr) => { inner!($x) * 2 } }
macro_rules! getter { ($name:ident) => { fn $name() -> u8 { 3 } } }
macro_rules! list {
    () => { 0 };
    (@sum $($x:expr),*) => { 4 $(+ $x)* };
    ($x:expr; $n:expr) => { 5 * $x * $n };
    ($($x:expr),+ $(,)?) => { list!(@sum $($x),*) };
}
fn sum() -> u8 { list![1, u8::min(1, 2),] }
fn product() -> u8 { list![1; 2] }
getter!(first);
fn cold(x: u8) -> u8 { outer!(x) }
fn main() { first(); sum(); }
RUST
commit rust test.rs
rebuild() { rustc -Awarnings -Cinstrument-coverage test.rs; }
change test.rs 's/+ 1/+ 10/' 2 'test.rs 13:0'
change test.rs 's/{ 4/{ 40/' 0 'test.rs 10:1'
change test.rs 's/{ 5/{ 50/' 2 'test.rs 11:0'
change test.rs 's/{ 0/{ 1/' 2 ''
assert_contains said 'Not built  test.rs:5'
change test.rs '$a getter!(second);' 2 'test.rs 3:0'
