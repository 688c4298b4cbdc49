# The branches that GCC and clang find in one source are not added to each other.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
cat >a.c <<'C'
int main(int c, char **v) {
  if (c != 1 || !v)
    return 1;
  return c > 3 ? 2 : 0;
}
C
build app a.c
assert_status 0 proftally run -o clang.tally -- ./app
# gcc_record COUNT...: six outcomes, numbered as lcov does it for GCC.
gcc_record() {
  printf 'SF:a.c\nDA:1,1\nDA:2,1\nDA:3,0\nDA:4,1\n'
  printf 'BRDA:2,0,0,%s\nBRDA:2,0,1,%s\nBRDA:2,0,2,%s\nBRDA:2,0,3,%s\nBRDA:4,0,0,%s\nBRDA:4,0,1,%s\n' "$@"
  echo end_of_record
}
branches() { echo "$(figure branches.covered "$@") of $(figure branches.count "$@")"; }
gcc_record 1 0 0 1 0 1 >same.info
gcc_record 0 1 0 0 1 1 >other.info
assert_equal "$(branches clang.tally same.info)" '3 of 6'
assert_contains stderr 'a.c come from different compilers'
assert_equal "$(branches clang.tally other.info)" '4 of 6'
assert_equal "$(branches same.info other.info)" '5 of 6'
assert_lacks stderr compilers
proftally report clang.tally -o clang.info
assert_equal "$(branches clang.info clang.tally)" '3 of 6'
assert_lacks stderr compilers
assert_equal "$(branches clang.info same.info clang.info same.info)" '3 of 6'
assert_equal "$(branches other.info clang.info)" "$(branches clang.info other.info)"
