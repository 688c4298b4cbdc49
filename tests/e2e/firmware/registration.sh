# Without section bounds, registration in any order and with any gaps gives the right profile.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/firmware/support/boards.sh
source "$HERE/support/boards.sh"
need llvm-profdata-14 llvm-nm-22

echo "The compiler's own constructors, with counters and records interleaved"
use_board riscv 14 -Os
LINK=(ld.lld-22 -T "$SUPPORT/unbounded.ld")
build calls -O1 -DCONSTRUCT -fprofile-instr-generate -fcoverage-mapping
llvm-nm-22 --defined-only firmware >symbols
assert_lacks symbols __start___llvm_prf
boot
assert_equal "$(counts work console.log)" "10 3"
build calls -O1 -DCONSTRUCT -fprofile-generate
boot
extract_raw
llvm-profdata-14 merge default.profraw -o default.profdata
assert_equal "$(values call default.profdata)" "common:14 rare:6"

echo "A shuffled order"
for i in {00..99}; do
  read -r md5 _ < <(printf 'f%s' "$i" | md5sum)
  echo "__builtin_bswap64(0x${md5:0:16}),"
  echo "f$i $((10#$i + 1)) $((10#$i + 1000))" >>expected
done >hashes.inc
use_board powerpc 22 -Os
build scattered -Os -I. -DNAMES_PER_RUN=10 # records overflow the 64 runs, and names do not
boot
proftally merge --text -o - console.log | awk -v RS= -F '\n' '{ print $1, $7, $8 }' >actual
assert_same actual expected

echo "Names in too many pieces are refused"
build scattered -Os -I. -DNAMES_PER_RUN=1
boot
assert_contains console.log "proftally: no sections"
assert_lacks console.log @PRF
