# The tools with nothing beyond POSIX, in the tests that lean most on the system.
source "${0%/*}/../../lib.sh"
source "$HERE/support/stand_in.sh"

stand_in "$BUILD/tests/proftally_plain_posix"
run_tests cli/hand_over merge/{folders,locked_file} run/{earlier_runs,status}
