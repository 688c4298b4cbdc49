# Counters are private in a static program too, and atomic at the same hazards.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with private
use_checked_runtime
cat >app.c <<'S'
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <threads.h>
#include <time.h>
static _Alignas(16) char stack[1 << 16];
#define IS(name) !strcmp(argv[1], name)
int main(int argc, char **argv) {
  pid_t child = -1;
  thrd_t thread;
  timer_t timer;
  if (IS("thread")) return race_new_thread(), setuid(getuid()) || system("true");
  if (IS("c11")) thrd_create(&thread, (thrd_start_t)race, 0);
  if (IS("timer") && !timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_THREAD,
      .sigev_notify_function = (void (*)(union sigval))race}, &timer))
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, 0);
  if (IS("clone"))
    clone((int (*)(void *))race, stack + sizeof stack, CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD, 0);
  if (IS("dlopen")) return dlopen("./missing.so", RTLD_NOW), race_new_thread(), 0;
  if (IS("gs")) return syscall(SYS_arch_prctl, 0x1001, 4096), race_new_thread(), 0;
  if (IS("fork")) child = fork();
#ifndef LACKS_BARE_FORK
  if (IS("_Fork")) child = _Fork();
#endif
  race_along(child < 0 ? 2 : 1);
  if (child > 0) wait(0);
}
S
for link in -static -static-pie; do
  build app -O1 -w $link "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" app.c 2>/dev/null
  for way in {thread,c11,timer,fork}:"counters are private" {clone,_Fork}:"past libc's own calls" \
    "dlopen:is static and loads" "gs:uses the GS register"; do
    has glibc || [[ $way != dlopen* ]] || continue # musl refuses
    has _Fork || [[ $way != _Fork* ]] || continue
    assert_mode "${way#*:}" PROFTALLY_COUNTERS=private ./app "${way%%:*}"
    assert_calls tick 10000000 p.profraw
  done
done
assert_mode "cannot be watched" FAULTS=fixed-code ./app thread
assert_calls tick 10000000 p.profraw

# Its code is large, so by default it switches at its first thread, or at a tick.
assert_mode "counters are private" ./app thread
build app -O1 -w -static "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" -xc - -xnone <<'S'
int main(void) { for (int i = 0; i < 20; i++) race(0), write(1, "", 0); }
S
assert_mode "counters are private" ./app
assert_calls tick 100000000 p.profraw

only_with rust
use_rust
cat >main.rs <<'S'
#[no_mangle] #[inline(never)] fn tick() { std::hint::black_box(()); }
fn race() { for _ in 0..5_000_000 { tick() } }
fn main() { std::thread::scope(|scope| { scope.spawn(race); race() }) }
S
rustc -O -Cinstrument-coverage -Ctarget-feature=+crt-static "${RUST_FLAGS[@]}" main.rs
assert_mode "counters are private" PROFTALLY_COUNTERS=private ./main
assert_equal "$(entry_count tick p.profraw)" 10000000
