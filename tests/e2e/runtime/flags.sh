# The flags work in a moved installation and in builds that are strict about warnings.
# Labels: asan
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

mkdir -p "moved tree/lib"
cp -r "$BUILD/bin" "moved tree"
cp -r "$BUILD/lib/proftally" "moved tree/lib"
compile=$("moved tree/bin/proftally" flags --compile --cc="env clang-22")
link=$("moved tree/bin/proftally" flags --link --cc=clang-22)
[[ $compile$link != *"$BUILD"* ]] || fail "the flags name the old place"

printf 'int main(void) { return 0; }\n' >main.c
printf '.section .note.GNU-stack,""\n' >empty.S
strict="clang-22 -fprofile-instr-generate -fcoverage-mapping -Werror $compile"
eval "$strict -Weverything -std=c89 -pedantic -c main.c"
eval "$strict -Weverything -x c++ -c main.c -o cxx.o"
eval "$strict -c empty.S"
eval "$strict main.o empty.o $link -o main"
run p.profraw ./main
assert_calls main 1 p.profraw
assert_lacks llvm.txt pt_thread_bias

# A program that nothing was instrumented in writes nothing.
build bare main.c
run bare.profraw ./bare
[[ ! -e bare.profraw ]] || fail "an uninstrumented program wrote a profile"

# A library exports nothing of the runtime's but its stand-ins, and asks for nothing private.
build libwork.so "${COVERAGE[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
nm -D libwork.so | awk '$1 == "U" { print $2 }' >needed
assert_lacks needed __pthread_create
assert_equal "$(nm -D --defined-only libwork.so | awk '$3 !~ /^library_|^__st/ { print $3 }' | xargs)" \
  "pthread_create thrd_create"

assert_fails "choose --compile" proftally flags
assert_fails "choose --compile" proftally flags --rust --link
assert_fails "goes in --cc" proftally flags --link clang-22
assert_fails "no-such-compiler" proftally flags --link --cc=no-such-compiler
assert_fails "does not work as a C compiler" proftally flags --link --cc=false
assert_fails "is not clang" proftally flags --compile --cc=gcc
