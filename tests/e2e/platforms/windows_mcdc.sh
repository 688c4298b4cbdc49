# Under wine, the MC/DC bits of clang 18 and 19 survive a kill, though their code has no bias for them.
# Labels: full
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
# shellcheck source=tests/e2e/platforms/support/windows_runtime/lib.sh
source "$HERE/support/windows_runtime/lib.sh"
need clang-18 clang-19 ld.lld-22

# shown NAME: every count and test vector of NAME.exe, from NAME.profraw.
shown() {
  proftally merge "$1.profraw" -o "$1.profdata"
  proftally cov show --show-mcdc --instr-profile="$1.profdata" "$1.exe"
}

libgcc=$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)
for release in 18 19; do
  COMPILERS[mingw]="clang-$release --target=$WINDOWS_TARGET --sysroot=/usr"
  COMPILERS[msvc]="clang-$release --target=x86_64-pc-windows-msvc"
  options=("${COVERAGE[@]}" -L"${libgcc%/*}" -fuse-ld="$(command -v ld.lld-22)")

  # Without the flags for compiling, the code is left alone, and a clean exit writes its bits.
  eval "link=($(proftally flags --link --cc="${COMPILERS[mingw]}"))"
  # shellcheck disable=SC2154 # set by eval
  ${COMPILERS[mingw]} -w "${options[@]}" "$SOURCES/decisions.c" "${link[@]}" -o plain.exe
  LLVM_PROFILE_FILE=plain.profraw assert_status 7 wine plain.exe
  shown plain >expected
  assert_contains expected "MC/DC Coverage for Decision: 100.00%"
  for level in 0 2 s; do
    build mingw killed.exe decisions.c "${options[@]}" -O$level
    run 7 killed.profraw killed.exe kill
    assert_same <(shown killed) expected
  done

  # The bits follow the profile when it moves, and a reset clears them.
  build msvc moved.exe program.c "${COVERAGE[@]}"
  run 7 first.profraw moved.exe decide TT name moved.profraw decide TF write decide FT kill
  assert_contains <(shown moved) "MC/DC Coverage for Decision: 100.00%"
  run 7 moved.profraw moved.exe decide TF reset decide TT decide FT kill
  assert_contains <(shown moved) "MC/DC Coverage for Decision: 50.00%"

  eval "compile=($(proftally flags --compile --cc="${COMPILERS[msvc]}"))"
  # shellcheck disable=SC2154 # set by eval
  ${COMPILERS[msvc]} -Werror "${COVERAGE[@]}" "${compile[@]}" -c "$TESTS/native/work.c"
done
