# A googletest or Catch2 program is taken apart into its tests.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
need clang++-22
[[ -e /usr/include/gtest/gtest.h ]] || missing googletest
[[ -e /usr/include/catch2/catch.hpp ]] || missing Catch2

write_project
start_checkout
cat >google.cc <<'C'
#include <gtest/gtest.h>
extern "C" int sign(int);
TEST(Sign, Negative) { EXPECT_EQ(sign(-1), -1); }
TEST(Sign, Wrong) { EXPECT_EQ(sign(11), 0); }
TEST(Sign, DISABLED_Never) { sign(-1); }
struct Small : testing::TestWithParam<int> {};
TEST_P(Small, One) { EXPECT_EQ(sign(GetParam()), 1); }
INSTANTIATE_TEST_SUITE_P(Few, Small, testing::Values(1, 2));
C
cat >catch.cc <<'C'
#include <catch2/catch.hpp>
extern "C" int sign(int);
TEST_CASE("negative, [really] \"so\"") { REQUIRE(sign(-1) == -1); }
TEST_CASE("sm*ll") { REQUIRE(sign(1) == 1); }
TEST_CASE("smaller", "[tag]") { REQUIRE(sign(11) == 2); }
C
printf '%s\n' google catch '*.o' stdout stderr '*.profraw' >.gitignore
commit first .
clang++-22 -c google.cc &
clang++-22 -c catch.cc
wait $!
build google sign.c google.o -lgtest_main -lgtest -lstdc++ -lm
build catch sign.c catch.o -lCatch2WithMain -lstdc++ -lm

assert_status 1 proftally run --per-test -- ./google
assert_contains stdout "test Sign.Wrong ... FAILED"
assert_equal "$(tests)" "Few/Small.One/0 Few/Small.One/1 Sign.Negative Sign.Wrong"
assert_equal "$(tests sign.c:4)" Sign.Negative
proftally tests sign.c:7 --format=gtest | xargs ./google >stdout
assert_contains stdout "PASSED  ] 2 tests"
proftally tests limits.h:2 --format=gtest 2>stderr | xargs ./google >stdout
assert_contains stdout "PASSED  ] 0 tests"
GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 assert_status 0 proftally run --per-test -- ./google --gtest_filter='Few*'
assert_equal "$(grep '^test F' stdout)" "test Few/Small.One/1 ... ok"
assert_status 1 proftally run --since=HEAD --affected -- ./google
assert_contains stdout "0 passed; 1 failed"

rm -r .proftally
assert_status 0 proftally run --per-test -- ./catch
assert_equal "$(tests sign.c:4)" 'negative, [really] "so"'
assert_equal "$(tests sign.c:6)" smaller
proftally tests sign.c:4 sign.c:7 --format=catch2 | xargs ./catch >stdout
assert_contains stdout "in 2 test cases"
proftally tests --since=HEAD --format=catch2 | xargs ./catch >stdout
assert_lacks stdout "passed"
sed -i '7s/1/+1/' sign.c
proftally tests --since=HEAD --format=catch2 | xargs ./catch >stdout
assert_contains stdout "in 1 test case"
