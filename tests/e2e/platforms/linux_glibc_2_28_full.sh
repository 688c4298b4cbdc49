# All the runtime's tests with glibc 2.28. support/targets/ lists what is left out.
# Labels: full
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests glibc-2.28
run_runtime_tests glibc-2.28-static
