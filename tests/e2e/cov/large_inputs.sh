# The work grows in step with the number of macro uses, decisions, instantiations and objects.
# It is measured in instructions, which unlike time do not depend on what else the machine does.
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"

[[ -z ${PROFTALLY_SANITIZE:-} ]] || exit 77 # valgrind cannot run such a build
need valgrind

# instructions ARGUMENTS...: of one `cov` command, whose output stays in ./stdout.
instructions() {
  assert_status 0 valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counted \
    proftally cov "$@" -j1 -empty-profile
  sed -n 's/^summary: //p' counted
}

# assert_linear INPUT ARGUMENTS...: INPUT4 is four times INPUT1, and quadratic work would be 16 times.
assert_linear() {
  local small large
  if on_windows; then # valgrind cannot count there, so only the results are checked
    assert_status 0 proftally cov "${@:2}" "@${1}4" -empty-profile
    return
  fi
  small=$(instructions "${@:2}" "@${1}1")
  large=$(instructions "${@:2}" "@${1}4")
  ((small > 0 && large < 5 * small)) || fail "cov ${*:2} on $1: $small instructions, then $large"
}

for size in 1 4; do
  {
    echo '#define BUMP(n) if (n & 1) total++;'
    echo 'int main(void) { int total = 0;'
    seq -f '  BUMP(total + %g)' $((1000 * size))
    echo 'return 0; }'
  } >"macros$size.c"
  {
    echo 'int main(int a, char **b) {'
    seq -f '  if (a > %g && b) a++;' $((500 * size))
    echo 'return 0; }'
  } >"decisions$size.c"
  {
    echo 'template <int N> int f(int x) { return x ? N : 0; }'
    seq -f 'template int f<%g>(int);' $((500 * size))
  } >"instantiations$size.cpp"
  for source in "macros$size.c" "decisions$size.c" "instantiations$size.cpp"; do
    clang-22 -w -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -c "$source"
    echo "${source%.*}.o" >"${source%.*}"
  done
  for _ in $(seq $((50 * size))); do echo "-object instantiations1.o"; done >"objects$size"
done

assert_linear macros export -format=lcov
assert_contains stdout BRF:8000
assert_linear macros show -show-expansions -show-branches=count
assert_equal "$(grep -c '|#define' stdout)" 4001
assert_linear decisions show -show-mcdc
assert_equal "$(grep -c 'MC/DC Decision Region' stdout)" 2000
assert_linear decisions show -format=html -show-mcdc -show-branches=count
assert_linear instantiations show -show-branches=count
assert_equal "$(grep -c 'instantiation: _Z1f' stdout)" 2000
assert_linear objects export -format=lcov
assert_equal "$(grep -c '^FN:' stdout)" 500
