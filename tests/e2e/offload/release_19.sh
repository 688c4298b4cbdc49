# The profiler's tests pass on libomptarget 19 too.
OFFLOAD_RELEASE=19 exec bash "$(dirname "$0")/programs/each_test.sh"
