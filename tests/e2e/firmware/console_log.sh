# Dumps are found in logs as terminals save them, and a damaged one is named.
# Labels: asan
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/firmware/support/boards.sh
source "$HERE/support/boards.sh"

use_board powerpc 22 -Os
build calls -O1 -fprofile-instr-generate -fcoverage-mapping
boot
grep -v '^raw:' console.log >clean.log

{
  printf '\xef\xbb\xbf\0\xff boot\r\n'
  sed 's/^/[12:00:01.250] uart0: \x1b[32m/; s/$/\x1b[0m\r\n\r\nbattery [ok]\r/' clean.log
} >"séance 1.log"
assert_equal "$(counts work "séance 1.log")" "10 3" "with noise"
tr '\n' '\r' <clean.log >cr.log
assert_equal "$(counts work cr.log)" "10 3" "with CR alone"
cat clean.log clean.log >two_boots.log
assert_equal "$(counts work two_boots.log cr.log)" "30 9" "three boots in two logs"

# damaged EDIT MESSAGE
damaged() {
  sed -E "$1" clean.log >damaged.log
  assert_fails "$2" proftally merge damaged.log -o out.profdata
  assert_contains stderr damaged.log
  [[ ! -e out.profdata ]] || fail "an output was written"
}
first="profile dump 1, which starts on line 1, is damaged"
damaged 3d "$first: line 3 is out of sequence"
damaged '2s/ ff/ fe/' "has a checksum that does not match"
damaged '3s/.{9}$/watchdog: kicked/' "$first: line 3 is garbled"
damaged 1d "profile dump 1 is damaged: its start is missing before line 1"
damaged "5,\$d" "$first: line 4 is its last"
damaged '/begin 0001/,/end /{/end /d}' "profile dump 2"
assert_fails "profile dump 2" proftally report damaged.log --binaries=.
assert_equal "$(counts work --failure-mode=all damaged.log clean.log 2>/dev/null)" "10 3"
