# The tools with nothing beyond POSIX, in the tests of all their jobs.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/stand_in.sh"

stand_in "$BUILD/tests/proftally_plain_posix"
# Only on Linux does a killed merge leave no temporary file.
mapfile -t names < <(tests_in cli merge show overlap order check correlate cov report run gates \
  selection settings snapshots tests cargo limits -- merge/output_safety "${SLOW_AND_PORTABLE[@]}")
run_tests "${names[@]}"
