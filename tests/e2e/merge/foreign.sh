# Other kinds of profile are refused by name, and kinds of instrumentation do not mix.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/programs/common.sh"

need clang-22 llvm-profdata-22
printf 'main:184019:0\n 4: 534\n' >sample.txt
llvm-profdata-22 merge --sample sample.txt -o sample.bin
printf '\x81rforpm\xff\0\0\0\0\0\0\0\0' >heap.memprofraw
printf 'CTXP\0\0\0\0' >context.ctxprof
cat >heap.yaml <<'YAML'
---
HeapProfileRecords:
  - GUID: 0x1
    AllocSites: []
    CallSites: []
...
YAML
llvm-profdata-22 merge heap.yaml -o heap.profdata

for file in sample.txt sample.bin; do
  assert_fails "$file: sample profiles are not supported" proftally merge "$file" -o out
done
for file in heap.memprofraw heap.yaml heap.profdata; do
  assert_fails "$file: memprof profiles are not supported" proftally merge "$file" -o out
done
assert_fails "contextual profiles are not supported" proftally merge context.ctxprof -o out
assert_fails "--sample is not supported" proftally merge --sample sample.txt -o out

profile_with ir.profraw clang-22 -fprofile-generate "$SHAPES"
profile_with front.profraw clang-22 -fprofile-instr-generate "$SHAPES"
assert_fails "front.profraw: has front-end instrumentation" \
  proftally merge --failure-mode=all ir.profraw ir.profraw front.profraw -o out
assert_contains stderr "but ir.profraw has IR"
