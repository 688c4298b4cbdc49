# What ran before a fork is counted once, whatever the pattern and however the child ends.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

build_script script "${PGO[@]}" "${COMPILE[@]}"
for pattern in plain %p %m %c %c%m %4m; do
  rm -rf out
  run "out/p$pattern.profraw" ./script tick 10 call 10 fork tick 1 fork tick 1
  assert_calls tick 16 out/*
  assert_value usual:9
  assert_files out 1
  assert_folded out/*
done

run_killed p.profraw ./script tick 10 fork tick 1 kill
assert_calls tick 12 p.profraw

run p.profraw ./script tick 10 fork reset tick 1
assert_calls tick 2 p.profraw

run p.profraw ./script threads 3 100 forking-thread 1000
assert_calls tick 4300 p.profraw
assert_folded p.profraw

# The same where counts stay in memory.
LLVM_PROFILE_NO_MMAP=1 run p.profraw ./script tick 10 call 10 fork tick 1
assert_calls tick 12 p.profraw
assert_value usual:9
assert_folded p.profraw
