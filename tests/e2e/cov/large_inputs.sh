# Many macro uses, decisions and objects, which take hours if anything is quadratic.
# Labels: tsan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
{
  echo '#define BUMP(n) if (n & 1) total++;'
  echo 'int main(void) { int total = 0;'
  seq -f '  BUMP(total + %g)' 20000
  echo 'return 0; }'
} >many.c
compile many.o -c many.c
run() { timeout 60 proftally cov "$@" -empty-profile; }
run export many.o -format=lcov >many.lcov
assert_contains many.lcov BRF:40000
assert_equal "$(run show many.o -show-expansions -show-branches=count | grep -c '|#define')" 20001

cp "$HERE"/support/logic.[ch] .
compile logic logic.c
profile logic
cov export logic >expected
for copy in $(seq 500); do
  ln logic "logic$copy"
  echo "-object logic$copy"
done >objects
cov export @objects -j4 >actual
assert_same expected actual
