# Writing, forking and exiting while other threads count and come and go.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

cat >busy.c <<'S'
#include <proftally/runtime.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>
static atomic_long ticks;
static atomic_int stop;
__attribute__((noinline)) void tick(void) { ticks++; }
static void (*volatile call)(void) = tick;
static void *some(void *unused) { for (int i = 0; i < 1000; i++) call(); return unused; }
static void *churn(void *unused) {
  for (pthread_t thread; !stop; pthread_join(thread, 0)) pthread_create(&thread, 0, some, 0);
  return unused;
}
void quit(int number) { exit(number != SIGALRM); }
int main(int argc, char **argv) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, churn, 0);
  if (argc > 1) { /* exits from a signal handler, at some point in some thread */
    sigset_t set; /* in a static program exit needs a lock of the unwinder, which pthread_exit takes */
    sigemptyset(&set), sigaddset(&set, SIGALRM);
    if (!getauxval(AT_BASE)) pthread_sigmask(SIG_BLOCK, &set, 0);
    signal(SIGALRM, quit);
    ualarm(atoi(argv[1]), 0);
    pthread_exit(0);
  }
  for (int i = 0; i < 40; i++) {
    __llvm_profile_write_file();
    if (fork() == 0) {
#ifdef LACKS_BUSY_FORK
      void *(*volatile routine)(void *) = some;
      exit(routine(0) != 0);
#endif
      pthread_create(&threads[0], 0, some, 0);
      exit(pthread_join(threads[0], 0));
    }
    wait(0);
  }
  stop = 1;
  for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
  printf("%ld\n", ticks + 40 * 1000);
}
S
build busy "${PGO[@]}" "${COMPILE[@]}" busy.c
for setting in PROFTALLY_COUNTERS={,private} LLVM_PROFILE_NO_MMAP=1; do
  run p.profraw env "$setting" timeout 60 ./busy
  assert_calls tick "$(cat stdout)" p.profraw
  assert_value "tick:$(cat stdout)"
  assert_folded p.profraw
done

for delay in $(seq 100 50 2000); do run pool/%m.profraw timeout 60 ./busy "$delay"; done
assert_calls quit 39 pool/*

# Counts that are in memory move to new pages at each rename.
build renaming "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" -xc - <<'S'
#include <proftally/runtime.h>
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, race, 0);
  while (!finished) __llvm_profile_set_filename("unused.profraw"), __llvm_profile_set_filename("renamed.profraw");
}
S
LLVM_PROFILE_NO_MMAP=1 run p.profraw ./renaming
assert_calls tick 5000000 renamed.profraw
