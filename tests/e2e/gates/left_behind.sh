# A baseline finds the losses in files that nothing measures, and in functions that have moved.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
define() { printf 'int %s(int x) {\n  if (x < 0) {\n    return -1;\n  }\n  return x * %s;\n}\n' "$@"; }
run_with() {
  echo "int one(int), two(int), three(int); int main(void) { $1 return 0; }" >main.c
  build app main.c "${@:2}"
  assert_status 0 proftally run -- ./app
}
{ define one 1 && define two 2; } >a.c
define three 3 >b.c
run_with 'one(1); one(-1); two(1); three(1);' a.c b.c
commit base ./*.c
assert_status 0 proftally report --write=snapshot:base.tally --write=lcov:base.info
{ cat base.info && printf 'SF:/usr/include/stdio.h\nDA:1,1\nend_of_record\n'; } >system.info
assert_status 0 proftally report base.tally --baseline=system.info --fail-on-drop=0

run_with 'one(1); one(-1); two(1);' a.c
for base in base.tally base.info; do
  assert_status 2 proftally report --baseline=$base --fail-on-drop=99 --write=markdown:out.md
  assert_contains stdout $'  not measured\n  lost    1-2, 5-6'
  assert_contains stdout 'from 78.9% to 57.9%'
  assert_contains stderr 'error: b.c: not measured'
  assert_contains out.md '(not measured)'
done
assert_status 0 proftally report --baseline=base.tally --fail-on-drop=0 --exclude=b.c
sed -i '1i // a comment' b.c
assert_equal "$(figure baseline.files.0.lost --baseline=base.tally)" '[[2, 3], [6, 7]]'
assert_equal "$(figure baseline.files.0.lost --baseline=base.info --since=main)" '[[2, 3], [6, 7]]'
for edit in 'sed -i 2,7d b.c' 'rm b.c'; do
  $edit
  assert_status 0 proftally report --baseline=base.tally --fail-on-drop=0
  assert_contains stdout gone
done

# A diff shows two similar functions that change places as four edited lines.
git checkout -q b.c
{ define two 2 && define one 1; } >a.c
run_with 'one(1); two(1); three(1);' a.c b.c
assert_equal "$(figure baseline.files.0.lost --baseline=base.info --since=main)" '[[9, 10]]'
assert_equal "$(figure baseline.lines_gained --baseline=base.info --since=main)" 0

define two 2 >a.c
define one 1 >>b.c
run_with 'one(1); two(1); three(1);' a.c b.c
assert_equal "$(figure baseline.files.1.lost --baseline=base.tally)" '[[9, 10]]'
assert_equal "$(figure baseline.lines_lost --baseline=base.tally)" 2
