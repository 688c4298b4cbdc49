# A reader waits while the runtime changes a profile, but not for ever, and then lets go at once.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need python3
lock() { python3 "$HERE/programs/lock.py" "$@"; }
build_sign
collect whole.profraw ./sign
cp whole.profraw live.profraw

assert_status 0 lock finish whole.profraw live.profraw proftally merge live.profraw -o merged
assert_equal "$(entry_count main merged)" 1
assert_status 0 lock finish whole.profraw live.profraw proftally show --all-functions live.profraw
assert_contains stdout "Functions shown: 2"
assert_status 0 lock finish whole.profraw live.profraw \
  proftally cov export -format=lcov sign -instr-profile=live.profraw
assert_contains stdout FNDA:1,main

assert_status 0 lock hold live.profraw proftally merge live.profraw live.profraw -o merged
assert_equal "$(entry_count main merged)" 2

# The pipe opens when the merge has read the file and is still running.
mkfifo second
{ lock take live.profraw && cat whole.profraw; } >second &
assert_status 0 proftally merge -j1 live.profraw second -o merged
assert_equal "$(entry_count main merged)" 2
