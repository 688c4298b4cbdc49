# Machines that share a folder never map the same file.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need_root
only_with linux proc
use_checked_runtime
build_script script "${PGO[@]}"
cat >on <<'S'
#!/bin/sh
echo "$1" >"$1.id"
FAULTS=network exec unshare --mount sh -c 'mount --bind "$0.id" /proc/sys/kernel/random/boot_id && exec "$@"' "$@"
S
chmod +x on

for machine in one two one two; do run new/pool/%m.profraw ./on $machine ./script tick 1; done
assert_files new/pool 2
assert_calls tick 4 new/pool/*

# The host name is trusted where the user has chosen it.
for machine in one two; do run named/%h-%m.profraw ./on $machine ./script tick 1; done
assert_files named 1

# Without %m a run joins one on its own machine, and keeps out of another's, also where it is local.
hold plain/p.profraw ./on one ./script tick 1 pause tick 1
run plain/p.profraw ./on one ./script tick 10
for launcher in "./on two" env; do
  # shellcheck disable=SC2086
  assert_status 0 env LLVM_PROFILE_FILE=plain/p.profraw $launcher ./script tick 100
  assert_one_message "cannot join another machine"
done
release
assert_calls tick 12 plain/p.profraw
assert_calls tick 212 plain/*
run plain/p.profraw ./on two ./script tick 5
assert_calls tick 5 plain/p.profraw

# Where every lock is granted, runs keep out of each other's files.
for _ in {1..12}; do
  FAULTS=network,sham-locks LLVM_PROFILE_FILE=sham/%m.profraw ./script tick 1000 call 10 2>>sham.err &
done
wait
assert_files sham 12
assert_calls tick 12000 sham/*
assert_equal "$(grep -c "cannot lock" sham.err)" 11 messages
