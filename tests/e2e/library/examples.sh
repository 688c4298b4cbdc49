# Every example in the library's manual compiles, runs and prints what the page shows.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cmake pkg-config
provide_compilers
use_prefix "$BUILD"
follow_doc library.md

proftally merge --sparse a.profraw --weighted-input=10,b.profraw -o expected.profdata
assert_same expected.profdata demo.profdata
