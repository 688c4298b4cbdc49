# Without build ids, profiles find their binaries by function hashes.
# Labels: asan tsan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

echo 'int used(int n) { return n ? 1 : 0; }' >lib.c
echo 'int used(int); int main(void) { return used(0); }' >a.c
echo 'int used(int); int main(int n, char **v) { if (n > 5) return 1; return used(0); }' >b.c
echo 'int used(int); int main(void) { while (used(0)) continue; }' >idle.c
for name in a b idle; do build $name $name.c lib.c -Wl,--build-id=none; done
cp a a-copy
collect a.profraw ./a
collect b1.profraw ./b
collect b2.profraw ./b
expected='a.c 1:1 b.c 1:2 idle.c 1:0 lib.c 1:3'
assert_equal "$(hits ./*.profraw)" "$expected"
assert_same stderr /dev/null

proftally merge -o all.profdata ./*.profraw
assert_equal "$(hits all.profdata)" "$expected"
assert_same stderr /dev/null
proftally merge --text -o all.proftext ./*.profraw
assert_equal "$(hits all.proftext)" "$expected"

assert_equal "$(hits ./*.profraw --binaries=b)" 'b.c 1:2 lib.c 1:2'
assert_contains stderr 'a.profraw: found no binary with the same functions'

# Programs that nothing tells apart are named.
mkdir twins && cd twins || exit
for name in one two; do
  write_twin $name
  build $name $name.c -Wl,--build-id=none
done
collect one.profraw ./one
assert_status 0 proftally report one.profraw
assert_contains stderr one.c
assert_contains stderr two.c
