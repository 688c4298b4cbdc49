# Each --fail-under option exits with 2, after the report is written.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

cat >p.c <<'C'
int unused(void) { return 0; }
int main(int argc, char **argv) {
  if (argc > 1 && argc < 5)
    return 0;
  return 0;
}
C
build p p.c -fcoverage-mcdc
collect 1.profraw ./p
collect 2.profraw ./p one
while read -r metric enough too_much; do
  assert_status 0 proftally report . "--fail-under-$metric=$enough"
  assert_status 2 proftally report . "--fail-under-$metric=$too_much"
  assert_contains stderr "is below --fail-under-$metric=$too_much"
  assert_contains stdout p.c
done <<'TABLE'
lines 83.33 83.34
functions 50 50.01
regions 85.7 85.8
branches 75 75.01
mcdc 50 50.01
TABLE
for format in html lcov json cobertura markdown; do
  assert_status 2 proftally report . --fail-under-lines=90 --format=$format -o "out.$format"
  assert_contains stderr '83.33% covered (5 of 6)'
  test -s "out.$format"
done
assert_fails 'from 0 to 100' proftally report . --fail-under-lines=101
