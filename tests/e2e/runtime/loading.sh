# Counters are private in a program that loads libraries, and in those, unless one is a hazard.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with private libraries
use_checked_runtime
export PROFTALLY_COUNTERS=
library() { clang-22 -O1 -w -shared -fPIC -mfsgsbase -xc - -o "$@"; }
program() { build app -O1 -w -rdynamic "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" -xc - -xnone "$@"; }

# Threads count in the program and in a library, while another library comes and goes.
build libwork.so -O1 "${COVERAGE[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
cp libwork.so libother.so
program <<'S'
static void (*work)(long);
static void *both(void *unused) { work(2000000); return race(0); }
int main(void) {
  work = dlsym(dlopen("./libwork.so", RTLD_NOW), "library_work");
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, both, 0);
  for (int i = 0; i < 200; i++) {
    void *other = dlopen("./libother.so", RTLD_NOW);
    ((void (*)(long))dlsym(other, "library_work"))(1);
    dlclose(other);
  }
  for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
  race_new_thread();
}
S
for setting in private ""; do
  assert_mode "counters are private" PROFTALLY_COUNTERS=$setting ./app
  assert_contains stderr "updates in ./libwork.so"
  assert_calls tick 20000000 p.profraw
  assert_calls library_tick 8000400 p.profraw
done

# check MODE: loads libnew.so, whose constructor starts a thread that races, and races along.
program <<'S'
void *(*job)(void *) = race;
int main(void) { race(0); if (!dlopen("./libnew.so", RTLD_LAZY)) return 2; race_along(3); }
S
check() {
  library libnew.so -include "$SUPPORT/race.h" -Dtick=unused_tick
  assert_mode "$1" ./app
  assert_calls tick 15000000 p.profraw
}
START='extern void *(*job)(void *); static _Alignas(16) char stack[1 << 16]; __attribute__((constructor)) static void start(void)'
THREAD="CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD"
check "counters are private" <<<"$START { pthread_t thread; pthread_create(&thread, 0, job, 0); }"
check "past libc's own calls" <<<"$START { clone((int (*)(void *))job, stack + sizeof stack, $THREAD, 0); }"
check "libnew.so makes system calls of its own" <<S
$START {
  __asm__ volatile("mov \$56, %%eax; syscall; test %%eax, %%eax; jnz 1f; call *%%rbx; mov \$60, %%eax; syscall; 1:"
    : : "D"($THREAD), "S"(stack + sizeof stack), "b"(job) : "rax", "rcx", "r11", "memory");
}
S

# A library that loads another still searches its own path.
mkdir hidden
library hidden/libhidden.so <<<'int hidden;'
program <<'S'
int main(int argc, char **argv) { void *(*load)(char *) = dlsym(dlopen("./libloads.so", RTLD_NOW), "load"); return !load(argv[1]); }
S
echo '#include <dlfcn.h>
  void *volatile handle; void *load(char *name) { return handle = dlopen(name, RTLD_NOW); }' >loads.c
library libloads.so <loads.c
assert_mode "counters are private" ./app libm.so.6
! has glibc || assert_mode "search path of its own" ./app "\$ORIGIN/hidden/libhidden.so"
for tags in $(if_has glibc enable disable); do
  library libloads.so "-Wl,-rpath,$PWD/hidden,--$tags-new-dtags" <loads.c
  assert_mode "search path of its own" ./app libhidden.so
  assert_mode "counters are private" ./app ./hidden/libhidden.so
done

# A library that was loaded before the runtime started is unloaded before the switch.
library libearly.so <<'S'
#include <dlfcn.h>
void *early; __attribute__((constructor)) static void start(void) { early = dlopen("./hidden/libhidden.so", RTLD_NOW); }
S
program ./libearly.so <<'S'
extern void *early;
int __llvm_profile_runtime;
void __llvm_profile_initialize(void);
int main(void) { dlclose(early); __llvm_profile_initialize(); race_new_thread(); }
S
assert_mode "counters are private" ./app
assert_calls tick 10000000 p.profraw

# Threads load, unload, fork and count all at once, with fork handlers that run first and count too.
library libhandlers.so <<'S'
#include <pthread.h>
void (*job)(void);
static void handle(void) { job(); }
__attribute__((constructor)) static void start(void) { pthread_atfork(handle, handle, handle); }
S
program ./libhandlers.so <<'S'
#include <sys/mman.h>
extern void (*job)(void);
static atomic_long *truth;
static void *some(void *unused) { for (int i = 0; i < 2000; i++) tick(); *truth += 2000; return unused; }
static void *count(void *unused) { while (finished < 4) some(0); return unused; }
static void *load(void *name) {
  for (int i = 0; i < 50; i++) {
    void *library = dlopen(name, RTLD_NOW);
    ((void (*)(long))dlsym(library, "library_work"))(100);
    dlclose(library), dlopen("./missing.so", RTLD_NOW);
  }
  return finished++, name;
}
static void *forks(void *unused) {
  for (int i = 0, status; i < 30; i++) {
    pthread_t thread;
    pid_t child = fork();
    if (!child) pthread_create(&thread, 0, some, 0), some(0), pthread_join(thread, 0), _exit(0);
    if (waitpid(child, &status, 0), status) abort();
  }
  return finished++, unused;
}
int main(void) {
  truth = mmap(0, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  job = (void (*)(void))some;
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, i < 2 ? load : forks, i ? "./libwork.so" : "./libother.so");
  count(0);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
  printf("%ld\n", *truth);
}
S
PROFTALLY_COUNTERS=private run pool/%m.profraw ./app
assert_calls tick "$(cat stdout)" pool/*
assert_calls library_tick 20000 pool/*
