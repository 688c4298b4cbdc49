# Copies of one function are no instantiations: one that never ran is no miss.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"
need rustc

# functions REPORT: what its search knows of each, as "name,line,count" and then "ran,all".
functions() {
  sed -n 's/^\[\(".*[0-9"]\)\],$/\1/p' "$1/proftally-functions.js" | tr -d '"' | xargs
}

echo 'static inline int twice(int n) { return 2 * n; }' >twice.h
for name in a b main; do printf '#include "twice.h"\nint %s(void) { return twice(0); }\n' $name >$name.c; done
build p a.c b.c main.c
collect p.profraw ./p
proftally report p.profraw twice.h --format=html -o once
assert_equal "$(functions once)" twice,1,1
proftally report p.profraw twice.h --format=html -o each --show-instantiations
assert_equal "$(functions each)" twice,1,1,1,3

echo 'int a(void); __attribute__((constructor)) void early(void) { a(); }' >early.c
build p a.c b.c main.c early.c
collect both.profraw ./p
proftally report both.profraw twice.h --format=html -o both
assert_equal "$(functions both)" twice,1,2

cat >e.rs <<'RUST'
pub fn plain() {}
pub fn generic<T>(_: T) {}
#[test]
fn t() {
    plain();
    generic(1u8);
    if false == std::hint::black_box(true) { generic('c') }
}
RUST
mkdir bin
echo 'fn main() { if std::env::args().count() > 1 { e::plain() } }' >user.rs
rustc -Cinstrument-coverage --crate-type=lib e.rs
rustc -Cinstrument-coverage --edition=2021 --extern e=libe.rlib user.rs -o bin/user
rustc -Cinstrument-coverage --test -Cmetadata=test e.rs -o bin/test
collect raw/user.profraw bin/user
collect raw/test.profraw bin/test
proftally report raw --binaries=bin --format=html -o rust e.rs
assert_equal "$(functions rust)" "e::plain,1,1 e::generic::<u8>,2,1,1,2"
proftally report raw --binaries=bin --format=html -o rust e.rs --show-instantiations
assert_equal "$(functions rust)" "e::plain,1,1,1,2 e::generic::<u8>,2,1,1,3"
