# The runtime's back end for macOS and FreeBSD, on Linux.
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests posix abnormal_exit fork modules touched_file
