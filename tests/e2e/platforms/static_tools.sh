# The static program links without a warning, and works where there is nothing else.
source "${0%/*}/../../lib.sh"
source "$HERE/support/stand_in.sh"

need clang-22 readelf unshare
build_for --quick static
assert_lacks "$SCRATCH/build.log" warning
assert_lacks <(readelf -ld "$CROSS/bin/proftally") INTERP

mkdir -p empty/bin
cp "$CROSS/bin/proftally" empty/bin
cd empty || exit
printf 'int main(int argc, char **argv) {\n  if (argc > 1)\n    return 1;\n}\n' >main.c
clang-22 -static -g -fprofile-instr-generate -fcoverage-mapping -fcoverage-compilation-dir=/ \
  -Wl,--build-id main.c -o app
alone() { unshare --map-root-user --root=. /bin/proftally "$@"; }
unshare --map-root-user true || missing "a user namespace"

assert_status 0 alone run --write=html:pages --write=snapshot:all.tally -- ./app
assert_contains stdout '3 of 4'
assert_contains pages/coverage/main.c.html argc
assert_status 0 alone report all.tally --exclude-line='ret(urn)? 1' --fail-under-lines=100
alone merge .proftally -o actual
proftally merge .proftally -o expected
assert_same expected actual
