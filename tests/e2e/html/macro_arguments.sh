# A condition in a macro's argument is quoted as it would be outside the macro.
# Labels: asan
# shellcheck disable=SC2016 # the backquotes are text
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"
need clang-14 clang-19 clang-23

mkdir system
echo '#define REQUIRE(why, x) if (x) hits++' >system/require.h
cat >p.c <<'C'
#include <require.h>
#define INNER(unused, ...) if (__VA_ARGS__) \
    hits++
#define OUTER(x) INNER((0, 1), x)
int hits;
void f(int a, int b, int c, int d) {
  TEST((a > 0 && b > 0) || c > 0);
  TEST(b || (a && d) || c);
  TEST(a && (c || /* && */ (b && hits != 99)) && d == '|');
  TEST(c != 2);
}
int main(void) { f(1, 0, 1, 0), f(1, 0, 0, 0); }
C
# notes COMPILER START FLAG...: in order within each kind, with TEST replaced by START.
notes() {
  sed "s/TEST(\(.*\));/${2//@/\\1};/" p.c >q.c
  "$1" -w -fPIE "${COVERAGE[@]}" -isystem system -c q.c "${@:3}"
  # shellcheck disable=SC2046
  clang-22 q.o $(proftally flags --link --cc="$1") -o q
  rm -f q.profraw
  collect q.profraw ./q
  proftally report q.profraw --binaries=q q.c | sed -n 's/^ *| *| ^ \(in a macro, \)\?//p'
}
# The numbers of conditions, and the letters of vectors, follow clang's order.
unordered() {
  sed -E 's/C[0-9] //; s/vectors? [A-Z]( and [A-Z])?//' | while read -r row; do
    tr ',:' '\n' <<<"$row" | sort | xargs -d'\n'
  done | sort
}
for compiler in clang-14 "clang-19 -fcoverage-mcdc" "clang-22 -fcoverage-mcdc" "clang-23 -fcoverage-mcdc"; do
  read -r cc flag <<<"$compiler"
  notes "$cc" 'if (@) hits++' ${flag:+"$flag"} | unordered >expected
  notes "$cc" 'OUTER(@)' ${flag:+"$flag"} | unordered >actual
  assert_contains actual '`b > 0` was never true'
  assert_same actual expected
done

# A system macro has no text of its own. Its decisions can be matched, but not its branches.
notes clang-22 'REQUIRE("why", @)' -fcoverage-mcdc >actual
assert_contains actual 'a condition in `REQUIRE` was never true'
assert_contains actual '`b > 0` needs vector'

# Nor can an operand be told that another macro in the argument adds to.
notes clang-22 'OUTER((@) \&\& isdigit_(a))' -fcoverage-mcdc '-Disdigit_(x)=(x > 0 && x < 9)' >actual
assert_contains actual 'a condition in `(c != 2) && isdigit_(a)` was never false'
assert_contains actual 'operand 3 in `(c != 2) && isdigit_(a)` needs vector'
