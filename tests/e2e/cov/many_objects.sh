# Hundreds of objects that hold the same functions give the report of one.
# Labels: tsan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"

cp "$HERE"/support/logic.[ch] .
compile logic logic.c
profile logic
cov export logic >expected
for copy in $(seq 500); do
  ln logic "logic$copy"
  echo "-object logic$copy"
done >objects
cov export @objects -j4 >actual
assert_same expected actual
