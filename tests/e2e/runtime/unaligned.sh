# Where the counters share a page with the program's data, they are never mapped.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

# The program's own section lands between the counters and the next profile section.
cat >crowd.s <<'S'
.section __llvm_prf_cnts,"aw"
.quad 0
.section crowd,"aw"
.quad 1
.section .note.GNU-stack,""
S
echo 'void late(void) {}' >late.c
crowded() {
  clang-22 -I"$ROOT/include" "${COVERAGE[@]}" -o "$@" crowd.s "$SUPPORT/script.c" "${LINK[@]}" late.c
}

crowded plain
assert_status 0 env LLVM_PROFILE_FILE=p.profraw ./plain tick 3 fork tick 1
assert_one_message "only a clean exit writes them"
assert_calls tick 5 p.profraw
assert_folded p.profraw

crowded atomic "${COMPILE[@]}" -Wno-unused-command-line-argument
assert_status 0 env LLVM_PROFILE_FILE=p.profraw ./atomic tick 3 reset threads 2 100000
assert_calls tick 200000 p.profraw

# What the message advises.
clang-22 -I"$ROOT/include" "${COVERAGE[@]}" -o apart "${LINK[@]}" crowd.s "$SUPPORT/script.c" late.c
run_killed p.profraw ./apart tick 3 fork tick 1 kill
assert_calls tick 5 p.profraw
