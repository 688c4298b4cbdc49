# Context-sensitive records are shown apart, and hot or warm marks are not taken for counts.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

{
  printf ':csir\n:entry_first\n'
  record both 7 100 20
  record both $((1 << 60 | 7)) 30 4 0
  record marked_hot 1 18446744073709551615 0
  record marked_warm 2 18446744073709551614
} >special.proftext

for flags in --instr --showcs --covered --value-cutoff=50; do
  same_as_llvm show special.proftext --all-functions --counts --topn=9 --detailed-summary "$flags"
done

# LLVM's sum wraps around here.
record huge 1 10000000000000000000 10000000000000000000 >huge.proftext
assert_status 0 proftally show huge.proftext --list-below-cutoff --value-cutoff=10000000000000000001
assert_contains stdout "Sum = 18446744073709551615)"
