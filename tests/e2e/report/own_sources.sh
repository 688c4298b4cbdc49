# System and dependency sources are left out unless asked for.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

mkdir -p vendor/project/{.git,src,third_party,build/_deps} elsewhere
echo 'static int d(void) { return 0; }' >elsewhere/outside.h
cd vendor/project || exit
echo 'static int a(void) { return 0; }' >third_party/vendored.h
echo 'static int b(void) { return 0; }' >build/_deps/fetched.h
cat >src/main.c <<'C'
#include <assert.h>
#include "../third_party/vendored.h"
#include "../build/_deps/fetched.h"
#include "../../../elsewhere/outside.h"
int main(void) { assert(1); return a() + b() + d(); }
C
cd build || exit
build p ../src/main.c -mllvm -system-headers-coverage
collect p.profraw ./p
assert_equal "$(files p.profraw)" main.c
assert_contains stderr 'left out 1 source file outside'
assert_equal "$(files p.profraw --all-sources)" 'outside.h fetched.h main.c vendored.h assert.h'
assert_equal "$(files p.profraw --all-sources --ignore-filename-regex='\.h$')" main.c
assert_equal "$(files p.profraw --source-root=../third_party)" vendored.h
assert_fails 'every source file is left out' proftally report p.profraw --ignore-filename-regex=.
assert_status 0 proftally report p.profraw --format=cobertura
assert_contains stdout 'filename="src/main.c"'

# Built in one checkout, and reported in another.
cd "$SCRATCH/work" || exit
mkdir first second second/.git
(cd first && build_sign && collect p.profraw ./sign)
cp first/* second
cd second || exit
assert_equal "$(files p.profraw)" sign.c
rm -r ../first
assert_status 0 proftally report p.profraw --path-equivalence="${PWD%/*}/first,$PWD" --format=cobertura
assert_contains stdout 'filename="sign.c"'
assert_same stderr /dev/null
