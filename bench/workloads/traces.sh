#!/bin/bash
# Temporal traces of two programs, 100 runs each with varying work, and counter-only builds.
# Usage: traces.sh DIR   Writes DIR/bin and DIR/raw/PROGRAM. About 1 minute.
# Debian packages: googletest duktape-dev clang-22 libclang-rt-22-dev
set -eu
mkdir -p "$1"/{bin,raw} && cd "$1"
gtest=$(dpkg -L googletest | grep -m1 'src/googletest/googletest$')
duktape=$(dpkg -L duktape-dev | grep -m1 '/duktape\.c$')
temporal=(-w -fprofile-generate -ftemporal-profile)

# build_tests NAME FLAG...
build_tests() {
  clang++-22 "${@:2}" -I"$gtest" -I"$gtest/include" "$gtest"/src/{gtest-all,gtest_main}.cc \
    "$gtest/test/gtest_unittest.cc" -o "bin/$1"
}
build_tests googletest "${temporal[@]}"
for origin in debug-info binary; do
  build_tests "$origin" -w -g -fprofile-instr-generate -mllvm -profile-correlate="$origin"
done

cat >main.c <<'C'
#include "duktape.h"

int main(int argc, char **argv) {
  duk_context *js = duk_create_heap_default();
  for (int i = 1; i < argc; i++) duk_peval_string_noresult(js, argv[i]);
  duk_destroy_heap(js);
}
C
clang-22 "${temporal[@]}" -I"${duktape%/*}" main.c "$duktape" -lm -o bin/duktape
scripts=('JSON.parse(JSON.stringify({a: [1, 2.5]}))' '[3, 1, 2].sort().reverse().join()'
  '"a=b".replace(/(\w)=(\w)/g, "$&")' 'new Date(0).toISOString()' 'Math.sqrt(2).toFixed(3)'
  'try { null.x } catch (e) { e.stack }' 'new Float64Array(9).subarray(2).length'
  'encodeURI("a b").toUpperCase().split("%")' 'for (var k in Object.freeze({a: 1})) switch (k) {}'
  'new Proxy({}, {get: function () { return 1 }}).x' 'CBOR.decode(CBOR.encode([1]))'
  '(function f(n) { return n ? f.bind(0, n - 1)() : arguments })(3)')

mapfile -t suites < <(LLVM_PROFILE_FILE=/dev/null bin/googletest --gtest_list_tests |
  grep -oE '^[^ ]+\.( |$)' | tr -d ' ' | grep -v Death)
RANDOM=1
for run in $(seq 100 199); do
  filter=
  for _ in 1 2 3 4 5 6 7 8; do filter+="${suites[RANDOM % ${#suites[@]}]}*:"; done
  for program in googletest debug-info binary; do
    LLVM_PROFILE_FILE=raw/$program/$run.profraw "bin/$program" --gtest_filter="$filter" \
      >/dev/null 2>&1 || true
  done
  chosen=()
  for _ in 1 2 3; do chosen+=("${scripts[RANDOM % ${#scripts[@]}]}"); done
  LLVM_PROFILE_FILE=raw/duktape/$run.profraw bin/duktape "${chosen[@]}"
done
