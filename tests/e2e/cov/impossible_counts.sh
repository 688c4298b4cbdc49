# No count is below zero or cut to 32 bits, and no line is past the end of its file.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
cat >p.c <<'CODE'
#define STEP() n++;
int pick(int n) {
  if (n)
    n = 1;
  else
    n = 2;
#include "steps.h"
  return n;
}
int main(void) { return pick(1) != 3; }
CODE
printf 'STEP()\nSTEP()\n' >steps.h
compile p p.c
profile p
assert_equal "$(lines steps.h p)" "1:1 2:1"
cov export p -format=lcov >p.lcov
awk -F'[:,]' '/^DA:/ { found++; hit += $3 > 0 }
  /^LF:/ && $2 != found || /^LH:/ && $2 != hit { exit 1 }
  /^end_of/ { found = hit = 0 }' p.lcov

# As after a fork, or a race: the branch was taken more often than the function was entered.
proftally merge --text p.profraw -o p.text
with_counters() {
  awk -v entry="$1" -v taken="$2" '$0 == "pick" { at = NR }
    at && NR == at + 6 { $0 = entry } at && NR == at + 7 { $0 = taken } 1' p.text >p.profdata
}
with_counters 1 2
assert_equal "$(line p.c 4 p) $(line p.c 6 p)" "2 0"
assert_equal "$(total branches p)" 1/2
assert_equal "$(total branches p --totals=llvm)" 2/2

with_counters 4294967297 4294967296
cov export p -format=lcov >p.lcov
assert_contains p.lcov "BRDA:3,0,0,4294967296"
