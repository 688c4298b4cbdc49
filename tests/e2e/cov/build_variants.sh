# Builds of one function with different macros add up, in any order.
# Labels: asan tsan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
cat >p.c <<'CODE'
int sum(int n) {
#ifdef QUICK
  return n * (n + 1) / 2;
#else
  int s = 0;
  for (int i = 1; i <= n; i++) s += i;
  return s;
#endif
}
void one(void) {}
#define CALL() one()
void straight(void) {
#ifdef QUICK
  one();
#else
  CALL();
#endif
}
int main(void) { straight(); return sum(3) != 6; }
CODE
compile quick -DQUICK p.c
compile slow p.c
profile quick slow
assert_equal "$(lines p.c quick -object slow | grep -oE '\b(1|3|5|6|7|19):[0-9]+' | xargs)" \
  "1:2 3:1 5:1 6:4 7:1 19:2"
# Both builds of straight() have one hash, and so one counter, which must count once.
assert_equal "$(line p.c 12 quick -object slow)" 2

for command in report show export "export -format=lcov"; do
  # shellcheck disable=SC2086
  cov $command quick -object slow >one_way 2>stderr
  # shellcheck disable=SC2086
  cov $command slow -object quick -object slow >other_way 2>>stderr
  assert_same one_way other_way
  assert_same stderr /dev/null
done
assert_equal "$(grep -E '^FNDA:.*(sum|straight)' one_way | xargs)" "FNDA:2,sum FNDA:2,straight"

# A variant that never ran is uncovered, not stale.
profile quick
assert_status 0 cov report quick -object slow
assert_lacks stderr mismatched
assert_equal "$(lines p.c slow -object quick | grep -oE '\b(1|3|5|14|16):[0-9]+' | xargs)" \
  "1:1 3:1 5:0 14:1 16:0"
