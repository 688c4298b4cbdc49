# The rows of our lcov and Cobertura agree with each other, by genhtml 2's rules.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang++-22 python3
start_checkout
echo 'static int zero(void) { return 0; }' >shared.h
echo '#include "shared.h"
int other() { return zero(); }' >b.cpp
cat >a.cpp <<'CPP'
#include "shared.h"
template <class F> void on_error(bool failed, F f) { if (failed) f(); }
int pick(int k) { on_error(k > 7, [] { zero(); });
  switch (k) {
  case 0:
    return 5;
  case 1:
    return 6;
  }
  return 7;
}
int main(int n, char **) {
  on_error(n > 5, [] {
    // no code
    zero();
  });
  on_error(n > 6, [] { zero(); });
  if (n < 5) {
    n = pick(n - 1);
  } else if (n > 7) {
    n = 0;
  }
  bool odd = (n > 9 && n < 20) || (n > 30 &&
             n < 40), even = n && !odd;
  return odd && even;
}
CPP
commit base b.cpp
clang++-22 "${COVERAGE[@]}" -fcoverage-mcdc a.cpp b.cpp -o app
collect 1.profraw ./app
collect 2.profraw ./app 2

# check NAME ARGUMENT...
check() {
  assert_status 0 proftally report "${@:2}" --write={lcov:"$1.info",cobertura:out.xml,totals:totals.json}
  python3 "$HERE/support/check_rows.py" "$1.info" out.xml totals.json
}
check 1 1.profraw
check 2 2.profraw
check both 1.profraw 2.profraw
check changed 1.profraw --since=main --exclude-line='switch|odd ='
assert_contains 1.info 'FN:15,15,'

# lcov adds up only files that place their functions alike.
collect 3.profraw ./app 2 3 4 5 6 7 8
check 3 3.profraw
assert_same <(grep '^FN:' 1.info | sort) <(grep '^FN:' 3.info | sort)

# Outcomes that stand on other lines find their way back, so shards add up.
check sum 1.info 2.info
assert_same <(grep -v '^FN\|^MC' sum.info) <(grep -v '^FN\|^MC' both.info)
