# The optimised static program, in the tests of the jobs that use libraries or child processes.
# Labels: full
source "${0%/*}/../../lib.sh"
source "$HERE/support/stand_in.sh"

build_for static
stand_in "$CROSS/bin/proftally"
# It cannot load libdebuginfod.
mapfile -t names < <(tests_in cli merge correlate cov report run settings snapshots cargo \
  -- report/debuginfod correlate/by_build_id "${SLOW_AND_PORTABLE[@]}")
run_tests "${names[@]}"
