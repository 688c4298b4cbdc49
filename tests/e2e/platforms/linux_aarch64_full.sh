# All the runtime's tests on aarch64, under qemu. support/targets/ lists what is left out.
# Labels: full
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests aarch64
run_runtime_tests aarch64-16k
run_runtime_tests aarch64-64k
