# Nor does a truncated profile kill a host that dealt with signals before the runtime came, or past it.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with libraries
ulimit -c 0
COUNTED=("${COVERAGE[@]}" "${COMPILE[@]}")
echo 'void tick(void) {} void work(void) { for (int i = 0; i < 7; i++) tick(); }' >library.c
# Where hooks cannot outlast their library, that must stay.
staying=()
has late-hooks || staying=("-Wl,-z,nodelete")
build libwork.so "${staying[@]}" -shared -fPIC "${COUNTED[@]}" library.c
echo 'void unused(void) {}' | clang-22 -shared -fPIC -Wl,--hash-style=sysv -xc - -o libold.so
clang-22 -w "$SUPPORT/late_host.c" -Wl,--no-as-needed ./libold.so -o host

# survives MESSAGE COMMAND...
survives() {
  rm -f p.profraw
  assert_status 0 env LLVM_PROFILE_VERBOSE=1 LLVM_PROFILE_FILE=p.profraw "${@:2}"
  assert_contains stderr "$1"
  assert_equal "$(entry_count tick p.profraw)" 7 "calls after ${*:2}"
}

GUARDED="was truncated" IN_MEMORY="counts stay in memory until a write or a clean exit"
survives "$GUARDED" ./host handler
! has unloading late-hooks || survives "$GUARDED" ./host unload
for way in running poll epoll read $(if_has sigwait sigwait); do
  survives "$(has proc late-hooks && echo "$GUARDED" || echo "$IN_MEMORY")" ./host "$way"
done
survives "$IN_MEMORY" ./host write # which a signal would cut short

# A library's constructor starts such a thread before the program's runtime.
clang-22 -shared -fPIC -xc - -o libearly.so <<'S'
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
pthread_t early;
void (*_Atomic task)(void);
static void *run(void *unused) { while (!task) usleep(100); return task(), unused; }
__attribute__((constructor)) static void start(void) {
  sigset_t all, old;
  sigfillset(&all), pthread_sigmask(SIG_SETMASK, &all, &old);
  pthread_create(&early, 0, run, 0), pthread_sigmask(SIG_SETMASK, &old, 0);
}
S
build early "${COUNTED[@]}" library.c ./libearly.so -xc - <<'S'
#include <pthread.h>
#include <unistd.h>
extern pthread_t early;
extern void (*_Atomic task)(void);
void work(void);
int main(void) { truncate("p.profraw", 0), task = work, pthread_join(early, 0); }
S
survives "$(has proc late-hooks && echo "$GUARDED" || echo "$IN_MEMORY")" ./early

# The search of the code finds a system call that no hook sees.
only_with private
build raw "${COUNTED[@]}" library.c -xc - <<'S'
#include <unistd.h>
void work(void);
int main(void) {
  static long all = -1;
  __asm__ volatile("mov $14, %%eax; xor %%edi, %%edi; xor %%edx, %%edx; mov $8, %%r10d; syscall"
                   : : "S"(&all) : "rax", "rcx", "rdx", "rdi", "r10", "r11");
  truncate("p.profraw", 0), work();
}
S
survives "$IN_MEMORY" ./raw

# CPython, with an instrumented library. Its counts still survive a kill.
[[ -z ${RUNTIME_TARGET:-} ]] || exit 0
need python3
cat >host.py <<'S'
import ctypes, faulthandler, os, signal, threading
def count():
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    blocked.set()
    loaded.wait()
    os.truncate("p.profraw", 0) if truncates else None
    library.work()
truncates = "TRUNCATE" in os.environ
blocked, loaded = threading.Event(), threading.Event()
worker = threading.Thread(target=count)
worker.start()
blocked.wait()
library = ctypes.CDLL("./libwork.so")
faulthandler.enable()
loaded.set()
worker.join()
if not truncates:
    os.kill(os.getpid(), signal.SIGKILL)
S
survives "$GUARDED" TRUNCATE=1 python3 host.py
rm p.profraw
run_killed p.profraw python3 host.py
assert_calls tick 7 p.profraw
