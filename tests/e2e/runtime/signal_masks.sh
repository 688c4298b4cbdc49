# A program reads the masks that it would without the runtime, while the kernel's never block SIGBUS.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

clang-22 -w "$SUPPORT/masks.c" -o plain
./plain >expected
for link in $(if_has libraries -pie) $(if_has detours -static); do
  build counted -w "${COVERAGE[@]}" "${COMPILE[@]}" "$link" "$SUPPORT/masks.c"
  GUARDED=1 run p.profraw ./counted
  diff expected stdout || fail "the masks differ"
done

# A SIGBUS that waits while it is blocked must really be blocked. So the counts leave the file.
cat >pending.c <<'S'
int main(void) {
  sigset_t bus;
  sigemptyset(&bus), sigaddset(&bus, SIGBUS), sigprocmask(SIG_BLOCK, &bus, 0);
  tick(), raise(SIGBUS), truncate("p.profraw", 0), tick();
  return sigpending(&bus) || !sigismember(&bus, SIGBUS);
}
S
build pending "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" pending.c
only_with sigwait
assert_status 0 env LLVM_PROFILE_VERBOSE=1 LLVM_PROFILE_FILE=p.profraw ./pending
assert_contains stderr "counts stay in memory until a write or a clean exit"
assert_calls tick 2 p.profraw
