# Any number of ranks writes what one machine writes, from real profiles of mixed versions.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

mkdir "raw é"
for version in 14 21 22; do
  need "clang-$version"
  "clang-$version" -w -fprofile-instr-generate "$TESTS/e2e/merge/programs/shapes.c" -o program
  for run in $(seq 7); do LLVM_PROFILE_FILE="raw é/$run $version.profraw" ./program; done
done
proftally merge "raw é/1 22.profraw" -o indexed.profdata
printf '3,indexed.profdata\r\n\r\nraw é\r\n' >list

same_as_one_machine 8 indexed.profdata "raw é/1 14.profraw" # most ranks get nothing
same_as_one_machine 8 -f list
assert_equal "$(entry_count main actual)" 24
same_as_one_machine 3 "raw é" --weighted-input=5,indexed.profdata --sparse --no-function=thrice
same_as_one_machine 1 "raw é" --text

cluster 2 -f - -o piped <list
proftally merge -f list -o expected
assert_same expected piped

# A sum that takes several messages.
awk 'BEGIN { for (i = 0; i < 40000; i++) printf "function_with_a_long_name_%d\n1\n1\n%d\n\n", i, i }' >large
same_as_one_machine 2 large large
assert_equal "$(counts function_with_a_long_name_39999 actual)" 79998

assert_status 0 cluster 3 --help
assert_equal "$(grep -c -e --node-local stdout)" 1 "copies of the help"
assert_contains stdout --weighted-input
assert_status 0 cluster 3 --dump-input-file-list -f list
assert_same stdout <(proftally merge --dump-input-file-list -f list)
