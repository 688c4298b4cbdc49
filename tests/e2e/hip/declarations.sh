# What the runtime declares of HIP and HSA agrees with their real headers, and the real library
# treats a program alike with and without the runtime. ROCM_LIBRARIES names another one's folder.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"
[[ -e /usr/include/hip/hip_runtime_api.h ]] || missing libamdhip64-dev

clang-22 -D__HIP_PLATFORM_AMD__ -I"$ROOT/runtime" -Werror -Wno-deprecated-declarations \
  -fsyntax-only "$HERE/support/declarations.c"

rm libamdhip64.so # the stand-in
real=(-lamdhip64)
[[ -z ${ROCM_LIBRARIES:-} ]] || real+=(-L"$ROCM_LIBRARIES" "-Wl,-rpath,$ROCM_LIBRARIES")
export ROCR_VISIBLE_DEVICES='' HIP_VISIBLE_DEVICES=-1
"${HIPCC[@]}" "${ARCHITECTURES[@]}" -fPIC -O1 -c "$SUPPORT/kernels.hip" -o plain.o
clang-22 "$SUPPORT/no_gpu.c" plain.o "${real[@]}" -o plain
./plain >expected
compile_object kernels -O1 -fprofile-instr-generate
clang-22 "$SUPPORT/no_gpu.c" kernels.o "${real[@]}" "${HIP_FLAGS[@]}" -o program
run ./program
assert_equal "$(<stdout)" "$(<expected)" "HIP's answers"
assert_equal "$(cd profiles && echo *) $(entry_count launch_split profiles)" "run.profraw 1"

assert_fails "--hip needs clang 23" proftally flags --hip --cc=clang-22
