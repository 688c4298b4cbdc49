# A gate does not pass on code that no test links, or that was never built.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
echo 'int old(void) { return 0; }' >old.c
echo 'int old(void); int main(void) { return old(); }' >test.c
echo build/ >.gitignore
commit base .
mkdir -p build/CMakeFiles/loose.dir other
for name in member loose other/old; do printf 'int %s(int x) {\n  return x;\n}\n' "${name%/*}" >$name.c; done
(
  cd build || exit
  clang-22 "${COVERAGE[@]}" -c ../old.c ../member.c
  clang-22 "${COVERAGE[@]}" -c ../other/old.c -o twin.o
  clang-22 "${COVERAGE[@]}" -c ../loose.c -o CMakeFiles/loose.dir/loose.c.o
  ar rc lib.a old.o member.o twin.o
  rm ./*.o
  build test ../test.c lib.a
  echo 'no object' >damaged.o
)
assert_status 2 proftally run --fail-under-lines=50 -- build/test
assert_equal "$(misses)" 'loose.c 1 2 3 member.c 1 2 3 old.c old.c 1 2 3 test.c'
assert_status 2 proftally report --since=main --fail-under-lines=1
assert_contains stdout '0 of 9 changed'

# The object of a source that has gone is passed over in silence.
rm loose.c
assert_equal "$(files)" 'member.c old.c old.c test.c'
assert_same stderr /dev/null
commit more member.c other

gate() { assert_status "$1" proftally report --since=main --fail-under-lines=100 "${@:2}"; }
gate 0
echo 'struct a { int b; }; int fresh(int x);' >api.h
echo 'int fresh() { }' >notes.txt
mkdir third_party && echo 'int theirs(void) { return 0; }' >third_party/theirs.c
git add third_party
gate 0
echo 'int fresh(int x) { return x; }' >fresh.c
gate 2
assert_contains stdout 'Not built  fresh.c'
assert_contains stderr 'fresh.c: not built'
gate 0 --exclude=fresh.c
assert_contains stdout 'Excluded   2 files'
assert_status 0 proftally report --since=main --format=lcov
assert_contains stderr 'fresh.c: not built'
assert_equal "$(figure not_built --since=main)" '["fresh.c"]'
for format in markdown html github; do
  gate 2 --format=$format -o -
  assert_contains stdout fresh.c
done

assert_status 0 proftally report --since=main --format=exclusions
assert_contains stdout third_party/theirs.c
proftally report --write=snapshot:main.tally >stdout
assert_status 2 proftally report --since=main --baseline=main.tally --fail-on-drop=0

# A new folder is looked into, unless a build made it.
mkdir -p new/deep && mv fresh.c new/deep
gate 2
assert_contains stdout 'Not built  new/deep/fresh.c'
for mark in build.ninja meson-info config.status .rustc_info.json CMakeCache.txt; do
  touch new/$mark
  gate 0
  mv new/$mark . # a build in place has the project's own sources
  gate 2
  rm $mark
done
rm -r new

# Touching a source does not drop its unlinked object from the totals.
touch member.c
assert_equal "$(files)" 'member.c old.c old.c test.c'

printf -- '--- a/lost/a.c\n+++ b/lost/a.c\n@@ -0,0 +1 @@\n+int a;\n' >lost.diff
assert_status 2 proftally report --diff=lost.diff --fail-under-lines=1
assert_contains stderr 'lost/a.c: not built: it has changed, but its path matches no source'
assert_status 0 proftally report --diff=/dev/null --fail-under-lines=1
assert_contains stderr 'changes no file'
