# A full disk or a kill leaves the old output, and nothing else.
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

mkdir out
awk 'BEGIN { for (i = 0; i < 20000; i++) printf "f%d\n1\n1\n1\n", i }' >big.txt
echo old >out/p.profdata
chmod 640 out/p.profdata

with_small_disk() { (ulimit -f 64 && trap '' XFSZ && exec "$@"); }
assert_fails "out/p.profdata: File too large" with_small_disk proftally merge big.txt -o out/p.profdata
killed_while_writing() { (ulimit -f 64 -c 0 && exec "$@"); }
killed_while_writing proftally merge big.txt -o out/p.profdata 2>/dev/null && fail "was not killed"
assert_equal "$(ls -A out) $(cat out/p.profdata)" "p.profdata old"
assert_fails "No space left" proftally merge big.txt -o /dev/full
assert_fails "nowhere/p: No such file" proftally merge big.txt -o nowhere/p

ln -s out/p.profdata link
proftally merge big.txt -o link
assert_equal "$(ls -A out) $(stat -c %a out/p.profdata) $(counts f7 out/p.profdata)" "p.profdata 640 1"
