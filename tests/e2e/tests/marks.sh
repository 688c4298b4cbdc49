# A program marks its own tests, and its set-up belongs to them all.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
need clang++-22
[[ -e /usr/include/gtest/gtest.h ]] || missing googletest
[[ -e /usr/include/catch2/catch.hpp ]] || missing Catch2

write_project
start_checkout
cat >own.c <<'C'
#include <proftally/tests.h>
int sign(int), days(int);
int main(void) {
  days(1);
  for (int n = -1; n < 2; n += 2)
    if (proftally_begin_test(n < 0 ? "negative" : "small")) {
      printf("ran %d\n", n);
      proftally_end_test(sign(n) == n ? PROFTALLY_PASSED : PROFTALLY_FAILED);
    }
}
C
cat >google.cc <<'C'
#include <proftally/gtest_listener.h>
extern "C" int sign(int);
TEST(Sign, Negative) { EXPECT_EQ(sign(-1), -1); }
TEST(Sign, Wrong) { EXPECT_EQ(sign(11), 0); }
C
cat >catch.cc <<'C'
#include <proftally/catch2_listener.h>
extern "C" int sign(int);
TEST_CASE("negative") { REQUIRE(sign(-1) == -1); }
TEST_CASE("wrong") { REQUIRE(sign(11) == 0); }
C
printf '%s\n' own google catch '*.o' '*.tmp' stdout stderr >.gitignore
commit first .
clang++-22 -I"$BUILD/include" -c google.cc catch.cc &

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

wait $!
rm -r .proftally
build google sign.c google.o -lgtest_main -lgtest -lstdc++ -lm
assert_status 1 proftally run --per-test -- ./google
assert_contains stdout "2 tests from 1 test suite ran"
assert_equal "$(tests sign.c:4)" Sign.Negative
assert_status 1 proftally run --since=HEAD --affected -- ./google
assert_contains stdout "SKIPPED ] Sign.Negative"

rm -r .proftally
build catch sign.c catch.o -lCatch2WithMain -lstdc++ -lm
assert_status 1 proftally run --per-test -- ./catch
assert_equal "$(tests sign.c:4)" negative
assert_equal "$(tests --since=HEAD)" wrong
