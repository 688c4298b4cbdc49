# The folder of `make gpu-check` is small and self-contained, passes on host devices, and its GPU
# programs run through libomptarget's CUDA plug-in, on a stand-in for the driver.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../../lib.sh"
need clang-19 clang-22 jq zstd
[[ -d $TOOLCHAINS/openmp-19 && -x $TOOLCHAINS/cuda/bin/ptxas ]] || missing "libomptarget 19 or CUDA 12's ptxas"

"$ROOT/scripts/gpu-check/pack.sh" packed
mv packed "moved é"
(($(du -sb "moved é" | cut -f1) < 50000000)) || fail "the folder is too large"
run="$PWD/moved é/run.sh"
assert_status 0 "$run" --host
assert_contains stdout "7 of 7 checks passed on the host"
assert_contains stdout "./offload_solver: "
CUDA_DRIVER=absent assert_status 2 "$run"

echo "The GPU programs"
clang-22 -shared -fPIC "$HERE/programs/cuda_driver.c" -o libcuda.so.1
export CUDA_DRIVER=$PWD/libcuda.so.1
mkdir loaded
LD_DEBUG=libs LD_DEBUG_OUTPUT=$PWD/loaded/by assert_status 0 "$run" totals
grep -l 'initialize program: \./totals' loaded/* | xargs grep -hoP 'calling init: \K/.*' >libraries
assert_contains libraries libcuda
assert_equal "$(grep -vE '/gpu/\.\./lib/|/lib/proftally/' libraries || true)" "" "libraries from outside the folder"

# The stand-in's kernels change nothing, so reading back must show that the restoring copies are waste.
assert_status 1 "$run" times restore
assert_contains stdout "device: sm_90, with estimated times"
assert_contains stderr "findings in update with OMPT disabled: expected '', got 'duplicate_transfer'"
