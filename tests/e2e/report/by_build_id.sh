# Each profile finds its own binary, and programs that never ran count as uncovered.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need readelf objcopy
mkdir -p bin/.libs CMakeFiles raw
for name in one two idle probe; do write_twin $name; done
build bin/one one.c
build bin/.libs/two two.c
build bin/idle idle.c
build CMakeFiles/a.out probe.c
collect raw/1.profraw bin/one
collect raw/2.profraw bin/.libs/two
collect raw/3.profraw bin/.libs/two
expected='idle.c 1:0 2:0 3:0 one.c 1:1 2:1 3:1 two.c 1:2 2:2 3:2'
assert_equal "$(hits raw)" "$expected"
assert_same stderr /dev/null

# Copies, lost execute bits and other files among the profiles change nothing.
cp bin/one bin/one-copy
chmod -x bin/one* bin/.libs/two
echo notes >raw/README
cp raw/1.profraw raw/1.profraw.damaged
head -c 100 bin/one >bin/cut-short
assert_equal "$(hits raw)" "$expected"

# An indexed profile adds to raw ones.
proftally merge -o two.profdata raw/[23].profraw
assert_equal "$(hits two.profdata raw)" 'idle.c 1:0 2:0 3:0 one.c 1:1 2:1 3:1 two.c 1:4 2:4 3:4'

# A profile without a binary is named, and the rest is reported.
assert_equal "$(hits raw --binaries=bin/one)" 'one.c 1:1 2:1 3:1'
assert_contains stderr "raw/2.profraw and 1 more: found no binary with build id $(build_id bin/.libs/two)"

# A .build-id tree, where the separate debug file is of no use.
id=$(build_id bin/one)
mkdir -p "tree/.build-id/${id:0:2}"
objcopy --only-keep-debug bin/one "tree/.build-id/${id:0:2}/${id:2}.debug"
ln -s "$PWD/bin/one" "tree/.build-id/${id:0:2}/${id:2}"
assert_equal "$(hits raw/1.profraw --binaries=tree)" 'one.c 1:1 2:1 3:1'

# A shared library has its own build id, even when both write to one file.
mkdir shared && cd shared || exit
echo 'int twice(int n) { return 2 * n; }' >lib.c
echo 'int twice(int); int main(void) { return twice(twice(0)); }' >main.c
build libtwice.so.1 -shared -fPIC lib.c
build main main.c "$PWD/libtwice.so.1"
collect both.profraw ./main
assert_equal "$(hits both.profraw)" 'lib.c 1:2 main.c 1:1'
