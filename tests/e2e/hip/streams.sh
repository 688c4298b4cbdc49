# Queued kernels are waited for, and the program's streams, captures and errors are left as they were.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

compile kernels -O1 -fprofile-instr-generate
compile second -O1 -fprofile-instr-generate
"${HIPCC[@]}" "${ARCHITECTURES[@]}" --cuda-device-only -O1 -fprofile-instr-generate \
  "${HIP_FLAGS[@]}" "$SUPPORT/second.hip" -o module.co
link program -rdynamic "$SUPPORT/driver.c" kernels.o
STANDIN_DEVICES=gfx90a,gfx90a

for STANDIN_ROCM in 6 7; do
  for stream in stream legacy-stream thread-stream; do
    run ./program device=1 "$stream" split device=0
    assert_equal "$(counts split profiles)" "64 10" "a launch on a $stream"
  done
  for capture in capture capture-unseen; do
    run ./program load=module.co run-module wait split "$capture" collect unload end-capture stream split
    assert_equal "$(counts split profiles) $(entry_count repeat profiles)" "128 20 64" "$capture"
  done
  run ./program capture abandon-capture split
  assert_equal "$(counts split profiles)" "64 10" "after a stream is destroyed in its capture"
  run ./program stream split-by-handle wait destroy-stream
  assert_equal "$(counts split profiles)" "64 10" "a launch whose stream is gone"
done

STANDIN_ROCM=7 run ./program split collect-after-error
assert_equal "$(counts split profiles)" "64 10"

STANDIN_ROCM=7 assert_status 0 ./program split fault
assert_contains stderr "no device profile was written: HIP has stopped after an error"
