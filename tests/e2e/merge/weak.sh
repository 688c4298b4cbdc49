# A weak function that is defined twice is counted once.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22
cat >a.c <<'C'
__attribute__((weak)) int hook(void) { return 0; }
int main(void) { return hook() + hook() + hook(); }
C
echo '__attribute__((weak)) int hook(void) { return 9; }' >same.c
echo 'int x; __attribute__((weak)) int hook(void) { return x ? 1 : x > 5 || x < 2; }' >other.c

profile_with p.profraw clang-22 -fprofile-instr-generate a.c same.c
assert_equal "$(counts hook p.profraw)" 3
profile_with p.profraw clang-22 -fprofile-instr-generate a.c other.c
assert_equal "$(counts hook p.profraw | tr ' ' '\n' | grep -v '^0$')" 3
