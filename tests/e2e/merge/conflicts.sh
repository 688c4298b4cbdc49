# A warning of a mismatch or an overflow names the input, and text has more than one spelling.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"
need clang-22

small_text f 1 5 6 >long.txt
small_text f 1 5 >short.txt
small_text g 1 7 >other.txt
for order in "long.txt other.txt short.txt long.txt" "other.txt short.txt long.txt"; do
  for threads in 1 3; do
    # shellcheck disable=SC2086
    assert_status 0 proftally merge -j$threads $order -o out
    assert_contains stderr "short.txt: f: function basic block count change"
  done
done

printf 'f\n1\n2\n5\n6\n$%s\n0x29\n0x1\n' 0x2 >bits.txt
assert_status 0 proftally merge --text long.txt bits.txt -o -
assert_contains stderr "long.txt: f: function bitmap size change"
assert_contains stdout 0x29

small_text f 1 18446744073709551000 1 >huge.txt
proftally merge huge.txt -o huge.profdata
assert_status 0 proftally merge -j1 long.txt huge.txt huge.profdata long.txt -o out
assert_contains stderr "huge.profdata: f: counter overflow"

profile_with first.profraw clang-22 -fprofile-instr-generate "$SHAPES"
cp first.profraw heavy.profraw
assert_status 0 proftally merge first.profraw --weighted-input=$((1 << 62)),heavy.profraw -o out
assert_contains stderr "heavy.profraw: "

printf ':ir\nf\n1\n1\n9\n1\n1\n1\n3\n0:5\n8:6\n0:4\n' >twice.txt
assert_equal "$(proftally merge --text twice.txt -o - | grep '^[08]:' | xargs)" "0:9 8:6"
