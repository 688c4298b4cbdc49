# With no compiler flag and no %c, counts and values survive any way of ending.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

ulimit -c 0
build_script script "${PGO[@]}"
for ending in kill:137 term:143 abort:134 _exit:0 "exec /bin/true:0"; do
  read -ra words <<<"${ending%:*}"
  assert_status "${ending#*:}" env LLVM_PROFILE_FILE=p.profraw \
    ./script tick 5 call 100 copy 20 "${words[@]}" 2>/dev/null
  assert_calls tick 5 p.profraw
  assert_value usual:90
  assert_value seldom:10
  assert_value 17:1
done

# A program that replaces itself with another instrumented one is still one run.
run p.profraw ./script tick 5 exec ./script tick 2
assert_calls tick 7 p.profraw
assert_folded p.profraw

mkdir elsewhere
run p.profraw ./script tick 1 chdir elsewhere close tick 2 call 10
assert_calls tick 3 p.profraw
assert_calls farewell 1 p.profraw
assert_folded p.profraw
assert_files elsewhere 0

# The exit comes from a thread with the smallest stack.
cat >small.c <<'S'
#include <limits.h>
static void *leave(void *unused) { tick(), exit(0); }
int main(void) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes), pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  return pthread_create(&thread, &attributes, leave, 0) || pthread_join(thread, 0) || 1;
}
S
build small -w "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" small.c
run p.profraw ./small
assert_calls tick 1 p.profraw
