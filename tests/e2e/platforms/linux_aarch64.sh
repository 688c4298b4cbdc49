# The runtime on aarch64, under qemu, with each size of page.
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests aarch64 touched_file
run_runtime_tests aarch64-16k abnormal_exit
run_runtime_tests aarch64-64k abnormal_exit
