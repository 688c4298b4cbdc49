# What an older llvm-profdata reads in its own raw profiles, it also reads in our output.
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

for version in 13 16 17 18 19; do
  need "clang-$version" "llvm-profdata-$version"
  profile_with p.profraw "clang-$version" -O1 -fprofile-generate "$SHAPES"
  "llvm-profdata-$version" merge --text p.profraw p.profraw -o expected.txt
  proftally merge --for="clang-$version" p.profraw p.profraw -o ours.profdata 2>/dev/null
  "llvm-profdata-$version" merge --text ours.profdata -o actual.txt
  assert_same expected.txt actual.txt
  assert_contains actual.txt "twice:180"

  "llvm-profdata-$version" merge p.profraw p.profraw -o theirs.profdata
  proftally merge --text theirs.profdata -o actual.txt
  assert_same expected.txt actual.txt
done
