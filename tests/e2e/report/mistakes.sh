# First-time mistakes get a message that says what to do next.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

assert_fails "proftally run -- COMMAND" proftally report
assert_fails "found no profiles in '.'" proftally report .
assert_fails 'nothing: No such file' proftally report nothing

build_sign
collect p.profraw ./sign
assert_fails 'pass it as --binaries=sign' proftally report p.profraw sign
assert_fails 'nowhere: No such file' proftally report p.profraw --binaries=nowhere
mkdir empty
assert_fails '--binaries=DIR says where' proftally report p.profraw --binaries=empty

head -c -12 p.profraw >cut.profraw
assert_fails '--failure-mode=all' proftally report p.profraw cut.profraw
assert_equal "$(files p.profraw cut.profraw --failure-mode=all)" sign.c
assert_contains stderr 'skipped 1 of 2'
: >empty.profraw
assert_fails 'proftally flags --link' proftally report empty.profraw

echo kept >report.txt
build_sign -O1
assert_fails 'sign seems to have been rebuilt since, so run it again' \
  proftally report p.profraw -o report.txt
assert_contains report.txt kept

build_sign -fno-coverage-mapping
collect p.profraw ./sign
assert_fails 'sign has no coverage mapping; rebuild it with -fcoverage-mapping' proftally report p.profraw

clang-22 -fprofile-generate sign.c -o sign
collect p.profraw ./sign
assert_fails 'a PGO profile' proftally report p.profraw
assert_contains stderr '-fprofile-instr-generate -fcoverage-mapping'
