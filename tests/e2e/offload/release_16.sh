# The profiler's tests pass on libomptarget 16 too.
OFFLOAD_RELEASE=16 exec bash "$(dirname "$0")/programs/each_test.sh"
