# A segment is left alone while its holder may live, whatever the locks say, and used again after.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need_root
use_checked_runtime
build_script script "${PGO[@]}"
CONTAINER=(unshare --pid --fork --mount-proc)

# overlap PATTERN LAUNCHER...: a run is under way while others start and end.
overlap() {
  rm -rf out
  hold "out/$1" "${@:2}" ./script tick 1 call 10 pause tick 10 call 10
  for _ in 1 2; do
    assert_status 0 env LLVM_PROFILE_FILE="out/$1" "${@:2}" ./script tick 100 call 10
  done
  release
  assert_calls tick 211 out/*
  assert_value usual:36
}

for pattern in %m.profraw p.profraw; do
  overlap $pattern env
  assert_folded out/*
  overlap $pattern "${CONTAINER[@]}"
  assert_folded out/*
  ! has proc || overlap $pattern env FAULTS=forgetful-locks
  overlap $pattern env FAULTS=no-locks
done

# Runs that end cleanly share one segment, also from one container after another.
for _ in 1 2 3; do run boxes/%m.profraw "${CONTAINER[@]}" ./script tick 1; done
assert_folded boxes/*
for _ in 1 2 3; do run boxes/%m.profraw "${CONTAINER[@]}" ./script tick 1 _exit; done
assert_calls tick 6 boxes/*

# Each of these is process 1, and replaces the last.
for _ in 1 2 3 4 5; do run same/%p.profraw "${CONTAINER[@]}" ./script tick 1; done
assert_calls tick 1 same/1.profraw

# A program that clears its environment is still one run after exec.
if has proc; then
  run p.profraw ./script tick 1 exec /usr/bin/env -i LLVM_PROFILE_FILE=p.profraw ./script tick 2
  assert_calls tick 3 p.profraw
fi

# A reader of a pool in use never finds a count twice, or half of a change.
build_script script "${PGO[@]}" "${COMPILE[@]}"
run busy/%m.profraw ./script
: >runs
(while [[ -e busy ]]; do
  PROFTALLY_COUNTERS=private LLVM_PROFILE_FILE=busy/%m.profraw ./script threads 3 1 write
  echo >>runs
done) &
last=0
for _ in $(seq "$(repeats 200)"); do
  calls=$(entry_count main busy)
  ((last <= calls && calls <= $(wc -l <runs) + 2)) || fail "$calls runs after $last"
  last=$calls
done
kill $!

# A child that has become another program does not keep its parent's file from being replaced.
if [[ $(stat -f -c%T .) != overlayfs ]]; then
  echo '#include <unistd.h>
    int main(void) { if (!fork()) close(1), close(2), execlp("sleep", "sleep", "5", (char *)0); }' >spawner.c
  build spawner "${COVERAGE[@]}" spawner.c
  run p.profraw ./spawner
  sleep 1
  run p.profraw ./spawner
  assert_calls main 1 p.profraw
fi
