# Counters become private by themselves, and are atomic wherever that would lose counts or do harm.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with private libraries
need gdb valgrind
use_checked_runtime

# check MODE RACES OPTION...: builds standard input after race.h, and runs it both ways.
check() {
  build app -O1 -w "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" -xc - -xnone "${@:3}"
  for setting in private ""; do
    assert_mode "$1" PROFTALLY_COUNTERS="$setting" ./app
    assert_calls tick $(($2 * 5000000)) p.profraw
  done
}

library() { clang-22 -O1 -w -shared -fPIC -mfsgsbase -xc - -o "$@"; }

check "counters are private" 22 <<'S'
int main(void) { for (int i = 0; i < 20; i++) race(0); race_new_thread(); }
S
cp app plain
assert_mode "PROFTALLY_COUNTERS says so" PROFTALLY_COUNTERS=atomic ./plain
if has glibc; then mode="may not change its code"; else mode="libc cannot be watched"; fi
assert_mode "$mode" FAULTS=fixed-code ./plain
assert_calls tick 110000000 p.profraw
assert_status 0 env PROFTALLY_COUNTERS=fast ./plain
assert_one_message "can only be 'atomic' or 'private'"

# A large program switches only once it has lasted, or if the pool says that the last run did.
for ((i = 0; i < 4000; i++)); do echo "int f$i(int n) { return n > $i ? n * 3 : n & 1 ? 2 : f$i(n - 1); }"; done >large.c
echo 'int main(int argc, char **argv) { for (int i = 0; argc > 1 && i < 40; i++) { race(0); if (argc > 2) free(malloc(1)); } }' >>large.c
build large "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" large.c
assert_mode "if the run lasts" ./large
assert_mode "counters are private" ./large lasts allocates
assert_calls tick 200000000 p.profraw
assert_mode "if the run lasts" env LLVM_PROFILE_FILE=pool/%m.profraw ./large lasts
assert_mode "counters are private" env LLVM_PROFILE_FILE=pool/%m.profraw ./large
assert_mode "if the run lasts" env LLVM_PROFILE_FILE=pool/%m.profraw ./large

