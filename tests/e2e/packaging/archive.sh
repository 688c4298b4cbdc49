# The TGZ works wherever it is unpacked and moved to, and so do its CMake package and Cargo runs.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cargo cmake man pkg-config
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

mkdir -p ../crate/src && cd ../crate || exit
printf '[package]\nname = "one"\nversion = "0.1.0"\n[workspace]\n' >Cargo.toml
printf '%s\n' '/// ```' '/// one::one();' '/// ```' 'pub fn one() {}' >src/lib.rs
assert_status 0 proftally run --format=lcov -- cargo test --offline --doc
assert_contains stdout DA:4,1
