# A damaged input is named with its cause, adds nothing, and leaves the old output alone.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22
profile_with good.profraw clang-22 -O1 -fprofile-generate "$SHAPES"
head -c -12 good.profraw >cut.profraw # inside the value data
echo old >out

assert_fails "cut.profraw: truncated" proftally merge good.profraw{,,} cut.profraw -o out
assert_contains stderr "--failure-mode=all"
assert_equal "$(cat out)" old
assert_status 0 proftally merge --failure-mode=all cut.profraw good.profraw{,,} -o out
assert_equal "$(tail -n 1 stderr)" "warning: 1 of 4 inputs was skipped"
proftally merge good.profraw{,,} -o expected
assert_same expected out
assert_fails "no profile can be merged" proftally merge --failure-mode=all cut.profraw -o out
assert_status 0 proftally merge --failure-mode=warn cut.profraw -o nothing

touch empty1.profraw empty2.profraw
assert_status 0 proftally merge empty?.profraw good.profraw{,,} nothing -o out
assert_equal "$(wc -l <stderr)" 1
assert_contains stderr "skipped 2 empty files"
assert_contains stderr "killed"
assert_same expected out

# patched OFFSET BYTES: a copy of the good profile with some bytes replaced.
patched() {
  cp good.profraw bad.profraw
  printf '%b' "$2" | dd of=bad.profraw bs=1 seek="$1" conv=notrunc status=none
}
patched 8 '\x63'
assert_fails "bad.profraw: raw profile version 99 is not supported" proftally merge bad.profraw -o out
patched 30 '\x7f' # the number of records
assert_fails "truncated" proftally merge good.profraw bad.profraw -o out
patched 180 '\x7f' # the first record's counter offset; the build id stays the same
assert_fails "outside the counter section" proftally merge good.profraw bad.profraw -o out
patched $((160 + 8 * 64 + 7)) '\x7f' # the first counter
assert_fails "above 2^56" proftally merge good.profraw bad.profraw -o out
assert_fails "missing.profraw: No such file" proftally merge missing.profraw -o out
assert_fails "not a profile" proftally merge good.profraw.exe -o out
assert_same expected out
