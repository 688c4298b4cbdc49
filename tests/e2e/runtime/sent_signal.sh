# A SIGBUS that is sent to a program that blocks it arrives when it would without the runtime.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with sigwait
ulimit -c 0
on_host clang-22 -w "$SUPPORT/sent.c" -o plain
waits=(sigsuspend ppoll pselect sigpause others_blocked)
! has linux || waits+=(epoll_pwait)
for link in $(if_has libraries -pie) $(if_has detours -static); do
  build sent -w "${COVERAGE[@]}" "${COMPILE[@]}" "$link" "$SUPPORT/sent.c"
  for time in early late; do
    for way in "${waits[@]}" still_blocked sigwait signalfd; do
      run p.profraw timeout -s KILL 60 ./sent "$way" $time
      assert_equal "$(cat stdout)" "$(./plain "$way" $time)" "after $way, $time, with $link"
      assert_equal "$(entry_count main p.profraw)" 1
    done
    for way in sigsuspend sigpause; do
      assert_status 135 timeout -s KILL 60 ./sent $way $time default 2>/dev/null
    done
  done
done
