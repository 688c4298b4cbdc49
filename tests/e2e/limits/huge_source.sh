# A source file past the limit is named and left out, without being read.
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/../cov/support/common.sh"
echo 'int main(void) { return 0; }' >p.c
compile p.o -c p.c
truncate -s 3G p.c
ulimit -v 300000
assert_status 0 proftally cov show -empty-profile p.o
assert_contains stderr "p.c: the source is larger than the limit of 2 GiB"
