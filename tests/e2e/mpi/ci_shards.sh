# The manual's sharded merge, which needs no MPI, counts and reports as a single merge does.
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/library/support/common.sh"

need clang++-22
clang++-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -Wl,--build-id \
  "$TESTS/e2e/library/support/subject.cpp" -o program
for run in 1/a 1/b 2/a 3/a 3/b; do LLVM_PROFILE_FILE=profiles-$run.profraw ./program; done
follow_doc clusters.md "Shards in CI"

assert_equal "$(entry_count main all.profdata)" 5
report=(proftally report --binaries=. --all-sources --format=lcov)
"${report[@]}" all.profdata -o sharded.info
"${report[@]}" profiles-* -o single.info
assert_same single.info sharded.info
