# The objects of an LTO build are LLVM bitcode. They give the same mapping as ordinary ones, so
# those that no test links count as uncovered.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang-13 clang-19 clang-23 ld.lld-22 rustc

cat >shapes.cpp <<'CPP'
#define TWICE(x) ((x) + (x))
struct Shape { virtual int area() { return 0; } };
template <class T> T larger(T a, T b) { return a > b && b ? a : TWICE(b); }
inline int unused() { return 1; }
int all(Shape *shape) { return larger(1, 2) + larger(1L, 2L) + shape->area(); }
Shape one;
CPP
: >empty.proftext
proftally merge empty.proftext -o empty.profdata 2>stderr

# same_mapping COMPILER LTO-FLAGS FLAG...
same_mapping() {
  local kind
  for kind in -fno-lto "$2"; do
    # shellcheck disable=SC2086
    "$1" "${COVERAGE[@]}" $kind "${@:3}" -c shapes.cpp
    touch empty.profdata
    proftally cov export shapes.o -instr-profile empty.profdata >"${kind%%[= ]*}.json"
  done
  [[ $(head -c 2 shapes.o) == BC || $* == *apple* ]] || fail "$* gave no bitcode"
  assert_contains ./-flto.json _Z6unusedv
  assert_same ./-fno-lto.json ./-flto.json
}
same_mapping clang-13 -flto
same_mapping clang-19 -flto=thin -O2 -g -fcoverage-mcdc
same_mapping clang-23 -flto=thin -O2
same_mapping clang-22 '-flto=thin -fwhole-program-vtables' # two modules
same_mapping clang-22 -flto --target=arm64-apple-macos
same_mapping clang-22 -flto --target=x86_64-pc-windows-gnu
same_mapping clang-22 -flto --target=powerpc-linux-gnu
rm shapes.*

for name in linked member loose; do printf 'int %s(int x) {\n  return x;\n}\n' $name >$name.c; done
echo 'int linked(int); int main(void) { return linked(0); }' >test.c
clang-22 "${COVERAGE[@]}" -flto=thin -c linked.c member.c loose.c
ar rcS lib.a linked.o member.o
build test -flto=thin -fuse-ld=lld-22 test.c lib.a
rm linked.o member.o
assert_status 2 proftally run --fail-under-lines=50 -- ./test
assert_equal "$(misses)" 'linked.c loose.c 1 2 3 member.c 1 2 3 test.c'
assert_contains stdout FNDA:0,member

# What cannot be read is named.
truncate -s 400 loose.o
assert_equal "$(files)" 'linked.c member.c test.c'
assert_contains stderr 'cannot read 1 object file or archive'
assert_contains stderr 'loose.o: its LLVM bitcode is damaged or truncated'

printf 'pub fn never(x: u8) -> u8 {\n    x\n}\n' >idle.rs
rustc -Cinstrument-coverage -Clinker-plugin-lto --crate-type=rlib idle.rs
assert_equal "$(misses --binaries=test --binaries=libidle.rlib --include=idle.rs)" 'idle.rs 1 2 3'
