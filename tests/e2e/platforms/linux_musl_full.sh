# All the runtime's tests with musl. support/targets/ lists what is left out.
# Labels: full
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests musl
run_runtime_tests musl-static
