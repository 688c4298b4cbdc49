# A changed function that has no mapping is listed as not built, though its file was built.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
header() { printf '#ifndef A_H\n#define A_H\n%b\ninline int used() { return 0; }\n%b\n#endif\n' "$old" "$1" >a.h; }
old='template <class T> T old(T x) { return x; }'
header ''
printf '#include "a.h"\nint main() { return used(); }\n' >test.cpp
echo test >.gitignore
commit base a.h test.cpp .gitignore

gate() {
  header "$2"
  clang++-22 "${COVERAGE[@]}" test.cpp -o test
  assert_status "$1" proftally run --since=main --fail-under-lines=100 -- ./test
}
gate 2 'template <class T> T fresh(T x) {\n  return x;\n}'
assert_contains stdout 'Not built  a.h:5'
assert_contains stderr 'a.h: not built: no binary has 1 changed function, at line 5'
gate 0 '// LCOV_EXCL_START\ntemplate <class T> T fresh(T x) { return x; }\n// LCOV_EXCL_STOP'
assert_contains stdout 'No changed line is code'

# Code for another platform is named, but fails no gate.
gate 0 '#ifdef _WIN32\ninline int fresh() { return 1; }\n#endif'
assert_contains stdout 'No changed line was measured'
assert_contains stdout 'Not built  a.h:6'
