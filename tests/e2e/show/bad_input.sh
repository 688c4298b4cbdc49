# What cannot be shown is refused with its reason, and no file is harmed.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/show/support/compare.sh"

record main 1 5 >good.proftext
llvm-profdata-22 merge good.proftext -o good.profdata

for flag in --sample --memory --json --show-sec-info-only --profiled-binary=x; do
  assert_fails "instrumentation profiles only" proftally show "$flag" good.profdata
done
assert_fails "JSON output is not supported" proftally show --show-format=json good.profdata
assert_fails "YAML output is not supported" proftally show --show-format=yaml good.profdata
assert_fails "needs --debug-info" proftally show --show-prof-sym-list good.profdata
assert_fails "not '99%'" proftally show --detailed-summary-cutoffs=99% good.profdata
assert_fails "one profile" proftally show
assert_fails "one profile" proftally show good.profdata good.proftext
assert_fails "absent: No such file" proftally show absent
: >empty.profraw
assert_fails "empty.profraw: empty raw profile" proftally show empty.profraw

echo earlier >listing
head -c 200 good.profdata >cut.profdata
assert_fails "cut.profdata: truncated" proftally show cut.profdata -o listing
assert_equal "$(cat listing)" earlier
assert_fails "would replace an input" proftally show good.proftext -o ./good.proftext
assert_equal "$(head -n 1 good.proftext)" main

proftally show - -o listing <good.profdata
assert_contains listing "Total count: 5"

# LLVM crashes if no cutoff reaches the hot one.
assert_status 0 proftally show good.profdata --hot-func-list --detailed-summary-cutoffs=1000
assert_contains stdout "# Hot count threshold: 5"
