# Indexed version 14 is written and read as libLLVM 23 does, and release 0.1's files still open.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"
need clang-23 clang++-23 c++ python3
c++ -w "$HERE/programs/llvm23_merge.cpp" "$TOOLCHAINS"/23/lib/libLLVM-23.so \
  -Wl,-rpath,"$TOOLCHAINS/23/lib",--allow-shlib-undefined -o llvm23_merge

# check KIND INPUT...: both tools write the same bytes, and write them again from those.
check() {
  ./llvm23_merge "$1" theirs "${@:2}"
  proftally merge "${@:2}" -o ours
  assert_equal "$(label_of ours)" 14
  assert_same theirs ours
  proftally merge theirs -o again
  assert_same theirs again
  (($1 & TEMPORAL)) && return # LLVM exports no way to the traces of an indexed profile
  ./llvm23_merge "$1" again ours
  assert_same ours again
}
FRONT_END=1 IR=2 ENTRY_FIRST=4 CONTEXT=8 ONE_BYTE=16 TEMPORAL=128 LOOP_ENTRIES=256

# Bitmaps of 1 to 25 bytes.
for ((count = 1; count <= 65; count += 4)); do
  echo "int f$count(int a, int b) { return 0"
  for ((i = 0; i < count; i++)); do echo "+ (a > $((i % 3)) && b)"; done
  echo "; }"
  calls+="f$count(i & 3, i & 4); "
done >decisions.c
echo "int main(void) { for (int i = 0; i < 7; i++) { $calls } }" >>decisions.c
mcdc=(clang-23 -fcoverage-mapping -fcoverage-mcdc decisions.c)
profile_with p.profraw "${mcdc[@]}" -fprofile-instr-generate -Wl,--build-id
check $FRONT_END p.profraw p.profraw
assert_equal "$(profiled_functions clang-23 -fprofile-instr-use=ours decisions.c)" 18

# Release 0.1 gave each byte of a bitmap a word. It wrote this file from the text beside it.
proftally merge --text "$HERE/programs/release_0_1.profdata" -o old.txt
assert_same "$HERE/programs/release_0_1.proftext" old.txt

ir=(clang-23 -O1 -fprofile-generate "$SHAPES")
profile_with p.profraw "${ir[@]}"
check $IR p.profraw p.profraw
cp ours first.profdata
profile_with p.profraw clang-23 -O1 -fprofile-use=first.profdata -fcs-profile-generate "$SHAPES"
check $((IR | CONTEXT)) p.profraw
profile_with p.profraw "${ir[@]}" -mllvm -pgo-instrument-entry
check $((IR | ENTRY_FIRST)) p.profraw
profile_with p.profraw "${ir[@]}" -mllvm -pgo-instrument-loop-entries
check $((IR | LOOP_ENTRIES)) p.profraw
profile_with p.profraw "${ir[@]}" -mllvm -pgo-block-coverage
check $((IR | ONE_BYTE)) p.profraw
profile_with p.profraw "${ir[@]}" -mllvm -pgo-temporal-instrumentation
check $((IR | TEMPORAL)) p.profraw
profile_with p.profraw clang++-23 -O1 -fprofile-generate -mllvm -enable-vtable-value-profiling \
  "$HERE/programs/virtual.cpp"
check $IR p.profraw

for counts in "100,100,100,0,10,10,10,50,1 100,10,95,0,9,8,10,44,0" "7 7"; do
  # shellcheck disable=SC2086
  python3 "$HERE/programs/gpu_profile.py" $counts >kernel.profraw
  check $IR kernel.profraw
  check $IR kernel.profraw kernel.profraw
done
