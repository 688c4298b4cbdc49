# What the runtime declares of HIP and HSA agrees with their real headers.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
need clang-22
[[ -e /usr/include/hip/hip_runtime_api.h ]] || missing libamdhip64-dev

clang-22 -D__HIP_PLATFORM_AMD__ -I"$ROOT/runtime" -Werror -Wno-deprecated-declarations \
  -fsyntax-only "$HERE/support/declarations.c"

# The real library, which finds no GPU here, leaves a program that asks for its counts unharmed.
declare -a flags
eval "flags=($(proftally flags --hip))"
echo 'int __llvm_profile_hip_collect_device_data(void);
      int main(void) { return __llvm_profile_hip_collect_device_data(); }' >main.c
clang-22 -fprofile-instr-generate main.c "${flags[@]}" -o program
assert_status 0 ./program
assert_equal "$(entry_count main default.profraw)" 1
assert_fails "--hip needs clang 23" proftally flags --hip --cc=clang-22
