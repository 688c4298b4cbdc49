# Writing, dumping, resetting and renaming give the same counts atomic, private and in memory.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

build_script script "${PGO[@]}" "${COMPILE[@]}"

# expect TICKS WORD...
expect() {
  for pattern in p.profraw %m.profraw; do
    rm -rf out
    run "out/$pattern" ./script "${@:2}"
    assert_calls tick "$1" out/*
    assert_folded out/*
  done
}

for setting in PROFTALLY_COUNTERS={atomic,private} LLVM_PROFILE_NO_MMAP=1; do
  export "${setting?}"
  expect 4 tick 1 write tick 1 write tick 1 write tick 1 write
  size=$(stat -c%s out/*)
  expect 4 tick 4
  assert_equal "$(stat -c%s out/*)" "$size" "size without the writes"
  expect 4 tick 1 write reset tick 1 write reset tick 2 write reset
  expect 5 tick 9 reset tick 2 dump tick 9 reset tick 3 dump tick 9
  expect 3 tick 3 write shell 'rm out/*' reset tick 3

  # A new name gets the counts so far, and the file that was never asked for goes.
  rm -rf out
  run out/first.profraw ./script tick 2 call 10 name out/second.profraw tick 1
  assert_files out 1
  assert_calls tick 3 out/second.profraw
  assert_value usual:9
  run out/a.profraw ./script tick 2 write name out/b.profraw tick 1 dump name out/c.profraw reset \
    tick 5
  assert_calls tick 2 out/a.profraw
  assert_calls tick 3 out/b.profraw
  assert_calls tick 5 out/c.profraw

  # The file object gets everything, and the named file nothing.
  rm -rf out
  run out/p.profraw ./script tick 2 object object.profraw tick 1 write tick 1
  assert_calls tick 4 object.profraw
  : >merged.profraw
  for _ in 1 2 3; do run out/p.profraw ./script call 10 merging-object merged.profraw write; done
  assert_folded merged.profraw
  assert_value usual:27
  [[ -z $(find . -path './out/*') ]] || fail "the named file was written"
done

unset LLVM_PROFILE_NO_MMAP PROFTALLY_COUNTERS
run_killed p.profraw ./script tick 2 name renamed.profraw tick 1 kill
assert_calls tick 3 renamed.profraw
run %cp.profraw ./script tick 2 dump tick 1
assert_calls tick 3 p.profraw

# A collector that moves the file away gets what was written, and the rest comes in a new one.
run p.profraw ./script tick 2 write shell 'mv p.profraw taken.profraw' tick 3
assert_calls tick 2 taken.profraw
assert_calls tick 3 p.profraw

# A program that defines this variable gets a profile only when it asks.
echo 'int __llvm_profile_runtime;' >manual.c
build_script manual "${COVERAGE[@]}" manual.c
run asked.profraw ./manual tick 1
[[ ! -e asked.profraw ]] || fail "a profile was written unasked"
run asked.profraw ./manual tick 1 write tick 1
assert_calls tick 1 asked.profraw

# A name that the program chose outranks the environment's.
cat >chosen.c <<'S'
#include <proftally/runtime.h>
int main(void) { __llvm_profile_set_filename("chosen.profraw"); __llvm_profile_initialize_file(); }
S
build chosen "${COVERAGE[@]}" chosen.c
run p.profraw ./chosen
assert_calls main 1 chosen.profraw

# Merging into something that is no profile leaves it alone.
echo "no profile" >given
assert_status 0 ./script merging-object given
assert_one_message "Not a valid profile; these counts are not saved"
assert_equal "$(cat given)" "no profile"

# A program that reads the counters sees its own run, also in a pool and after it has written.
cat >reader.c <<'S'
#include <proftally/runtime.h>
long *__llvm_profile_begin_counters(void), *__llvm_profile_end_counters(void);
__attribute__((no_profile_instrument_function)) static void show(void) {
  long sum = 0;
  for (long *at = __llvm_profile_begin_counters(); at < __llvm_profile_end_counters(); at++) sum += *at;
  printf("%ld ", sum);
}
int main(void) { show(); __llvm_profile_write_file(); __llvm_profile_reset_counters(); show(); }
S
build reader "${COVERAGE[@]}" reader.c
for _ in 1 2; do run readers/%m.profraw ./reader; done
assert_equal "$(cat stdout)" "1 0 "
assert_calls main 2 readers/*
