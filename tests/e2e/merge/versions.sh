# Each clang uses the default output in full, and the profiles of all of them merge together.
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

for version in 9 $CLANG_VERSIONS; do
  need "clang-$version"
  profile_with "front$version.profraw" "clang-$version" -fprofile-instr-generate "$SHAPES"
  profile_with "ir$version.profraw" "clang-$version" -fprofile-generate "$SHAPES"
  for kind in front ir; do
    assert_status 0 proftally merge "$kind$version.profraw" "$kind$version.profraw" -o out.profdata
    assert_equal "$(cat stderr)" "" "messages for clang $version"
    assert_equal "$(entry_count twice out.profdata)" 180 "calls of twice with clang $version"
    assert_equal "$(profiled_functions "clang-$version" -fprofile-instr-use=out.profdata "$SHAPES")" 8 \
      "functions with counts ($kind, clang $version)"
  done
done

# Every compiler finds the sum of all runs, although 22 and 23 hash large functions differently.
rm front9.profraw
proftally merge front*.profraw -o all.profdata
for version in 13 21 22 23; do
  assert_equal "$(profiled_functions "clang-$version" -fprofile-instr-use=all.profdata "$SHAPES")" 8
done
assert_equal "$(entry_count large1 all.profdata)" 1100
proftally merge ir*.profraw -o all.profdata
assert_equal "$(label_of all.profdata)" 5
