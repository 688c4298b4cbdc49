# LCOV_EXCL_ markers take lines and branches out of every format.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

cat >p.c <<'C'
int main(int argc, char **argv) {
  if (argc > 3) // LCOV_EXCL_BR_LINE
    return 3; /* LCOV_EXCL_LINE */
  // LCOV_EXCL_BR_START
  argc += argc > 2 && argc < 9;
  // LCOV_EXCL_BR_STOP
  // LCOV_EXCL_START
  if (argc > 1)
    return 1;
  // LCOV_EXCL_STOP
  return argc ? 0 : 0;
}
int unused(void) { return 0; } // LCOV_EXCL_LINE
C
build p p.c
collect p.profraw ./p
expected='p.c 1:1 2:1 5:1 11:1 12:1'
assert_equal "$(hits p.profraw)" "$expected"
assert_equal "$(grep -E '^(BRDA|BRF|FNF|LF)' stdout | xargs)" \
  'FNF:1 BRDA:11,0,0,1 BRDA:11,0,1,0 BRF:2 LF:5'
assert_lacks stdout unused
for format in text html lcov json cobertura markdown; do
  assert_status 0 proftally report p.profraw --format=$format --fail-under-lines=100 \
    --fail-under-functions=100 --fail-under-branches=50
done
assert_contains coverage-report/coverage"$PWD"/p.c.html '<p id="L9" class="off">'

sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' p.c
assert_equal "$(hits p.profraw)" "$expected" 'with CRLF and a BOM'

sed -i 's/LCOV_EXCL_STOP//' p.c
assert_equal "$(hits p.profraw)" 'p.c 1:1 2:1 5:1 8:1 9:0 11:1 12:1'
assert_contains stderr 'p.c:7: this START marker has no STOP'

rm p.c
assert_status 0 proftally report p.profraw
assert_contains stderr 'no exclusion markers there apply'
