# A listing says what a test would have to do, and names are readable.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

cp "$HERE/programs/misses.cpp" .
build p misses.cpp -fcoverage-mcdc -fno-rtti
collect p.profraw ./p
assert_status 0 proftally report p.profraw misses.cpp --write=snapshot:p.tally
mv stdout listing
sed -n 's/^ *| *| ^ //p' listing >said
cat >expected <<'TEXT'
in a macro, `(y)` was never false
MC/DC: 1 of 2 conditions; 1 more test vector would cover all
  C2 `(y)` needs vector A
  vector A: `(x)` true, `(y)` false
`a < 1` was never false
`b` was never evaluated
`!c` was never false
MC/DC: 0 of 3 conditions; 3 more test vectors would cover all
  C1 `a < 1` needs vector A
  C2 `b` needs vectors A and C
  C3 `!c` needs vector B
  vector A: `a < 1` false, `b` false
  vector B: `a < 1` true, `!c` false
  vector C: `a < 1` false, `b` true, `!c` true
`n` always matched a case
`case 1` was always taken
in a macro, `n > 0` was never false
TEXT
assert_same said expected
assert_status 0 proftally report p.tally misses.cpp
assert_same stdout listing

# The failing side of CHECK never ran, although clang gives it the counter of the whole statement.
assert_status 0 proftally cov show p -instr-profile p.profraw -show-mcdc -show-branches=count
assert_contains stdout '    3|      0|#define STORE'
assert_contains stdout '    5|      0|#define FAIL'
assert_lacks stdout 'was never'

assert_status 0 proftally report p.profraw --format=cobertura
assert_contains stdout 'Box&lt;char&gt;::operator Box&lt;int&gt;&lt;int&gt;() const'
assert_contains stdout 'int Box&lt;int&gt;::flagged&lt;int, 0&gt;(int)'
