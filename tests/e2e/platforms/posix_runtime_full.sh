# All the runtime's tests, with its back end for macOS and FreeBSD. targets/posix.sh lists what is left out.
# Labels: full
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests posix
