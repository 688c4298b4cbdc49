# Each function that a macro defines counts alone, but a template's instantiations stay together.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang++-22 rustc python3

# ratio KIND ARGUMENT...: "COVERED/COUNT".
ratio() {
  echo "$(figure "$1.covered" "${@:2}")/$(figure "$1.count" "${@:2}")"
}

cat >getter.h <<'C'
#define GETTER(name, value) int name(int x) { return value; }
static GETTER(shared, x)
C
cat >main.c <<'C'
#include "getter.h"
GETTER(called, x)
GETTER(never_called, x * 2 + 1)
int main(void) { return called(0) + shared(0); }
C
echo '#include "getter.h"' >other.c
build app main.c other.c
collect c.profraw ./app
assert_equal "$(ratio functions c.profraw)" 3/4
assert_equal "$(ratio regions c.profraw)" 3/4
assert_equal "$(ratio functions c.profraw --totals=llvm)" 2/2
assert_status 2 proftally report c.profraw --fail-under-functions=100 --write=snapshot:c.tally
assert_contains stdout '3 of 4'
assert_status 0 proftally report c.profraw --format=lcov
assert_contains stdout 'FNDA:0,never_called'
rm app ./*.[ch]
assert_equal "$(ratio functions c.tally)" 3/4
cp c.tally again.tally
assert_equal "$(ratio regions c.tally again.tally)" 3/4

cat >box.cpp <<'CPP'
#define BOX(Name) \
  template <class T> struct Name { \
    Name(T) {} \
    operator T() { return [](T t) { return t; }(T()); } \
    template <class U> bool operator<(U) { return true; } \
  };
#define OVERLOAD(T) int size(T) { return sizeof(T); }
BOX(Used)
BOX(Unused)
OVERLOAD(char)
OVERLOAD(long)
int main(int n, char **) {
  if (n > 1)
    return Used<long>(1) + 1L + (Used<char>(1) < 1.0) + Unused<int>(1) + size(1L);
  return Used<int>(1) + (Used<int>(1) < 1) - size('a');
}
CPP
clang++-22 -w "${COVERAGE[@]}" box.cpp -o box
collect box.profraw ./box
assert_equal "$(ratio functions box.profraw)" 6/10
rm box

cat >sizes.rs <<'RUST'
trait Size { fn size(&self) -> usize; }
macro_rules! size { ($t:ty) => { impl Size for $t { fn size(&self) -> usize { 1 } } } }
macro_rules! generic { ($name:ident) => { fn $name<T>(_: T) -> usize { 2 } } }
size!(u8);
size!(u16);
generic!(used);
generic!(unused);
fn main() {
    if 1u8.size() + used(1) > std::env::args().count() + 5 {
        println!("{}", 1u16.size() + used(1.0) + unused(1));
    }
}
RUST
rustc -Cinstrument-coverage sizes.rs
collect sizes.profraw ./sizes
assert_equal "$(ratio functions sizes.profraw)" 3/5
