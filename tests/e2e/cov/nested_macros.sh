# Macros in macros have the counts that the program records, and so has googletest's failing side.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need clang-14 clang-22 clang++-22 clang-23 python3
for version in 14 22 23; do
  python3 -B "$HERE/generator/nested_macros.py" "clang-$version" "$version" 1
done

# The shape of googletest's assertions.
mkdir include
cat >include/assertions.h <<'CODE'
struct Message { Message &operator<<(int) { return *this; } };
struct Helper { void operator=(const Message &) {} };
#define MESSAGE_AT(line) Helper() = Message()
#define MESSAGE(text) MESSAGE_AT(__LINE__)
#define FATAL(text) return MESSAGE(text)
#define NONFATAL(text) MESSAGE(text)
#define ELSE_BLOCKER switch (0) case 0: default:
#define CHECK(expression, on_failure) ELSE_BLOCKER if (bool ok = (expression)) ; else on_failure(ok)
#define EXPECT_LE(a, b) CHECK((a) <= (b), NONFATAL)
#define ASSERT_LE(a, b) CHECK((a) <= (b), FATAL)
CODE
cat >test.cpp <<'CODE'
#include <assertions.h>
void test(int n) {
  EXPECT_LE(n, 9);
  ASSERT_LE(n, 9);
  ASSERT_LE(n,
            9)
      << n;
  EXPECT_LE(n, 1)
      << n;
}
int main() { test(0), test(1), test(2); }
CODE
counted() {
  proftally report p.profdata --binaries=test --format=lcov "$@" test.cpp | sed -n 's/^DA://p' | xargs
}
for option in -isystem -I; do
  CC=clang++-22 compile test "$option" include test.cpp
  profile test
  assert_equal "$(counted)" "2,3 3,3 4,3 5,3 6,3 8,3 9,1 10,3 11,1"
  assert_equal "$(counted --include-assertions)" "2,3 3,3 4,3 5,3 6,3 7,0 8,3 9,1 10,3 11,1"
done
assert_status 0 proftally report p.profdata --binaries=test --format=exclusions
assert_contains stdout "test.cpp:7: excluded the failing side in line 7: an assertion's message"
assert_equal "$(lines assertions.h test | cut -d' ' -f3-)" "3:1 4:1 5:0 6:1 7:12 8:12 9:6 10:6"
