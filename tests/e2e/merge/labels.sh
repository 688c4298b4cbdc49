# Overriding the label says what is left out, and refuses what would silently lose functions.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-21 clang-22 llvm-profdata-22
for version in 21 22; do
  profile_with "$version.profraw" "clang-$version" -fprofile-instr-generate -Wl,--build-id "$SHAPES"
done
label() {
  proftally merge "$@" -o out.profdata 2>stderr
  label_of out.profdata
}
assert_equal "$(label 21.profraw)" 12
assert_equal "$(label 22.profraw)" 13
assert_equal "$(label 21.profraw --for=clang-23)" 12
assert_equal "$(label 22.profraw --for=clang-23)" 14
assert_equal "$(label 21.profraw --for=clang-14)" 7
assert_contains stderr "cannot hold binary ids"
assert_equal "$(proftally show --binary-ids out.profdata | tail -n 1)" \
  "$(llvm-profdata-22 show --binary-ids 21.profraw | tail -n 1)" "the id in a version 7 file"

assert_fails "would lose 5 of 8 functions" proftally merge 22.profraw --for=clang-21 -o refused
assert_fails "would lose" proftally merge 21.profraw --format-version=13 -o refused
assert_fails "would lose" proftally merge 21.profraw --format-version=5 -o refused
assert_fails "5 to 14" proftally merge 21.profraw --format-version=4 -o refused
assert_fails "clang-9 to clang-23" proftally merge 21.profraw --for=gcc -o refused
[[ ! -e refused ]] || fail "a refused merge left a file"

# With one large function, clang 22's profile could as well be clang 21's. Both must find it.
proftally merge --text --function='main|ice|large1' 22.profraw -o few.txt 2>/dev/null
grep -v '^LARGE(large[2-5]' "$SHAPES" | sed 's/large[2-5](i)/0/g' >few.c
assert_equal "$(label few.txt --for=clang-21)" 12
for version in 21 22; do
  assert_equal "$(profiled_functions "clang-$version" -fprofile-instr-use=out.profdata few.c)" 4
done
llvm-profdata-22 merge --text out.profdata -o listed.txt
assert_same few.txt listed.txt

printf 'f\n1\n1\n5\n%s\n0x3\n' "\$1" >bitmap.txt
assert_equal "$(label bitmap.txt)" 11
assert_equal "$(label bitmap.txt --format-version=10)" 10
assert_contains stderr "cannot hold MC/DC bitmaps"
