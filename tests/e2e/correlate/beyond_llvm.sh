# Split DWARF, MC/DC bitmaps and other compilers give what an ordinary profile would hold.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/build.sh"

need clang++-{16,23}

# expect_ordinary FLAG NAME: correlating NAME.profraw gives the contents of ordinary.profraw.
expect_ordinary() {
  proftally merge --text ordinary.profraw -o expected
  assert_status 0 proftally merge --text "$1=$2" "$2.profraw"
  assert_same expected stdout
  assert_same /dev/null stderr
}

build_and_run ordinary "" -fprofile-instr-generate
build_and_run split debug-info -fprofile-instr-generate -gsplit-dwarf
expect_ordinary --debug-info split
rm ./*other.dwo
assert_fails ".dwo file" proftally merge --text --debug-info=split split.profraw

mcdc=(-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc)
build_and_run ordinary "" "${mcdc[@]}"
build_and_run sections binary "${mcdc[@]}"
expect_ordinary --binary-file sections
assert_contains stdout "Bitmap Byte Values"
CXX=clang++-23 build_and_run newest debug-info "${mcdc[@]}"
expect_ordinary --debug-info newest

CXX=clang++-16 build_and_run ordinary "" -fprofile-generate
CXX=clang++-16 build_and_run old "" -fprofile-generate -mllvm -debug-info-correlate
expect_ordinary --debug-info old
