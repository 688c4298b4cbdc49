# Another build of the project that never ran does not lower the figures of the one that did.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need ld.lld-22
mkdir debug release arm
for folder in debug release arm; do echo '#define ZERO 0' >$folder/config.h; done
printf '#include "config.h"\nint main(int n, char **v) {\n#ifdef OTHER\n  n++;\n#endif\n  return ZERO;\n}\n' >main.c
echo 'int board(void) { return 1; }' >board.c
build debug/app -Idebug main.c
collect p.profraw debug/app

build release/app -Irelease -DOTHER main.c
clang-22 "${COVERAGE[@]}" -Irelease -DOTHER -c main.c -o release/main.o
assert_equal "$(misses p.profraw)" main.c
assert_contains stderr 'left out the stale release/app'

for name in main board; do
  clang-22 --target=aarch64-linux-gnu "${COVERAGE[@]}" -Iarm -DOTHER -c $name.c -o arm/$name.o
done
ld.lld-22 -e main arm/*.o -o arm/app
assert_equal "$(misses p.profraw)" main.c
assert_contains stderr 'left out arm/app: it never ran, nor did any program for its system'
assert_equal "$(misses p.profraw --binaries=debug --binaries=arm/app --include=board.c)" 'board.c 1'

# A program of its own still counts, though its header has a namesake.
printf '#include "release/config.h"\nint main(void) { return ZERO; }\n' >tool.c
build tool tool.c
assert_equal "$(misses p.profraw)" 'main.c tool.c 2'
