# Code in macros is counted where the mapping has empty regions, wrong counters or no expansion.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need llvm-cov-22 clang++-22
mkdir system
cat >system/library.h <<'CODE'
#define HOOK() inline void hook() {}
#define RESET(x) x = 0
#define REQUIRE(x) do { if (!(x)) return -1; } while (0)
CODE
cat >m.cpp <<'CODE'
#include <library.h>
#define ROW(key, value) case key: return value
#define IS_DIGIT(c) ((c) >= '0')
#define NUMERIC(c) IS_DIGIT(c)
#define NEED(x) REQUIRE(x)
struct Widget {
  HOOK()

  int size() const;
};
int price(int key) {
  switch (key) {
    ROW(1, 11);
    ROW(2, 22);
  }
  return 0;
}
int digits(const char *text) {
  int count = 0;
  while (NUMERIC(text[count]))
    count++;
  if (count > 5)
    NEED(count < 9);
  if (count > 5)
    RESET(count);
  if (IS_DIGIT(*text))
    return count;
  REQUIRE(count || !*text);
  REQUIRE((count && *text) || count == 0);
  return 0;
}
int main() { return price(1) + digits("12") + digits("") != 13; }
CODE
CC=clang++-22 compile m -fcoverage-mcdc -isystem system m.cpp
profile m
assert_equal "$(lines m.cpp m | cut -d' ' -f2-8)" "3:6 5:0 7:0 11:1 12:1 13:1 14:0"
assert_equal "$(line m.cpp 23 m) $(line m.cpp 25 m) $(line m.cpp 28 m)" "0 0 1"
cov export m -format=lcov >m.lcov
assert_equal "$(grep ^BRDA:20, m.lcov | xargs)" "BRDA:20,0,0,2 BRDA:20,0,1,2"
cov show m -show-mcdc >listing
assert_equal "$(sed -n 's/.*Number of Conditions: //p' listing | xargs)" "2 3"
same_as_llvm report m

"$ROOT/scripts/trace_coverage.py" proftally llvm-cov-22 m -instr-profile p.profdata >trace
assert_contains trace "an empty region"
assert_contains trace "a macro use or gap with the wrong counter"

# After an `if constexpr` that returns, the zero in the gap is right and stays.
cat >constant.cpp <<'CODE'
template <bool B> int pick() {
  if constexpr (B) // a comment
    return 0;
  return 1;
}
int main() { return pick<true>(); }
CODE
CC=clang++-22 compile constant constant.cpp
profile constant
assert_equal "$(line constant.cpp 4 constant)" 0
