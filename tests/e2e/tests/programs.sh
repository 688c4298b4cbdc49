# A googletest or Catch2 program is taken apart into its tests, or marks them through a listener.
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
need clang++-22
[[ -e /usr/include/gtest/gtest.h ]] || missing googletest
[[ -e /usr/include/catch2/catch.hpp ]] || missing Catch2

write_project
start_checkout
cat >gtest.cc <<'C'
#include <gtest/gtest.h>
extern "C" int sign(int);
TEST(Sign, Negative) { EXPECT_EQ(sign(-1), -1); }
TEST(Sign, Wrong) { EXPECT_EQ(sign(11), 0); }
TEST(Sign, DISABLED_Never) { sign(-1); }
struct Small : testing::TestWithParam<int> {};
TEST_P(Small, One) { puts("small ran"); EXPECT_EQ(sign(GetParam()), 1); }
INSTANTIATE_TEST_SUITE_P(Few, Small, testing::Values(1, 2));
C
cat >catch2.cc <<'C'
#include <catch2/catch.hpp>
extern "C" int sign(int);
TEST_CASE("negative, [really] \"so\"") { REQUIRE(sign(-1) == -1); }
TEST_CASE("smaller", "[tag]") { REQUIRE(sign(11) == 0); }
TEST_CASE("sm*ll") { puts("small ran"); REQUIRE(sign(1) == 1); }
TEST_CASE("exclude:me", "[!shouldfail]") { puts("small ran"); REQUIRE(sign(2) == 0); }
C
printf '%s\n' apart marked other '*.o' '*.tmp' stdout stderr '*.profraw' >.gitignore
commit first .

compile() {
  clang++-22 -c "$1.cc"
  clang++-22 -I"$BUILD/include" -c -xc++ "$BUILD/include/proftally/$1_listener.h"
}

# small_runs STATUS COMMAND...: how many of the small tests it runs.
small_runs() {
  assert_status "$@"
  grep -c 'small ran' stdout || true
}
through() { proftally tests --format="$kind" "$@" 2>../notes | xargs ./apart; }

# check KIND NEGATIVE WRONG SMALL LIBRARY...: the names of its tests, and what it links.
check() {
  local kind=$1 negative=$2 wrong=$3 small=$4
  build apart sign.c "$kind.o" "${@:5}" -lstdc++ -lm
  build marked sign.c "$kind.o" "${kind}_listener.o" "${@:5}" -lstdc++ -lm
  for program in marked apart; do
    rm -rf .proftally
    assert_status 1 proftally run --per-test -- "./$program"
    assert_equal "$(tests sign.c:4)" "$negative" "$program"
    assert_equal "$(tests sign.c:7)" "$small" "$program"
    assert_equal "$(tests --since=HEAD)" "$wrong" "$program"
    assert_equal "$(small_runs 1 proftally run --since=HEAD --affected -- "./$program")" 0
    assert_equal "$(tests sign.c:7)" "$small" "$program, after leaving them out"
    cp "$program" other
    assert_status 1 proftally run --since=HEAD --affected --write=snapshot:../other.tally -- ./other
    assert_equal "$(tests --from=../other.tally sign.c:7)" "$small" "namesakes in another program are new"
  done
  assert_contains <(proftally run --since=HEAD --affected -- ./apart 2>&1) "test $wrong ... FAILED"
  assert_equal "$(small_runs 0 through sign.c:4 sign.c:7)" 2
  assert_equal "$(small_runs 0 through limits.h:2)" 0
  assert_equal "$(small_runs 123 through --since=HEAD)" 0
  sed -i '7s/1/+1/' sign.c
  assert_equal "$(small_runs 123 through --since=HEAD)" 2
  git checkout -q sign.c
}

compile gtest &
compile catch2
wait $!
check catch2 'negative, [really] "so"' smaller 'exclude:me sm*ll' -lCatch2WithMain
check gtest Sign.Negative Sign.Wrong 'Few/Small.One/0 Few/Small.One/1' -lgtest_main -lgtest

GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 assert_status 0 proftally run --per-test -- ./apart --gtest_filter='Few*' --gtest_brief=1
assert_equal "$(grep '^test F' stdout)" "test Few/Small.One/1 ... ok"
GTEST_OUTPUT=xml:out.xml assert_fails "GTEST_OUTPUT cannot go" proftally run --per-test -- ./apart
