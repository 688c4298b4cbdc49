# Edits whose effects no counter shows still select the tests that they break.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/project.sh"
need clang++-22

cat >words.h <<'C'
#define EARLY constexpr
#define QUICK inline EARLY
#define PLAIN inline
C
cat >api.h <<'C'
inline int copied() {
  return 10;
}
C
cat >code.cc <<'C'
#include "api.h"
#include "copy/use.h"
#include "words.h"
struct Box {
  int a, b;
  constexpr Box(int x)
    : a{x}, b{x}
  {
    a += 20;
  }
};
QUICK int early() {
  return 30;
}
PLAIN int late() {
  return 40;
}
auto lambda = [] {
  return 50;
};
int jumps(int n) {
  switch (n) {
  case 0:
    int wide;
    return 60;
  default:
    return wide = 300;
  }
}
int main(int, char **argv) {
  enum { N = Box(1).a + early() + lambda() };
  switch (*argv[1]) {
  case 'c': return use() != 10;
  case 'j': return jumps(1) != 300;
  case 'l': return late() != 40;
  }
  return N != 101;
}
C
mkdir copy
cp api.h copy/
printf '%s\n' 'namespace copy {' '#include "api.h"' '}' 'inline int use() { return copy::copied(); }' >copy/use.h
start_checkout
printf '%s\n' code stdout stderr /copy/api.h >.gitignore
commit first .
build code -std=c++17 -w code.cc
# shellcheck disable=SC2016
SUITE='for name in copy jump late other; do proftally test $name -- ./code $name; done'
assert_status 0 proftally run --per-test -- sh -c "$SUITE"

# selects EXPECTED OLD NEW FILE
selects() {
  sed -i "s/$2/$3/" "$4"
  assert_equal "$(tests --since=HEAD)" "$1" "$2"
  git checkout -q "$4"
}
for number in 20 30 50; do selects "copy jump late other" $number 0 code.cc; done
selects late 'return 40' 'return 0' code.cc
selects "" 60 0 code.cc
selects jump 'int wide' 'char wide' code.cc
selects copy 10 0 api.h

# What runs leave behind is no change.
echo left >default.profraw
for _ in 1 2; do
  assert_status 0 proftally run --since=HEAD --affected --write=lcov:coverage.info --write=html:pages -- sh -c "$SUITE"
  assert_contains stderr "no test is affected"
  echo TN: >coverage.info
done