# Threads that start in other ways.
if has recent-glibc; then mode="libc starts a thread"; else mode="counters are private"; fi
check "$mode" 2 <<'S'
#include <time.h>
int main(void) {
  timer_t timer;
  timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_THREAD,
    .sigev_notify_function = (void (*)(union sigval))race}, &timer);
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, 0);
  race_along(2);
}
S
check "counters are private" 2 <<'S'
int main(void) {
  pthread_t thread;
  ((__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(&thread, 0, race, 0);
  race_along(2);
}
S
THREAD="CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD"
check "past libc's own calls" 2 <<S
static _Alignas(16) char stack[1 << 16];
int main(void) { clone((int (*)(void *))race, stack + sizeof stack, $THREAD, 0); race_along(2); }
S
check "makes system calls of its own" 2 <<S
static _Alignas(16) char stack[1 << 16];
int main(void) {
  __asm__ volatile("mov \$56, %%eax; syscall; test %%eax, %%eax; jnz 1f; call *%%rbx; mov \$60, %%eax; syscall; 1:"
    : : "D"($THREAD), "S"(stack + sizeof stack), "b"(race) : "rax", "rcx", "r11", "memory");
  race_along(2);
}
S
library libearly.so <<'S'
#include <pthread.h>
void *(*_Atomic job)(void *);
static void *serve(void *unused) { while (!job) continue; return job(0); }
__attribute__((constructor)) static void start(void) { pthread_t t; pthread_create(&t, 0, serve, 0); }
S
check "threads were running before" 2 ./libearly.so <<'S'
extern void *(*_Atomic job)(void *);
int main(void) { job = race; race_along(2); }
S
check "defines pthread_create" 2 <<'S'
int pthread_create(pthread_t *t, const pthread_attr_t *a, void *(*f)(void *), void *p) {
  return ((__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(t, a, f, p);
}
int main(void) { race_new_thread(); }
S
for call in $(if_has _Fork "_Fork()") "syscall(SYS_fork)"; do
  check "past libc's own calls" 2 <<<"int main(void) { pid_t child = $call; race(0); if (!child) exit(0); wait(0); }"
done

# A library's fork handler runs in the child before the runtime's, and calls back.
library libforks.so <<'S'
#include <pthread.h>
void (*job)(void);
static void in_child(void) { job(); }
__attribute__((constructor)) static void start(void) { pthread_atfork(0, 0, in_child); }
S
check "counters are private" 6 ./libforks.so <<'S'
extern void (*job)(void);
int main(void) { job = (void (*)(void))race; race(0); pid_t child = fork(); race_new_thread(); if (child) wait(0); }
S
assert_equal "$(grep -c 'counters are private' stderr)" 3 "switches, before the fork and in both processes"
check "a fork handler ran first" 2 ./libforks.so <<'S'
extern void (*job)(void);
int main(void) { job = race_new_thread; if (fork()) wait(0), _exit(0); dlopen("libm.so.6", RTLD_NOW); }
S

# A child that gets no segment shares its parent's.
check "can no longer open its profile" 2 <<'S'
#include <sys/resource.h>
int main(void) { setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3}); pid_t child = fork(); race(0); if (child) wait(0); }
S

# Others who use the GS register.
library libgs.so <<'S'
#include <immintrin.h>
static char heap[64];
int use_gs(void) { _writegsbase_u64((unsigned long)heap); return _readgsbase_u64() != (unsigned long)heap; }
S
check "libgs.so uses the GS register" 2 ./libgs.so <<'S'
int use_gs(void);
int main(void) { race(0); int wrong = use_gs(); race(0); return wrong; }
S
check "libgs.so uses the GS register" 3 <<'S'
int main(void) { race(0); int wrong = ((int (*)(void))dlsym(dlopen("./libgs.so", RTLD_NOW), "use_gs"))(); race_new_thread(); return wrong; }
S
check "uses the GS register" 2 <<'S'
int main(void) { race(0); int wrong = syscall(SYS_arch_prctl, 0x1001, 4096); race(0); return wrong; }
S
check "makes or changes code" 2 <<'S'
#include <string.h>
#include <sys/mman.h>
int main(void) {
  race(0);
  void (*set_gs)(long) = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(set_gs, "\xf3\x48\x0f\xae\xdf\xc3", 6);
  set_gs(4096);
  race(0);
}
S

# A filter that was installed past libc is not run into, and malloc keeps its address.
cat >>large.c <<'S'
__attribute__((constructor)) static void confine(void) {
  if (dlsym(RTLD_DEFAULT, "malloc") != (void *)malloc) _exit(5);
  long result = SYS_prctl;
  __asm__ volatile("syscall" : "+a"(result) : "D"(22), "S"(1) : "rcx", "r11", "memory");
  for (int i = 0; i < 20; i++) race(0), write(1, "", 0);
  __asm__ volatile("syscall" : : "a"(SYS_exit), "D"(result));
}
S
build large "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" large.c
if grep -qx $'Seccomp:\t0' /proc/self/status; then # strict mode is refused under a filter
  run p.profraw ./large
  assert_calls tick 100000000 p.profraw
fi

# Programs that read the counters see what their threads did.
for bounds in "__llvm_profile_begin_counters(), __llvm_profile_end_counters()" \
  "__start___llvm_prf_cnts, __stop___llvm_prf_cnts"; do
  check "reads its own counters" 2 <<S
extern long __start___llvm_prf_cnts[], __stop___llvm_prf_cnts[];
long *__llvm_profile_begin_counters(void), *__llvm_profile_end_counters(void);
static int has(volatile long *at, long *end) { while (at < end && *at != 10000000) at++; return at < end; }
int main(void) { race_new_thread(); return !has($bounds); }
S
done

# The runtime interrupts no system call, needs no room on a fiber's stack, and leaves masks alone.
! has recent-glibc || check "counters are private" 22 <<'S'
#include <ucontext.h>
static void *sleeper(void *unused) { exit(usleep(60000000) ? 5 : 6); }
static void fiber(void) { for (int i = 0; i < 20; i++) race(0); }
static void *masked(void *usr2) {
  sigset_t now;
  pthread_sigmask(0, 0, &now);
  if (sigismember(&now, SIGUSR1) == !!usr2 || sigismember(&now, SIGUSR2) != !!usr2 || sigismember(&now, SIGINT)) exit(7);
  return race(0);
}
int main(void) {
  static char guard_and_stack[4096 + 512];
  pthread_t threads[3];
  pthread_create(&threads[2], 0, sleeper, 0);
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){guard_and_stack + 4096, 0, 512};
  there.uc_link = &here;
  makecontext(&there, fiber, 0);
  swapcontext(&here, &there);
  for (int i = 0; i < 4096; i++) if (guard_and_stack[i]) return 8;
  sigset_t set;
  sigemptyset(&set), sigaddset(&set, SIGUSR1), pthread_sigmask(SIG_BLOCK, &set, 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  sigemptyset(&set), sigaddset(&set, SIGUSR2), pthread_attr_setsigmask_np(&attributes, &set);
  pthread_create(&threads[0], 0, masked, 0), pthread_create(&threads[1], &attributes, masked, &set);
  pthread_join(threads[0], 0), pthread_join(threads[1], 0);
}
S

# Tools that watch the program.
build_script script -gdwarf-4 "${COVERAGE[@]}" "${COMPILE[@]}"
assert_mode "emulator" valgrind -q --error-exitcode=3 ./script threads 2 1000
assert_calls tick 2000 p.profraw
assert_equal "$(grep -vc '^proftally: ' stderr)" 0 "lines from valgrind"
assert_mode "counters are private" gdb -q -batch -ex "break farewell" -ex "break copy" -ex run -ex bt \
  -ex "print usual(41)" -ex continue -ex continue --args ./script threads 2 20000000 copy 1
assert_contains stdout "in main"
assert_contains stdout "= 42"
assert_contains stdout "exited normally"
assert_calls tick 40000000 p.profraw

# A debugger puts back the byte that it found, so an update under a breakpoint cannot become atomic.
update=$(objdump -d --disassemble=farewell script | awk '/lock/ { sub(":", "", $1); print $1; exit }')
offset=$((16#$update - 16#$(nm script | awk '$3 == "farewell" { print $1 }')))
assert_status 0 env PROFTALLY_COUNTERS=private gdb -q -batch -ex "break main" -ex run \
  -ex "break *farewell + $offset" -ex continue -ex continue --args ./script tick 3 write
assert_contains stderr "cannot make the counters of this program atomic again"
assert_contains stdout "exited normally"
