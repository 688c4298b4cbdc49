# The runtime with musl and glibc 2.28, static too, and on i386.
# shellcheck source=tests/e2e/platforms/support/runtime_tests.sh
source "${0%/*}/support/runtime_tests.sh"

run_runtime_tests musl modules signal_guard
run_runtime_tests musl-static threads
run_runtime_tests glibc-2.28 threads
run_runtime_tests glibc-2.28-static touched_file
run_runtime_tests i386 mixed_compilers signal_guard
