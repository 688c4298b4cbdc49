# The TGZ works wherever it is unpacked and moved to, and so does its CMake package.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cmake man pkg-config
provide_compilers
package TGZ
tar xzf packages/*.tar.gz
mv proftally-* "$SCRATCH/moved here é"
check_installation "$SCRATCH/moved here é"

mkdir project
cd project || exit
mv ../sign*.c .
follow_doc recipes.md "CMake, for chosen targets" >/dev/null
assert_contains coverage.info DA:4,1
assert_contains coverage.info DA:3,0
assert_lacks coverage.info sign_test.c
