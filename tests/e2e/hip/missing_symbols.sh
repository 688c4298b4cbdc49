# Clang registers variables that the code object lacks, and HIP aborts if it is asked for one.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

coverage=(-O1 -fprofile-instr-generate -fcoverage-mapping)
ARCHITECTURES=(--offload-arch=gfx90a --offload-arch=gfx942)
STANDIN_DEVICES=gfx90a,gfx942,gfx1100
echo 'fun:no_such_function' >nothing.list
for driver in --offload-new-driver --no-offload-new-driver; do
  compile kernels "${coverage[@]}" "$driver"
  compile_object uses_library "${coverage[@]}" "$driver"
  compile_object only_data "${coverage[@]}" "$driver"
  compile_object second "${coverage[@]}" "$driver" -fprofile-list=nothing.list
  link program "$SUPPORT/driver.c" kernels.o uses_library.o only_data.o second.o

  # The launch on the last device fails, as nothing was built for it.
  for STANDIN_MEMORY in variables no-hsa; do
    run ./program device=1 split collect device=0 split split device=2 split
    assert_equal "$(counts split profiles/gfx90a.run.profraw)" "128 20" "$driver, $STANDIN_MEMORY"
    assert_equal "$(counts split profiles/gfx942.run.profraw)" "64 10"
    assert_equal "$(counts only_on_gfx942 profiles/gfx942.run.profraw)" 0
    assert_equal "$(counts only_on_gfx942 profiles/gfx90a.run.profraw)$(counts repeat profiles)" ""
  done
done

echo "The code object is chosen as HIP chooses it: by processor and features, or else by family"
STANDIN_DEVICES=gfx942
# has_own_function EXPECTED TARGET...
has_own_function() {
  ARCHITECTURES=("${@:2}")
  ARCHITECTURES=("${ARCHITECTURES[@]/#/--offload-arch=}")
  compile_object uses_library "${coverage[@]}" -mcode-object-version=6
  link program "$SUPPORT/driver.c" kernels.o uses_library.o
  run ./program split
  assert_equal "$(counts only_on_gfx942 profiles)" "$1" "with ${*:2}"
}
has_own_function 0 gfx9-4-generic gfx942:xnack+ gfx942:xnack-
has_own_function "" gfx9-4-generic gfx942:xnack+

# rewrite OLD NEW: changes the program, in which OLD must occur. Both have the same length.
rewrite() {
  grep -qa "$1" program || fail "the program lacks $1"
  sed -i "s/$1/$2/g" program
}
# refused MESSAGE ACTION...: the program runs unharmed, and says why a profile is missing.
refused() {
  assert_status 0 ./program "${@:2}"
  assert_contains stderr "$1"
}
# two_targets TARGET TARGET
two_targets() {
  ARCHITECTURES=("${@/#/--offload-arch=}")
  compile_object one_family "${coverage[@]}" -mcode-object-version=6
  link program "$SUPPORT/driver.c" kernels.o one_family.o
}
two_targets gfx9-generic gfx9-4-generic
run ./program split
assert_equal "$(counts only_in_family profiles)" 0 "with two families of one major version"

echo "SPIR-V comes before another family's code, and before all if it is forced"
two_targets gfx9-4-generic gfx11-generic
rewrite amdhsa--gfx11-generic amdhsa----amdgcnspirv
STANDIN_DEVICES=gfx90a refused "its device code is SPIR-V" split
HIP_FORCE_SPIRV_CODEOBJECT=1 STANDIN_ROCM=7 refused "makes HIP load its SPIR-V" device=0 collect-in-vain
run ./program split
assert_equal "$(counts only_in_family profiles)" 0 "with SPIR-V that HIP passes over"
rewrite FPIH HIPK
refused "its device code is in a kpack archive" split

ARCHITECTURES=(--offload-arch=gfx9-4-generic --offload-arch=gfx11-generic)
compile kernels "${coverage[@]}" -mcode-object-version=6
link program "$SUPPORT/driver.c" kernels.o
run ./program split
assert_equal "$(counts split profiles/gfx942.run.profraw)" "64 10" "generic code"
