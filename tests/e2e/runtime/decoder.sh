# The decoder agrees with objdump on the length of every instruction in libraries full of assembly.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need objdump
cat >lengths.c <<'S'
#include "os/x86_64_decode.h"
#include <stdio.h>
#include <stdlib.h>
int main(void) { /* each line has one instruction's bytes */
  long count = 0, wrong = 0;
  for (char line[256]; fgets(line, sizeof line, stdin); count++) {
    uint8_t bytes[PT_DECODER_REACH] = {0};
    unsigned size = 0;
    for (char *at = line, *end; bytes[size] = strtol(at, &end, 16), end != at; at = end) size++;
    unsigned waits = bytes[0] == 0x9b && size > 1; /* objdump joins FWAIT to what follows */
    if (waits + pt_decode(bytes + waits).size != size && wrong++ < 20) fputs(line, stderr);
  }
  printf("%ld %ld\n", count, wrong);
}
S
clang-22 -O1 -I"$ROOT/runtime" lengths.c -o lengths
for name in libc.so.6 libm.so.6 libmvec.so.1 libstdc++.so.6; do
  objdump -d --insn-width=16 "$(clang-22 -print-file-name=$name)"
done | awk -F'\t' 'NF == 3 && $3 !~ /bad|\.byte/ { print $2 }' | ./lengths >result
read -r count wrong <result
((count > 500000)) || fail "only $count instructions"
assert_equal "$wrong" 0 "wrong lengths"
