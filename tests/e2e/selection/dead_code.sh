# What no test could run is no miss: the rest of a macro that jumps, a stray break, an operand
# behind a constant, and the way to a place that is marked as never reached.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need clang-19 python3
ALL=(--fail-under-{lines,functions,regions,branches}"=100")

cat >jumps.c <<'C'
#define FAIL(x) do { return x; } while (0)
#define LEAVE \
  do {        \
    goto out; \
  } while (0)
int f(int n) {
  if (n == 5)
    LEAVE;
  switch (n) {
  case 1: {
    return 1;
  } break;
  case 2:
    FAIL(2);
    break;
  case 3:
    return 3;
    break;
  default: {
    return 4;
  };
  }
out:
  return 0;
}
int main(void) { return f(1) + f(2) + f(3) + f(4) + f(5) - 10; }
C
for compiler in clang-19 clang-22; do
  $compiler "${COVERAGE[@]}" jumps.c -o jumps
  collect $compiler.profraw ./jumps
  assert_status 0 proftally report $compiler.profraw "${ALL[@]}"
  assert_status 2 proftally report $compiler.profraw --totals=llvm --fail-under-regions=100
done
rm jumps

cat >constants.c <<'C'
#define DEBUG 0
#define ON (1)
#define ODD(x) ((x) & 1 ? 1 : 0)
#define TRACED(x) (DEBUG && (x))
int f(int x) {
  int a = DEBUG && x;
  int b = ON ||
          x > 3;
  int c = 0 && (x || ODD(x));
  return a + b + c + TRACED(x);
}
int main(void) { return f(0) + f(1) - 2; }
C
build constants constants.c -fcoverage-mcdc
collect constants.profraw ./constants
assert_status 0 proftally report constants.profraw "${ALL[@]}"
rm constants

cat >marked.c <<'C'
#include <assert.h>
int by_label(int x) {
  switch (x) {
  case 2:
  case 3: {
    __builtin_unreachable();
  }
  default:
    assert(0);
    return -1;
  case 1:
    return 1;
  }
}
int by_default(int x) {
  switch (x) {
  case 1:
    return 1;
  default:
    __builtin_unreachable();
  }
}
int by_else(int x) {
  if (x == 1)
    return 1;
  else if (x == 2 || x == 3)
    return 2;
  else {
    __builtin_unreachable();
  }
}
int by_if(int x) {
  if (x < 0 || !(x < 5 && (x != 4)))
    __builtin_unreachable();
  for (int i = 0; i < 9; i++)
    if (i == x)
      return 1;
  assert(!"not found");
  return 0;
}
int after_switch(int x) {
  switch (x) {
  case 1:
    return 1;
  case 2:
    return 2;
  }
  __builtin_unreachable();
}
int main(void) {
  return by_label(1) + by_else(1) + by_else(2) + by_else(3) + by_if(1) + after_switch(1) +
         after_switch(2) + by_default(1) - 11;
}
C
build marked marked.c -fcoverage-mcdc
collect marked.profraw ./marked
assert_status 0 proftally report marked.profraw "${ALL[@]}" --fail-under-mcdc=100
assert_status 2 proftally report marked.profraw --include-assertions --fail-under-branches=100
rm marked

# Real misses stay, however close they stand to those.
cat >missed.c <<'C'
#include <assert.h>
int f(int x) {
  switch (x) {
  case 1:
    if (x)
      return 1;
    break;
  case 2:
    x++;
    assert(0);
  case 3:
    assert(0);
  again:
    x--;
  }
  return x;
  x++;
}
int g(int x) {
  if (x == 1 || x == 2)
    return 0 && x ? 5 : 0;
  else
    assert(0);
}
int main(void) { return f(1) + g(2) - 1; }
C
build missed missed.c
collect missed.profraw ./missed
assert_equal "$(misses missed.profraw)" 'missed.c 7 8 9 13 14 16 17 18'
assert_status 0 proftally report missed.profraw --format=lcov
assert_equal "$(grep '^BRDA:20,' stdout | xargs)" 'BRDA:20,0,0,0 BRDA:20,0,1,1 BRDA:20,1,2,1'
rm missed

# An lcov file has no columns, so a line that has other code keeps its outcomes.
printf 'void f(int x) {\n  assert(x);\n  if (x) assert(x);\n  assert(0);\n}\n' >gcc.c
printf '%s\n' "SF:$PWD/gcc.c" DA:{1,2,3},1 DA:4,0 BRDA:{2,3},0,{0\,1,1\,0} end_of_record >gcc.info
assert_equal "$(misses gcc.info)" gcc.c
assert_equal "$(figure branches.count gcc.info)" 3
assert_equal "$(hits gcc.info >/dev/null && grep -c ^BRDA stdout)" 3
assert_equal "$(figure branches.count gcc.info --include-assertions)" 4
