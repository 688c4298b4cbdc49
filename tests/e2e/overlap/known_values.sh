# Shared, mismatched and unique functions each get the share that arithmetic gives them.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

{
  record shared 1 30 10
  record shared 1 10 10
  record rehashed 2 20
  record resized 3 20
  record idle 4 0
} >base.proftext
{
  record shared 1 50 150
  record rehashed 9 40
  record resized 3 30 30
  record idle 5 0
  record new 6 100
} >test.proftext

same_as_llvm overlap base.proftext test.proftext --value-cutoff=0
assert_contains stdout "Edge profile overlap: 32.500%" # min(40%, 12.5%) + min(20%, 37.5%)
assert_contains stdout "Mismatched count percentage (Edge): 25.000%"
assert_contains stdout "only in test_profile: 25.000%"

record idle 4 0 >idle.proftext
assert_equal "$(proftally overlap idle.proftext test.proftext)" \
  "Sum of edge counts for profile idle.proftext is 0."
assert_equal "$(proftally overlap base.proftext idle.proftext)" \
  "Sum of edge counts for profile idle.proftext is 0."

: >empty
assert_fails "empty: empty raw profile" proftally overlap base.proftext empty
assert_fails "two profiles" proftally overlap base.proftext
assert_fails "instrumentation profiles only" proftally overlap --sample base.proftext test.proftext
