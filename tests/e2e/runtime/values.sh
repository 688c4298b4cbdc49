# Every site keeps its targets, and the values equal those of LLVM's runtime.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

generate() { # SITES TARGETS: target N is called N + 1 times from each site
  for ((i = 0; i < $2; i++)); do echo "int target$i(void) { return $i; }"; done
  echo "int (*volatile targets[])(void) = {"
  for ((i = 0; i < $2; i++)); do echo "target$i,"; done
  echo "}; int main(void) { for (int i = 0; i < $2; i++) for (int n = 0; n <= i; n++) {"
  for ((i = 0; i < $1; i++)); do echo "targets[i]();"; done
  echo "} }"
}
kept() { as_text p.profraw && grep -c '^target[0-9]*:[1-9]' llvm.txt; }

generate 200 10 >sites.c
build sites -fprofile-generate sites.c
run p.profraw ./sites
assert_equal "$(kept)" 2000
assert_equal "$(grep -cx target9:10 llvm.txt)" 200

generate 1 100 >wide.c
build wide -fprofile-generate wide.c
run p.profraw ./wide
assert_equal "$(kept)" 32
LLVM_VP_MAX_NUM_VALS_PER_SITE=100 run p.profraw ./wide
assert_equal "$(kept)" 100
build dynamic -fprofile-generate -mllvm -vp-static-alloc=false wide.c
run p.profraw ./dynamic
assert_equal "$(kept)" 100

only_with c++ libraries
need clang++-22

# Sizes, vtables, and a library's calls to definitions that the program interposes.
# Values that come before the runtime's constructor wait in a table, and the run says if it was full.
early() { # SITES
  echo 'static char to[2000], from[2000]; static void target(void) {} void (*volatile call)(void) = target;'
  echo 'static void early(void) {'
  echo 'for (volatile int size = 0; size < 2000; size++) __builtin_memcpy(to, from, size);'
  for ((i = 0; i < $1; i++)); do echo 'call();'; done
  echo '} int main(void) { return to[0]; }'
  echo '__attribute__((used, section(".preinit_array"))) static void (*first)(void) = early;'
}
if has glibc; then
  for sites in 10 600; do
    early $sites >early.c
    build early$sites -fprofile-generate early.c
  done
  run early.profraw ./early10
  as_text early.profraw
  assert_value 513:1487
  assert_status 0 env LLVM_PROFILE_FILE=early.profraw ./early600
  assert_one_message "before its constructors"
fi

cat >shapes.h <<'S'
struct Shape { virtual int sides() const = 0; };
struct Square : Shape { int sides() const override { return 4; } };
struct Circle : Shape { int sides() const override { return 0; } };
int count(const Shape &, int times);
S
cat >shapes.cpp <<'S'
#include "shapes.h"
[[gnu::noinline]] int sides(const Shape &shape) { return shape.sides(); }
int count(const Shape &shape, int times) {
  int sum = sides(Square()) + sides(Circle());
  while (times--) sum += sides(shape);
  return sum;
}
S
cat >main.cpp <<'S'
#include "shapes.h"
#include <cstring>
char to[2000], from[2000];
int main(int argc, char **) {
  for (int size = 0; size < 1100; size++)
    for (int i = 0; i <= size / 7; i++) std::memcpy(to, from, size * argc);
  return count(Square(), 5) + count(Circle(), 2) != 28;
}
S
for runtime in ours llvm; do
  compiler=(clang++-22) flags=(-fprofile-generate)
  if [[ $runtime == ours ]]; then flags+=("${LINK[@]}"); else compiler=(on_host clang++-22); fi
  "${compiler[@]}" -fprofile-generate -mllvm -enable-vtable-value-profiling -fPIC -c shapes.cpp main.cpp
  "${compiler[@]}" -shared shapes.o "${flags[@]}" -o libshapes.so
  "${compiler[@]}" main.o ./libshapes.so "${flags[@]}" -o main
  run $runtime/%m.profraw ./main
  as_text --keep-vtable-symbols $runtime/*
  sort llvm.txt >$runtime.sorted
done
assert_same ours.sorted llvm.sorted
assert_contains ours.sorted _ZTV6Square:7
assert_contains ours.sorted _ZTV6Circle:4
