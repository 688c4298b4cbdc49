# Under LLVM's names, what only LLVM handles goes to the next tool on PATH, and never in a circle.
# Labels: asan
source "${0%/*}/../../lib.sh"
need clang-22 llvm-profdata-22 llvm-cov-22
ours=$BUILD/libexec/proftally
mkdir real copy wrapper folder folder/llvm-cov
for name in llvm-profdata llvm-cov; do
  ln -s "$(command -v $name-22)" real/$name
  cp "$ours/$name" copy
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$ours/$name" >wrapper/$name
done
chmod +x wrapper/*
decoys=$ours:$PWD/folder:$PWD/copy:$PWD/wrapper:$ours
hiding() { env PATH="$decoys:$PWD/real" "$@"; }
alone() { env PATH="$decoys" "$@"; }

echo 'int main(void) { return 0; }' >main.c
clang-22 --coverage -c main.c
llvm-cov-22 gcov -t main.c >expected 2>/dev/null
assert_status 0 hiding llvm-cov gcov -t main.c
assert_same expected stdout
assert_fails "'llvm-cov gcov' is not supported" alone llvm-cov gcov main.c
assert_fails "is not supported" hiding "$BUILD/bin/proftally" cov gcov main.c

printf 'main:184019:0\n 4: 534\n' >sample.txt
assert_status 0 hiding llvm-profdata merge --text --sample sample.txt -o -
assert_same sample.txt stdout
assert_fails "--sample is not supported" alone llvm-profdata merge --sample sample.txt -o out
assert_fails "No such file" hiding llvm-profdata show --sample absent

# No option says that this is a memprof profile, and by then standard input has been read.
printf -- '---\nHeapProfileRecords:\n  - GUID: 0x1\n    AllocSites: []\n    CallSites: []\n...\n' >heap
llvm-profdata-22 merge heap -o expected
hiding llvm-profdata merge heap -o actual
assert_same expected actual
echo heap | hiding llvm-profdata merge -f - -o listed
assert_same expected listed
assert_fails "memprof profiles are not supported" alone llvm-profdata merge heap -o out
assert_fails "memprof profiles are not supported" hiding llvm-profdata merge <(cat heap) -o out

printf 'CTXP\0\0\0\0' >context
llvm-profdata-22 show context 2>expected || true
assert_status 1 hiding llvm-profdata show context
assert_same expected stderr

# Everything else stays here.
printf 'f\n1\n1\n5\n' | hiding llvm-profdata merge - --for=clang-14 -o own
assert_equal "$(counts f own)" 5
assert_fails "main.c: truncated: ends where" hiding llvm-profdata merge main.c -o out
