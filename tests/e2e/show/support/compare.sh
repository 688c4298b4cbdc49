# shellcheck shell=bash
# Shared by the tests of show, overlap and correlation.
need llvm-profdata-22

# same_as_llvm ARGUMENT...: both tools succeed and print the same, which is left in ./stdout.
same_as_llvm() {
  llvm-profdata-22 "$@" >expected 2>/dev/null
  assert_status 0 proftally "$@"
  [[ -s expected ]] || fail "llvm-profdata $* printed nothing"
  cmp -s expected stdout || echo "for: $*" >&2
  assert_same expected stdout
}

# profile_shapes KIND PERIOD...: writes KIND-PERIOD.profraw and .profdata; KIND is ir or front-end.
profile_shapes() {
  need clang++-22
  local period flags=(-fprofile-instr-generate)
  [[ $1 != ir ]] ||
    flags=(-O2 -fprofile-generate -ftemporal-profile -mllvm -enable-vtable-value-profiling)
  clang++-22 "${flags[@]}" -Wl,--build-id "$TESTS/e2e/show/support/shapes.cpp" -o "$1"
  for period in "${@:2}"; do
    LLVM_PROFILE_FILE=$1-$period.profraw "./$1" "$period"
    llvm-profdata-22 merge --keep-vtable-symbols "$1-$period.profraw" -o "$1-$period.profdata"
  done
}

# record NAME HASH COUNT...: one function of a text profile.
record() {
  printf '%s\n' "$1" "$2" $(($# - 2)) "${@:3}" ""
}
