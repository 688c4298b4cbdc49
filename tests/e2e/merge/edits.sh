# Filters, renaming, sparse output, weights and clashing shapes.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need llvm-profdata-22
{
  echo :ir
  small_text idle 1 0 0 && small_text both 1 0 && small_text both 2 4 && small_text old 7 1 2
  small_text new 7 10 20
  printf '%s\n' caller 3 1 9 1 0 1 2 old:5 new:4
} >p.txt
same_as_llvm --sparse p.txt
assert_lacks actual.txt idle
same_as_llvm p.txt -function='^(old|both|idle)' -no-function=i.le 2>/dev/null
assert_lacks actual.txt caller
assert_fails "invalid regular expression" proftally merge p.txt --function='(' -o out

printf '# renamed\r\n\r\nold  new\r\n' >names
proftally merge --text p.txt -r names -o renamed.txt
assert_equal "$(counts new renamed.txt)" "11 22"
assert_contains renamed.txt "new:9"
echo "one two three" >names
assert_fails "names: line 1" proftally merge p.txt --remapping-file=names -o out

assert_status 0 proftally merge --text --weighted-input=9223372036854775807,p.txt p.txt -o big.txt
assert_contains stderr "counter overflow"
assert_equal "$(counts old big.txt)" "9223372036854775808 18446744073709551613"
assert_contains big.txt "old:18446744073709551615"

small_text f 1 1 2 >two.txt
small_text f 1 1 2 3 >three.txt
assert_equal "$(counts f two.txt three.txt three.txt 2>stderr)" "2 4 6"
assert_equal "$(counts f three.txt two.txt three.txt 2>stderr)" "2 4 6"
assert_contains stderr "f: function basic block count change detected"
