# __llvm_write_custom_profile takes LLVM 22's eight arguments and LLVM 23's ten.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"

declare -a flags
for version in 22 23; do
  need "clang-$version"
  eval "flags=($(proftally flags --openmp-device --cc="clang-$version"))"
  "clang-$version" -D_GNU_SOURCE -fprofile-instr-generate \
    "$HERE/support/plugin.c" "${flags[@]}" -o program
  for pointers in device-pointers host-pointers; do
    assert_status 0 ./program "$pointers"
    assert_equal "$(counts kernel amdgcn-amd-amdhsa.default.profraw)" "10 4" "$version, $pointers"
    assert_equal "$(counts kernel default.profraw)" "5 2" "the host's profile"
  done
  rm ./*.profraw
  assert_fails "its records do not agree with its sections" ./program short
  [[ ! -e amdgcn-amd-amdhsa.default.profraw ]] || fail "a wrong profile was written"
done

echo "The real libomptarget makes the call for an image that exports what a GPU's does"
eval "flags=($(proftally flags --openmp-device --cc=clang-22))"
triple=$(clang-22 -dumpmachine)
clang-22 -c "$HERE/support/gpu_profile.s"
# Like a GPU's, this image gets no runtime of its own.
clang-22 -fopenmp "-fopenmp-targets=$triple" -Xarch_host -fprofile-instr-generate \
  "$HERE/support/regions.c" "${flags[@]/--whole-archive/-u,__llvm_write_custom_profile}" \
  -Xoffload-linker gpu_profile.o -o program
LLVM_PROFILE_FILE=real/run.profraw assert_status 0 ./program
assert_equal "$(<stderr)" "" messages
assert_equal "$(counts kernel real)" "15 6" "from three devices"
