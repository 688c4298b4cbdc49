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
  assert_status "$1" proftally run --since=main --fail-under-lines=100 "${@:3}" -- ./test
}
gate 2 'template <class T> T fresh(T x) {\n  return x;\n}'
assert_contains stdout 'Not built  a.h:5'
assert_contains stderr 'a.h: not built: no binary has 1 changed function, at line 5'
gate 0 '// LCOV_EXCL_START\ntemplate <class T> T fresh(T x) { return x; }\n// LCOV_EXCL_STOP'
assert_contains stdout 'No changed line is code'

gate 0 'template <class T> T fresh(T x) { return x; }' --exclude-function=^fresh
gate 2 'template <class T> constexpr T fresh(T x) { return x; }'

# Code for another platform fails until it is excluded, or that platform's result is added.
gate 2 '#ifdef OTHER\ninline int fresh() { return 1; }\nint value = fresh();\n#endif'
assert_contains stdout 'No changed line was measured'
assert_contains stdout 'Not built  a.h:6'
assert_contains stderr LCOV_EXCL_START
assert_contains stderr other.tally
proftally report --write=snapshot:first.tally --write=lcov:first.info >stdout
assert_status 2 proftally report --since=main --fail-under-lines=100 first.info
clang++-22 "${COVERAGE[@]}" -DOTHER test.cpp -o test
assert_status 0 proftally run -- ./test
assert_status 0 proftally report --since=main --fail-under-lines=100 .proftally first.tally

# An assertion or a marker in such a function does not stand for all of it.
after='\ninline int last() { return 0; }\nint end = last();'
gate 2 "#ifdef OTHER\ninline int fresh(int x) {\nassert(x);\nx++; // LCOV_EXCL_LINE\nreturn x; }\n#endif$after"
commit other a.h
gate 0 "#ifdef OTHER\ninline int fresh(int x) {\n// A comment.\nassert(x);\nx--; // LCOV_EXCL_LINE\nreturn x; }\n#endif$after"

# Lines of a function that a condition leaves out fail too.
body() { printf 'template <class T> int f() {\\n%s\\nreturn 0; }\\nint value = f<int>();' "$1"; }
gate 2 "$(body '#ifdef OTHER\nused();\n#endif')"
assert_contains stderr 'a condition or macro keeps out of every binary 1 changed line, at line 7'
gate 2 "$(body 'if constexpr (sizeof(T) == 1) {\nused();\n}')"
gate 0 "$(body '#if 0\nused();\n#endif\n#ifdef OTHER\n// comment\n#endif')"
gate 0 "$(body 'if constexpr (sizeof(T) > 1) {\nused();\n} else {\nstatic_assert(!sizeof(T),\n"");\n}')"
gate 0 "$(body '#ifdef OTHER\nusing H = void *;\n#endif')"

# And those that the function seems to cover.
gate 2 "$(body 'auto idle = [](auto x) {\nreturn x;\n};')"
gate 0 "$(body 'auto busy = [](auto x) {\nreturn x;\n};\nbusy(1);')"
gate 2 "#define DROP(x)\n$(body 'DROP(used(););')"
gate 2 "#define DROP(x) (void)0\n$(body 'DROP(used(););')"
gate 0 "#define KEEP(x) x\n$(body 'KEEP(used(););\nKEEP([](auto x) { return x; }(1););')"
echo 'abort();' >fragment.inc
gate 2 ''
assert_contains stdout 'Not built  fragment.inc'
rm fragment.inc

need rustc
git checkout -q a.h
echo 'fn main() {}' >test.rs
commit rust test.rs
rust_gate() {
  printf 'fn main() {\n%b\n}\n%b\n' "$2" "$3" >test.rs
  rustc -Awarnings -Cinstrument-coverage test.rs
  assert_status "$1" proftally run --since=main --fail-under-lines=100 -- ./test
}
rust_gate 0 '#[cfg(unix)]\nuse std::env;\n#[cfg(unix)]\nenv::args();' ''
rust_gate 2 'std::env::args();\n#[cfg(windows)]\nstd::env::args();\nstd::env::args();' ''
assert_contains stdout 'Not built  test.rs:4'
rust_gate 2 '' '#[cfg(windows)]\nfn other() {}'
assert_contains stdout 'Not built  test.rs:5'
rust_gate 2 '' 'struct U;\n#[automatically_derived]\nimpl Clone for U { fn clone(&self) -> U { U } }'
rust_gate 2 '' '#[cfg(windows)]\nstatic F: fn() = || panic!();'
for system in unix:0 windows:2; do
  cfg="#[cfg(${system%:*})]"
  rust_gate "${system#*:}" "macro_rules! on { (\$(\$t:tt)*) => { $cfg { \$(\$t)* } } }\non! {\nstd::env::args();\n}" ''
done
