# A kill at each system call in turn leaves the file readable, with nothing half merged.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

use_checked_runtime
turn=$SHARE # where the sweep is shared, each compiler takes other calls than the last

# explore SETTING WORD...: the script ticks and calls 10 times in all, on top of an earlier run.
explore() {
  local i point=$((turn++ % SHARES - SHARES + 1)) status=137 ticks
  rm -rf start states
  mkdir states
  for ((i = 0; i < ${RUNS:=1}; i++)); do
    run start/%m.profraw ./script tick $((1000 / RUNS)) call $((1000 / RUNS))
  done
  while ((status == 137)); do
    rm -rf pool
    cp -r start pool
    status=0
    { env "$1" KILL_AT=$((point += SHARES)) LLVM_PROFILE_FILE=pool/%m.profraw \
      ./script "${@:2}" || status=$?; } 2>/dev/null
    cp pool/*.profraw "states/$point.profraw"

    # The next run finds nothing amiss, and clears up.
    run pool/%m.profraw ./script tick 100 call 100
    assert_files pool 1
    proftally merge --text -o ours.txt pool/*
    ticks=$(first_counter tick ours.txt)
    ((ticks == 1110 || (ticks == 1100 && status != 0))) || fail "$ticks ticks after call $point"
    assert_contains ours.txt "seldom:$((ticks / 10))"
  done
  assert_equal "$status" 0
  ((point > 5)) || fail "only $point calls were tried"
  as_text states/*
  assert_equal "$(first_counter tick llvm.txt)" "$(first_counter tick ours.txt)"
}

for version in 13 14 18 22; do
  need clang-$version llvm-profdata-$version
  export CC=clang-$version PROFDATA=llvm-profdata-$version
  build_script script "${PGO[@]}" "${COMPILE[@]}"
  explore FAULTS= tick 10 call 10
  explore PROFTALLY_COUNTERS=private threads 1 10
done
RUNS=2 explore FAULTS= tick 10 call 10 # which leave their slots parked
explore LLVM_PROFILE_NO_MMAP=1 tick 10 call 10
