# Static functions of one name, in files of one name, are kept apart or named in a warning.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
mkdir a b
printf 'static inline int shared(int v) {\n  return v;\n}\n' >shared.h
write() { # FOLDER RESULT
  printf '#include "../shared.h"\nstatic int helper(int v) {\n  return v + 1;\n}\n' >"$1/util.c"
  printf 'int run_%s(int v) { return shared(%s); }\n' "$1" "$2" >>"$1/util.c"
}
echo 'int run_b(int); int main(void) { return run_b(1) != 2; }' >m.c
write a 'helper(v)'
write b 'helper(v)'
compile app a/util.c b/util.c m.c
profile app
assert_status 0 cov report app
assert_contains stderr "static function util.c:helper at $PWD/a/util.c:2 has a namesake"
assert_lacks stderr shared

# The warning's advice works.
compile app -funique-internal-linkage-names a/util.c b/util.c m.c
profile app
assert_equal "$(line a/util.c 3 app 2>stderr) $(line b/util.c 3 app)" "0 1"
assert_same stderr /dev/null

# An unused one is not lost behind the one that ran.
write a v
compile app a/util.c b/util.c m.c
profile app
assert_equal "$(line a/util.c 3 app 2>stderr) $(line b/util.c 3 app)" "0 1"
assert_same stderr /dev/null
