# Device counts are exact, complete and saved once, across units, devices and ways to read them.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/hip/support/hip.sh
source "$HERE/support/hip.sh"

coverage=(-O1 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc)
ARCHITECTURES+=(--offload-arch=gfx942)
compile kernels "${coverage[@]}"
compile second "${coverage[@]}"
link program -rdynamic "$SUPPORT/driver.c" kernels.o second.o

for STANDIN_MEMORY in no-hsa objects variables; do
  run ./program split repeat
  assert_equal "$(counts split profiles)" "64 10" "a kernel, with $STANDIN_MEMORY"
  assert_equal "$(counts odd_or_even profiles)" "10 5" "a function that is no kernel"
  assert_equal "$(counts never_launched profiles)" 0 "a kernel that never ran"
  assert_equal "$(counts repeat profiles)" "64 128 6 126 6" "a second unit"
  assert_equal "$(entry_count launch_split profiles/run.profraw)" 1 "the host's own profile"
  assert_equal "$(calls rejected)" 0 "reads outside known variables"
done
# Each unit's table, version, records, counters, uniform counters and names; and one's bitmaps.
assert_equal "$(calls copy)" 13 "copies"

echo "Reports find the device's map in the host binary"
proftally merge profiles -o merged.profdata
proftally cov export -format=lcov -instr-profile=merged.profdata program "$SUPPORT/kernels.hip" >cov.info
proftally report profiles --binaries=. --all-sources --format=lcov -o report.info
for info in cov.info report.info; do
  sed -n '/^SF:.*kernels.hip/,/^end_of_record/p' "$info" >lines
  for line in DA:6,10 DA:7,5 DA:13,64 DA:14,10 DA:17,0 DA:24,1; do
    grep -qx "$line" lines || fail "$info lacks $line"
  done
done
proftally cov show -show-mcdc -instr-profile=merged.profdata program "$SUPPORT/second.hip" >shown
assert_contains shown "MC/DC Coverage for Decision: 100.00%"

echo "Only the devices in use are read, each into its architecture's file"
STANDIN_DEVICES=gfx90a,gfx1030,gfx942,gfx90a,gfx90a
run ./program split device=2 split device=3 stream device=0 split
assert_equal "$(cd profiles && echo *)" "gfx90a.run.profraw gfx942.run.profraw run.profraw"
assert_equal "$(counts split profiles/gfx90a.run.profraw)" "128 20"
assert_equal "$(counts split profiles/gfx942.run.profraw)" "64 10"
assert_equal "$(sed -n 's/^copy //p' hip.log | sort -u | xargs)" "0 2 3" "devices read"

echo "A program that never touches a GPU does not start HIP"
run ./program
[[ ! -e hip.log ]] || fail "HIP was started"
assert_equal "$(cd profiles && echo *)" run.profraw

echo "Every launch counts once"
run ./program split collect collect split fork device=3 collect
assert_equal "$(counts split profiles)" "128 20" "with collections and a fork"
run ./program device=0 split-at-exit split
assert_equal "$(counts split profiles)" "128 20" "with a launch from an exit handler"
run ./program device=2 split-unseen device=0 split
assert_equal "$(counts split profiles)" "128 20" "with a launch that bypasses the runtime"

echo "A plain name holds the last run, and %m adds runs up"
for pattern in "run 64" "%m 192"; do
  rm -rf profiles
  for _ in 1 2 3; do LLVM_PROFILE_FILE=profiles/${pattern% *}.profraw ./program split; done
  assert_equal "$(entry_count split profiles)" "${pattern#* }" "$pattern"
  assert_equal "$(entry_count launch_split profiles)" "$((${pattern#* } / 64))" "the host's, $pattern"
done
