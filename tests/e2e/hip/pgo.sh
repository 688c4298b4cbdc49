# clang applies a merged device profile, uniformity included. Sampling is opt-in.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

# A real build links device code with LTO, which changes the names in a profile. -S does not.
HIPCC+=(-foffload-lto)

# weights FUNCTION: what used.ll says of the function: entries, branch weights, uniformity.
weights() {
  local node
  sed -n "/^define.*@$1(/,/^}/p" used.ll | grep -oE '!(prof|block.uniformity.profile) ![0-9]+' |
    while read -r _ node; do
      sed -nE "s/^$node = //p" used.ll | grep -oE '(i64|i32|i1) \w+' | cut -d' ' -f2
    done | xargs
}
use() {
  proftally merge "$@" -o merged.profdata
  assert_status 0 "${HIPCC[@]}" "${ARCHITECTURES[@]}" -O1 -fprofile-use=merged.profdata -Werror \
    --cuda-device-only -S -emit-llvm "$SUPPORT/kernels.hip" -o used.ll
}

# Compiled and linked by clang 23 in one command, as users do.
make_twin kernels -O1 -fprofile-generate
link_twin kernels
"${HIPCC[@]}" "${ARCHITECTURES[@]}" -O1 -fprofile-generate -Werror -x c "$SUPPORT/driver.c" \
  -x hip "$SUPPORT/kernels.hip" "${HIP_FLAGS[@]}" -L. -lamdhip64 \
  -Wl,--allow-shlib-undefined,-rpath,"$PWD" -o program

STANDIN_MEMORY=no-hsa run ./program split-all=8
mv profiles whole_waves
use whole_waves
assert_equal "$(weights split)" "512 512 0 true true" "with whole waves"
run ./program split
use profiles
assert_equal "$(weights split)" "64 10 54 true false" "with a split wave"
assert_equal "$(weights odd_or_even)" "10 5 5 false" "in a function that is no kernel"
use profiles whole_waves
assert_equal "$(weights split)" "576 522 54 true true" "with mostly whole waves"

compile kernels -O1 -fprofile-generate -DPROFTALLY_GPU_SAMPLING
link program "$SUPPORT/driver.c" kernels.o
run ./program split-all=16
use profiles
assert_equal "$(weights split)" "128 128 0 true true" "one block in eight"
