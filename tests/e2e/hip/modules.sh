# Modules and shared libraries are collected when they unload, or else at exit.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

# module OUTPUT FLAG...
module() {
  "${HIPCC[@]}" "${ARCHITECTURES[@]}" --cuda-device-only -O1 "${@:2}" "${HIP_FLAGS[@]}" \
    "$SUPPORT/second.hip" -o "$1"
}
compile kernels -O1 -fprofile-instr-generate
compile second -O1 -fprofile-instr-generate
module bundle.co -fprofile-instr-generate
module plain.co -fprofile-instr-generate --no-gpu-bundle-output
module packed.co -fprofile-instr-generate --offload-compress
module bare.co
link program "$SUPPORT/driver.c" kernels.o
link libsecond.so -shared second.o
STANDIN_DEVICES=gfx90a,gfx90a

# launches COUNT ACTION...
launches() {
  run ./program "${@:2}"
  assert_equal "$(entry_count repeat profiles)" "$(($1 * 64))" "${*:2}"
  assert_equal "$(calls rejected)" 0 "reads outside known variables"
}
for STANDIN_MEMORY in no-hsa variables; do
  launches 1 load=bundle.co run-module unload
  launches 2 load-data=bundle.co run-module collect run-module
  launches 1 load-data=plain.co run-module unload
  launches 1 load=packed.co run-module unload
  launches 1 load-data=packed.co run-module
  launches 2 library=./libsecond.so library=./libsecond.so
done
launches 2 wait cooperative-at-exit load=plain.co run-module
launches 2 wait configured-at-exit load=plain.co run-module
launches 1 stream load=plain.co run-module unload
launches 3 load=plain.co run-module unload device=1 load=plain.co run-module run-module device=0
launches 1 split load-missing library=./libsecond.so split
assert_equal "$(entry_count split profiles)" 128 "the program's own kernel"

run ./program load=bare.co unload
assert_equal "$(calls copy)" 0 "copies from a module without counters"

assert_status 0 ./program load=plain.co run-module wait unload-unseen
assert_contains stderr "HIP could not find its section table"

echo "ROCm 7 keeps a module that is unloaded during a capture"
STANDIN_ROCM=7
launches 2 load=plain.co run-module wait unload-in-vain run-module

echo "A hipLibrary_t is on the device of its first query"
for STANDIN_MEMORY in no-hsa variables; do
  launches 2 lazy=packed.co run-module collect run-module unload
  launches 1 lazy-data=plain.co run-module
done
STANDIN_DEVICES=gfx1100,gfx90a launches 1 lazy=bundle.co device=1 run-module device=0
run ./program lazy=bundle.co collect unload
assert_equal "$(calls load)" 0 "loads of a library that was never queried"
sed -i s/hipLibraryGetGlobal/hipLibraryGetAbsent/ libamdhip64.so
launches 1 lazy=bundle.co run-module
STANDIN_MEMORY=no-hsa assert_status 0 ./program lazy=bundle.co run-module
assert_contains stderr "this HIP has no hipLibraryGetGlobal"
