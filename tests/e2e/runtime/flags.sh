# The flags work in a moved installation and in builds that are strict about warnings.
# Labels: asan
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

mkdir -p "moved tree/lib"
cp -r "$BUILD/bin" "moved tree"
cp -r "$BUILD/lib/proftally" "moved tree/lib"
compile=$(on_host "moved tree/bin/proftally" flags --compile --cc="env clang-22")
link=$(on_host "moved tree/bin/proftally" flags --link --cc=clang-22)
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

# As with LLVM's runtime, a program that nothing was instrumented in writes an empty profile.
build bare main.c
run p.profraw ./bare
as_text p.profraw
assert_lacks llvm.txt main

# A library exports nothing of the runtime's.
build libwork.so "${COVERAGE[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
assert_equal "$(nm -D --defined-only libwork.so | awk '$3 !~ /^library_|^__st/ { print $3 }' | xargs)" ""

assert_fails "choose --compile" proftally flags
assert_fails "choose --compile" proftally flags --rust --link
assert_fails "goes in --cc" proftally flags --link clang-22
assert_fails "no-such-compiler" proftally flags --link --cc=no-such-compiler
assert_fails "does not work as a C compiler" proftally flags --link --cc=false
assert_fails "is not clang" proftally flags --compile --cc=gcc
