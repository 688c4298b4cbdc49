# An option that can do nothing to a snapshot says so.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
printf '#include <assert.h>\nint main(int c, char **v) {\n  assert(c < 5);\n  return 0;\n}\n' >a.c
commit base a.c
build app a.c
assert_status 0 proftally run -o plain.tally -- ./app
assert_status 0 proftally report -o all.tally --include-assertions
assert_status 0 proftally report plain.tally --include-assertions
assert_contains stderr '--include-assertions cannot bring back'
assert_status 0 proftally report all.tally --include-assertions --include-tests --exclude-line=return
assert_lacks stderr cannot

printf '#[test]\nfn a() {}\nfn b() {}\n' >lib.rs
printf 'SF:lib.rs\nDA:2,1\nDA:3,1\nend_of_record\n' >rust.info
assert_status 0 proftally report rust.info -o rust.tally
assert_status 0 proftally report rust.tally --include-tests
assert_contains stderr '--include-tests cannot bring back'

rm lib.rs
assert_status 0 proftally report plain.tally --since=main -o none.info
assert_contains stderr 'the lcov file is empty'

rm a.c
assert_status 0 proftally report plain.tally --exclude-macro=assert
assert_contains stderr 'cannot apply to 1 source file of a snapshot'
