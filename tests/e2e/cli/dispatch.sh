# The program answers to its own name and to LLVM's, and says what is wrong with a command line.
# Labels: asan
source "${0%/*}/../../lib.sh"

assert_status 0 proftally --help
assert_contains stdout "merge"
assert_status 0 "$BUILD/libexec/proftally/llvm-profdata" --version
assert_contains stdout "LLVM version 22"
assert_fails "unknown command 'report'" "$BUILD/libexec/proftally/llvm-profdata" report -x
assert_fails "no command given" proftally
assert_fails "unknown option '--nonsense'" proftally merge --nonsense
