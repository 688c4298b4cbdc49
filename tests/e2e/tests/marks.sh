# A program marks its own tests, and its set-up belongs to them all.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"

write_project
start_checkout
cat >own.c <<'C'
#include <proftally/runtime.h>
static int pause; /* the header takes no such name */
int sign(int), days(int);
int main(void) {
  pause = days(1);
  for (int n = -1; n < 2; n += 2)
    if (proftally_begin_test(n < 0 ? "negative" : "small")) {
      printf("ran %d\n", n);
      proftally_end_test(sign(n) == n ? PROFTALLY_PASSED : PROFTALLY_FAILED);
    }
}
C
printf '%s\n' own stdout stderr >.gitignore
commit first .

for runtime in "" "$(proftally flags --link)"; do
  # shellcheck disable=SC2086
  build own -I"$BUILD/include" own.c sign.c days.c $runtime
  rm -rf .proftally
  assert_status 0 proftally run --per-test -- ./own
  assert_equal "$(tests sign.c:4)" negative
  assert_equal "$(tests sign.c:7)" small
  assert_equal "$(tests days.c)" ""
  sed -i '7s/week/8/' days.c
  assert_equal "$(tests --since=HEAD)" "negative small"
  git checkout -q days.c
  sed -i '7s/1/+1/' sign.c
  # shellcheck disable=SC2086
  build own -I"$BUILD/include" own.c sign.c days.c $runtime
  assert_status 0 proftally run --since=HEAD --affected -- ./own
  assert_equal "$(grep ^ran stdout)" "ran 1"
  git checkout -q sign.c
done
clang-22 -std=c99 -Wall -Werror -I"$BUILD/include" own.c sign.c days.c -o own
assert_equal "$(./own | wc -l)" 2
