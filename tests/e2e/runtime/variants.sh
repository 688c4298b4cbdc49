# Bitmaps, one-byte counters, timestamps, relocation and correlation.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need clang-18 llvm-profdata-18

# like_llvm "MERGE OPTIONS" OPTION...: killed runs in a pool give what LLVM's clean runs give.
like_llvm() {
  local merge
  read -ra merge <<<"$1"
  rm -rf ours theirs
  build_script script "${@:2}" "${OURS[@]}"
  run_killed ours/%m.profraw ./script decide TT fork decide FT kill
  run ours/%m.profraw ./script decide TF
  "${PROFDATA:-llvm-profdata-22}" merge --text "${merge[@]}" ours/* --function=decide -o ours.txt 2>/dev/null
  on_host "${CC:-clang-22}" -I"$ROOT/include" "${@:2}" "$SUPPORT/script.c" -o script
  run theirs/%p.profraw ./script decide TT decide FT decide FT decide TF
  "${PROFDATA:-llvm-profdata-22}" merge --text "${merge[@]}" theirs/* --function=decide -o theirs.txt 2>/dev/null
  assert_contains ours.txt decide
  assert_same ours.txt theirs.txt
}

OURS=()
like_llvm "" "${COVERAGE[@]}" -fcoverage-mcdc
assert_contains ours.txt "Bitmap"
like_llvm "" "${COVERAGE[@]}" -mllvm -enable-single-byte-coverage
like_llvm "" "${COVERAGE[@]}" -fcoverage-mcdc -fprofile-continuous
like_llvm "" -fprofile-generate -mllvm -pgo-block-coverage
like_llvm "" -O2 -fcs-profile-generate
like_llvm --debug-info=script -g -fprofile-generate -mllvm -profile-correlate=debug-info \
  -mllvm -disable-vp
like_llvm --binary-file=script "${COVERAGE[@]}" -mllvm -profile-correlate=binary
OURS=("${COMPILE[@]}")
like_llvm "" "${COVERAGE[@]}" -fcoverage-mcdc

# Flags that earlier runs set stay in the pool, and out of this run's buffer and renamed file.
decided() { as_text "$@" && sed -sn '/^decide$/,/^$/p' ours.txt llvm.txt | grep .; }
for flags in -fcoverage-mcdc "-mllvm -enable-single-byte-coverage"; do
  rm -rf flags.pool
  # shellcheck disable=SC2086
  build_script flags "${COVERAGE[@]}" $flags
  run alone.profraw ./flags decide FT
  run flags.pool/%m.profraw ./flags decide TT
  for _ in 1 2 3; do run_killed flags.pool/%m.profraw ./flags decide TF kill; done
  run flags.pool/%m.profraw ./flags decide FT buffer buffer.profraw name renamed.profraw
  assert_equal "$(decided buffer.profraw)" "$(decided alone.profraw)"
  assert_equal "$(decided renamed.profraw)" "$(decided alone.profraw)"
  run flags.pool/%m.profraw ./flags decide TT write reset decide FT buffer buffer.profraw
  assert_equal "$(decided buffer.profraw)" "$(decided alone.profraw)"
  run flags.pool/%m.profraw ./flags decide TT
  assert_equal "$(segments flags.pool/*)" 2
  run all.profraw ./flags decide TT decide TF decide TF decide TF decide TT decide FT decide TT
  assert_equal "$(decided flags.pool/*)" "$(decided all.profraw)"
done

# A function keeps the time of its first call, whichever thread made it.
build_script timed -fprofile-generate -mllvm -pgo-temporal-instrumentation "${COMPILE[@]}"
run p.profraw ./timed decide TT threads 2 1 copy 1 tick 1 decide TT
assert_calls tick 3 p.profraw
assert_equal "$(grep -m1 '^main,' llvm.txt | grep -oE 'decide|\btick\b|copy' | xargs)" "decide tick copy"

# Only its bitmaps tell clang 18's records from clang 19's. --cc says it where no comment does.
build_18() { clang-18 -I"$ROOT/include" "${COVERAGE[@]}" -fno-ident "$SUPPORT/script.c" -o "$@"; }
read -ra link_18 <<<"$(proftally flags --link --cc=clang-18)"
build_18 with_bitmaps -fcoverage-mcdc "${LINK[@]}" 2>/dev/null
build_18 with_cc "${link_18[@]}"
for program in with_bitmaps with_cc; do
  run_killed p.profraw ./$program tick 2 kill
  PROFDATA=llvm-profdata-18 assert_calls tick 2 p.profraw
done
