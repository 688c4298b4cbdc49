# Objects from different compilers in one program give one valid profile.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

cat >part.c <<'S'
int PART(int n) { return n > 1 ? n : 2; }
int (*volatile CALL)(int) = PART;
int RUN(void) { return CALL(0) + CALL(1) + CALL(2); }
S
cat >main.c <<'S'
int run13(void), run16(void), run18(void), run23(void);
int main(void) { return run13() + run16() + run18() + run23() != 24; }
S
for instrument in -fprofile-instr-generate -fprofile-generate; do
  for version in 13 16 18 23; do
    need clang-$version
    clang-$version $instrument -fPIE -DPART=part$version -DCALL=call$version -DRUN=run$version \
      -c part.c -o part$version.o
  done
  build mixed $instrument part16.o main.c part13.o part23.o part18.o
  rm -rf pool
  run pool/%m.profraw ./mixed
  run pool/%m.profraw ./mixed
  for version in 13 16 18 23; do
    assert_calls run$version 2 pool/*
    if [[ $instrument == -fprofile-generate ]]; then assert_value part$version:2; fi
  done
done

# Records that no known compiler emits get a message, and the program still runs.
printf '.section __llvm_prf_data,"aw"\n.fill 40,1,255\n.section .note.GNU-stack,""\n' >odd.s
build_script odd "${COVERAGE[@]}" odd.s
assert_status 9 env LLVM_PROFILE_FILE=odd.profraw ./odd tick 1 write reset exit 9
assert_one_message "a compiler other than clang 13 to 23"
