# Running kernels are counted without blocking the program, or changing its captures and errors.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

compile kernels -O1 -fprofile-instr-generate
compile second -O1 -fprofile-instr-generate
"${HIPCC[@]}" "${ARCHITECTURES[@]}" --cuda-device-only -O1 -fprofile-instr-generate \
  "${HIP_FLAGS[@]}" "$SUPPORT/second.hip" -o module.co
link program -rdynamic "$SUPPORT/driver.c" kernels.o
link libsecond.so -shared second.o
link only-modules "$SUPPORT/driver.c"
STANDIN_DEVICES=gfx90a,gfx90a

# launches SPLITS REPEATS ACTION...: all those launches of the two kernels are counted, in silence.
launches() {
  run "${PROGRAM:-./program}" "${@:3}"
  local split repeat
  split=$(entry_count split profiles) repeat=$(entry_count repeat profiles)
  assert_equal "${split:-0} ${repeat:-0}" "$(($1 * 64)) $(($2 * 64))" "ROCm $STANDIN_ROCM: ${*:3}"
}

# incomplete ACTION...: the program ends, and says that counts are missing.
incomplete() {
  assert_status 0 "${PROGRAM:-./program}" "$@"
  assert_contains stderr "still running after 5 seconds"
}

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

echo "No unload waits for a kernel, and a module stays until its own have finished"
for STANDIN_ROCM in 6 7; do
  waiting=(stream await-host split stream)
  for load in load lazy; do
    launches 1 1 "${waiting[@]}" $load=module.co run-module sleep unload release
  done
  launches 1 1 load=module.co "${waiting[@]}" run-module unload release
  launches 0 2 load=module.co load=module.co await-host run-module run-extended unload unload-again release
  launches 0 2 stream load=module.co duration=500 run-list unload
  launches 0 1 load=module.co run-module unload sleep await-host split capture-unseen load=module.co quit
  assert_equal "$(calls unload)" 1 "postponed unloads that were made while another kernel ran"
  launches 1 1 load=module.co look-up run-module unload sleep "${waiting[@]}" load=module.co release
  launches 0 1 stream load=module.co run-module unload sleep capture-stream load=module.co end-capture
done
STANDIN_ROCM=6.0 launches 1 1 stream await-host split library=./libsecond.so release
assert_equal "$(calls destroy-event)" "$(calls create-event)" "events destroyed"
STANDIN_ROCM=7 launches 1 2 library=./libsecond.so stream await-host split library=./libsecond.so release

echo "At exit a destructor may still release a kernel, and a capture hides none"
for STANDIN_MEMORY in no-hsa variables; do
  for STANDIN_ROCM in 6.0 6 7; do
    launches 1 0 release-at-exit await-host split
    launches 1 0 stream duration=500 split capture-stream split
    launches 1 0 duration=500 split capture-unseen
    PROGRAM=./only-modules launches 0 1 release-at-exit load=module.co await-host run-module
  done
  launches 1 0 stream split capture-stream collect end-capture quit
done
STANDIN_ROCM=6.0 launches 2 0 duration=500 split-on-two-threads
for STANDIN_ROCM in 6 7; do
  launches 1 0 duration=60000 split
  launches 1 0 split-unseen
  launches 3 0 stream split destroy-stream stream split wait stream split
  assert_equal "$(calls create-event)" 1 "events for three streams in turn"
done

echo "Where HIP would not wait, the runtime gives up with a message"
STANDIN_ROCM=6.0 incomplete await-host split
STANDIN_ROCM=6 incomplete duration=60000 split capture
STANDIN_ROCM=7 incomplete await-host split collect-in-vain release
PROGRAM=./only-modules incomplete load=module.co await-host run-module
clang-22 "$SUPPORT/loads_hip_itself.c" "${HIP_FLAGS[@]}" -o loads-hip-itself
LD_LIBRARY_PATH=. assert_status 0 ./loads-hip-itself
assert_contains stderr "HIP shut down while kernels were running"

STANDIN_ROCM=7 run ./program split collect-after-error
assert_equal "$(counts split profiles)" "64 10"

STANDIN_ROCM=7 assert_status 0 ./program split fault
assert_contains stderr "no device profile was written: HIP has stopped after an error"
