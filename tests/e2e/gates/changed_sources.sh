# An edit after the build is found by content, and a fresh checkout is not taken for one.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
cat >a.c <<'C'
int main(int n, char **v) {
  n++;
  if (n > 9)
    n--;
  return 0;
}
C
commit base a.c
cp a.c original
changed() { assert_status 0 proftally report "$@" && assert_contains stderr 'a.c: has changed since'; }
unchanged() { assert_status 0 proftally report "$@" && assert_same stderr /dev/null; }
restore() { cp original a.c; }
later() { touch -d '+1 minute' a.c; }

# With no more than the mapping: its shape, and then git's word on a newer file.
build plain a.c
collect plain.profraw ./plain
later
unchanged plain.profraw --binaries=plain
sed -i 's/n++/n--/' a.c && later
changed plain.profraw --binaries=plain
restore && sed -i '1a\  if (n > 99) return 7;' a.c && age a.c
changed plain.profraw --binaries=plain
assert_fails 'a.c: has changed since' proftally report plain.profraw --binaries=plain --since=main

# A run notes each hash, so an uncommitted file may be touched, and a committed edit is seen.
restore && echo '// built' >>a.c && age a.c
build plain a.c
assert_status 0 proftally run -- ./plain
later
unchanged
sed -i 's/n++/n--/' a.c && later
commit edit a.c
changed

# Debug info has each digest, whatever the times say.
restore && age a.c
build debug a.c -g -gz
collect debug.profraw ./debug
later
unchanged debug.profraw --binaries=debug --since=main
sed -i 's/n > 9/n < 9/' a.c && age a.c
assert_fails 'a.c: has changed since' proftally report debug.profraw --binaries=debug --since=main

# What compilers give odd ranges is no edit either.
cat >odd.cpp <<'CPP'
#include <cassert>
#define BODY { return 1; }
struct A { A() = default; virtual ~A() = default; int a = 1 ? 2 : 3; int f() BODY };
int main(int n, char **) try {
  switch (n) { case 1 : assert(n); }
  return A().f() - [&] { return n; }();
} catch (...) { return 1; }
CPP
need clang++-22
printf '\xef\xbb\xbf' | cat - odd.cpp | sed 's/$/\r/' >saved.cpp
clang++-22 -w "${COVERAGE[@]}" saved.cpp -o odd
collect odd.profraw ./odd
unchanged odd.profraw --binaries=odd
