# Each kind of instrumentation gives llvm-profdata 22's bytes, from raw, indexed and text inputs.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22 clang++-22 llvm-profdata-22

# check TEXT_TO_FIND COMPILER ARGUMENTS...
check() {
  profile_with p.profraw "${@:2}"
  LLVM_PROFILE_FILE=q.profraw ./p.profraw.exe
  same_as_llvm p.profraw
  same_as_llvm p.profraw --weighted-input=3,q.profraw
  assert_contains actual.txt "$1"
  llvm-profdata-22 merge p.profraw q.profraw -o expected.profdata
  proftally merge --for=clang-22 p.profraw q.profraw -o actual.profdata
  assert_same expected.profdata actual.profdata
  cp actual.txt p.txt
  same_as_llvm expected.profdata
  same_as_llvm --sparse p.txt p.txt
}

ir=(clang-22 -O1 -fprofile-generate "$SHAPES")
check "twice:360" "${ir[@]}"
check "twice:360" "${ir[@]}" -m32
check ":entry_first" "${ir[@]}" -mllvm -pgo-instrument-entry
check ":instrument_loop_entries" "${ir[@]}" -mllvm -pgo-instrument-loop-entries
check ":single_byte_coverage" "${ir[@]}" -mllvm -pgo-block-coverage
check ":single_byte_coverage" "${ir[@]}" -mllvm -pgo-function-entry-coverage
check "Bitmap" clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc "$SHAPES" \
  -mllvm -enable-name-compression=false

profile_with first.profraw "${ir[@]}"
proftally merge first.profraw -o first.profdata
check ":csir" clang-22 -O1 -fprofile-use=first.profdata -fcs-profile-generate "$SHAPES"
llvm-profdata-22 merge p.profraw first.profdata -o expected.profdata
proftally merge --format-version=13 p.profraw first.profraw -o actual.profdata
# Functions of one name are in another order, so the bytes are equal only through both summaries.
cmp -n $((72 + 2 * 448)) expected.profdata actual.profdata
same_as_llvm p.profraw first.profdata

check "IPVK_VTableTarget" clang++-22 -O1 -fprofile-generate -mllvm -enable-vtable-value-profiling \
  "$HERE/programs/virtual.cpp"
proftally merge --keep-vtable-symbols p.profraw -o kept.profdata
same_as_llvm --keep-vtable-symbols kept.profdata
assert_contains actual.txt "_ZTV8Triangle:25"
