# Unused inline functions are no mismatch; a changed function is named.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
printf 'inline int positive(int n) {\n  if (n < 0)\n    return 0;\n  return n;\n}\n' >util.h
printf '#include "util.h"\nint main() { return positive(-4); }\n' >a.cpp
printf '#include "util.h"\nint main(int n, char **) { return n > 9 ? 1 : 0; }\n' >b.cpp
compile a a.cpp
compile b b.cpp
profile a b
for objects in "a -object b" "b -object a"; do
  # shellcheck disable=SC2086
  assert_equal "$(lines util.h $objects 2>stderr)" "1:1 2:1 3:1 4:0 5:1"
  assert_same stderr /dev/null
done

sed -i 's/n < 0/n < 0 || n > 100/' util.h
compile a a.cpp
assert_status 0 cov report a -object b
assert_contains stderr "a: function _Z8positivei has mismatched data"
assert_equal "$(grep -c mismatched stderr)" 1
