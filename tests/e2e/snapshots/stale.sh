# A snapshot of a stale build is not added to one of today's source.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

start_checkout
build_sign
sed -i '1i // one\n// two' sign.c
assert_status 0 proftally run -o stale.tally -- ./sign
assert_contains stderr 'has changed since it was compiled'
assert_status 0 proftally report stale.tally stale.tally
assert_contains stderr 'cannot tell whether'

build sign sign.c
assert_status 0 proftally run -o fresh.tally -- ./sign
assert_fails 'stale.tally and fresh.tally are for different versions' proftally report stale.tally fresh.tally
assert_fails 'are for different versions' proftally report .proftally stale.tally
rm sign.c
assert_fails 'are for different versions' proftally report fresh.tally stale.tally
