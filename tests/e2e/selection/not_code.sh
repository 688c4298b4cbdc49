# A program that runs all its code reaches 100%, and a real miss stays one.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang++-22 python3
cat >all.cpp <<'CPP'
#include <cassert>
#define TRACING 0
#define RARE 7
#define CLAMP(x) do { \
    if (x > 5)        \
      return 5;       \
  } while (0)
consteval int square(int x) {
  return x * x;
}
template <class T> bool both(T a, T b) { return a > 0 && b > 0; }
int weigh(int k) {
  assert(k > 0 &&
         k < 99);
  CLAMP(k);
  switch (k) {
  case 1: {
    k = square(2);
    break;
  }
#ifndef NO_TWO
  case 2: {
    return 2;
  }
#endif
  }
  return k;
}
int gate(int a, int b) { return (a && TRACING) || b; }
int main(int n, char **) {
  if (n > 9) // LCOV_EXCL_BR_LINE
    return RARE; // LCOV_EXCL_LINE
  both<int>(1, 1), both<long>(0, 1), both<short>(1, 0);
  for (int i = 0; i < 4; i++)
    gate(i & 1, i & 2), weigh(i + 1);
  return weigh(9) != 5;
}
CPP
clang++-22 -w -std=c++20 "${COVERAGE[@]}" -fcoverage-mcdc all.cpp -o all
collect all.profraw ./all
assert_status 0 proftally report all.profraw --fail-under-{lines,functions,regions,branches,mcdc}=100
assert_status 2 proftally report all.profraw --include-assertions --fail-under-branches=100
assert_status 2 proftally report all.profraw --totals=llvm --fail-under-lines=100
rm all

cat >some.c <<'C'
#define CHECK(x) do { \
    if (!(x)) {       \
      return 1;       \
    }                 \
  } while (0)
#define DEFINE(name) int name(void) { return 3; }
DEFINE(unused)
int main(int n, char **v) {
  CHECK(n);
  if (n > 5) {
    return 2;
  }
  return 0;
}
C
build some some.c
collect some.profraw ./some
assert_equal "$(misses some.profraw)" 'some.c 3 4 6 11 12'
