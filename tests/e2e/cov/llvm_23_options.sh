# The options that llvm-cov 23 adds.
# Labels: asan
# shellcheck source=tests/e2e/cov/support/common.sh
source "$(dirname "$0")/support/common.sh"
need clang-18 python3
cat >a.c <<'CODE'
int either(int a, int b) { return a || b; }
int idle(int a, int b) { return a && b; }
int main(void) { return either(0, 0); }
CODE
echo 'int other(void) { return 1; }' | tee b.c | sed s/other/third/ >c.c

for CC in clang-18 clang-22; do
  compile app -fcoverage-mcdc a.c b.c c.c
  profile app
  cov show app a.c -show-mcdc -show-mcdc-non-executed-vectors >listing
  assert_equal "$(grep -E 'xecuted|None|\{ [TF]' listing | tr -d '| ' | head -n 6 | sort | xargs)" \
    "1{F,F=F} 1{T,-=T} 2{F,T=T} Executed: Executed: Notexecuted:"
  cov export app -show-mcdc-non-executed-vectors | python3 -c '
import json, sys
for record in json.load(sys.stdin)["data"][0]["files"][0]["mcdc_records"]:
    print(*sorted("%d%d" % (v["executed"], v["result"]) for v in record[-1]), end=";")' >vectors
  assert_equal "$(cat vectors)" "01 01 10;00 00 01;"
  assert_equal "$(total mcdc app -show-mcdc-non-executed-vectors)" 0/4
done
cov show app -format=html -show-mcdc -show-mcdc-non-executed-vectors >page
assert_equal "$(grep -c '>not run<' page)" 5

cov report app -show-function-summary=false >table
assert_lacks table Functions
assert_contains table Regions

files() { cov export app -format=lcov "$@" | sed -n 's|^SF:.*/||p' | xargs; }
assert_equal "$(files '-include-filename-regex=/a\.c$' '-include-filename-regex=/c\.c$')" "a.c c.c"
assert_equal "$(files '-include-filename-regex=/[ab]\.c$' '-ignore-filename-regex=/a\.c$')" b.c
assert_equal "$(files '-include-filename-regex=/[ab]\.c$' b.c c.c)" b.c
