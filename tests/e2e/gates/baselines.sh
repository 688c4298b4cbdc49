# A baseline shows the lines that lost or gained coverage, wherever they have moved.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
cat >parse.c <<'C'
int digit(int c) {
  if (c < '0')
    return -1;
  return c - '0';
}
int letter(int c) {
  if (c < 'a')
    return -2;
  return c - 'a';
}
C
cat >util.c <<'C'
int twice(int x) {
  if (x > 5)
    return 10;
  return 2 * x;
}
C
write_main() { echo "int digit(int), letter(int), twice(int); int main(void) { $1 return 0; }" >main.c; }
write_main 'digit(1); digit(50); letter(100); twice(9); twice(1);'
commit base ./*.c
build app ./*.c
assert_status 0 proftally run --write=snapshot:base.tally --write=lcov:base.info -- ./app
assert_status 0 proftally report --baseline=base.tally --fail-on-drop=0
assert_contains stdout '0 lines lost coverage, and 0 gained it'

# The functions change places and move down, and a file is renamed. That alone is no loss.
{ printf '// one\n\n' && tail -n 5 parse.c && head -n 5 parse.c; } >swapped && mv swapped parse.c
git mv util.c helpers.c && sed -i '1i // moved' helpers.c
build app ./*.c
assert_status 0 proftally run --baseline=base.tally --fail-on-drop=0 -- ./app
assert_contains stdout '0 lines lost coverage, and 0 gained it'
assert_contains stdout 'renamed from util.c'

write_main 'digit(50); letter(1); letter(100); twice(1);'
build app ./*.c
assert_status 0 proftally run -- ./app
changes() { figure baseline.files "$@" | python3 -c 'import json, sys
print(*(f"{f['"'path'"']}{f['"'lost'"']}{f['"'gained'"']}".replace(" ", "") for f in json.load(sys.stdin)))'; }
expected='helpers.c[[4,4]][] parse.c[[10,10]][[5,5]]'
assert_equal "$(changes --baseline=base.tally)" "$expected"
assert_equal "$(changes --baseline=base.info)" "$expected"
assert_equal "$(changes --baseline=base.tally --since=main)" "$expected"
assert_equal "$(figure baseline.files.0.lost --baseline=base.info --since=main)" '[[4, 4]]'
proftally report --format=snapshot -o new.tally
rm app ./*.c
assert_equal "$(changes new.tally --baseline=base.tally)" "$expected"

assert_status 2 proftally report new.tally --baseline=base.tally --fail-on-drop=6.2
assert_contains stderr 'changed by -6.25 points, from 93.8% to 87.5%'
assert_status 0 proftally report new.tally --baseline=base.tally --fail-on-drop=6.25 \
  --write=markdown:out.md --write=html:out.html --write=editor:out.txt
assert_contains out.md "| \`parse.c\` | 90.0% | 100.0% | 87.5% | 75.0% | 10 | 5 |"
assert_contains out.html '2 lines lost coverage, and 1 gained it'
assert_contains out.txt 'helpers.c:4: warning: line 4 lost coverage'
assert_fails 'needs a --baseline' proftally report new.tally --fail-on-drop=1
assert_fails 'out.md: a baseline must be' proftally report new.tally --baseline=out.md

# Thousands of files that all lose lines still fit one comment.
many() { awk -v count="$1" 'BEGIN { for (i = 0; i < 3000; i++) {
  printf "SF:a/rather/long/path/to/file%d.c\n", i
  for (line = 1; line < 99; line++) printf "DA:%d,%d\n", line, line % 2 || count
  print "end_of_record" } }'; }
many 1 >before.info
many 0 >after.info
proftally report after.info --baseline=before.info --format=markdown -o big.md 2>stderr
(($(wc -c <big.md) <= 65000)) || fail 'the comment is too long'
assert_contains big.md '147000 lines lost coverage'
assert_contains big.md '| **Total** | 50.0% (147000/294000) |'
