# 2,000 live threads of a 30,000-function program keep every count through an abort, in 200 MB.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

ulimit -c 0
ulimit -S -s 1024 # so that the stacks fit in 32 bits
for ((i = $(repeats 30000); i > 0; i--)); do echo "int f$i(int n) { return n ? 1 : 2; }"; done >large.c
cat >>large.c <<'S'
static pthread_barrier_t all;
static void *work(void *unused) { for (int i = 0; i < 1000; i++) tick(); pthread_barrier_wait(&all); pause(); return unused; }
int main(int argc, char **argv) {
  pthread_t thread;
  pthread_barrier_init(&all, 0, atoi(argv[1]) + 1);
  for (int i = 0; i < atoi(argv[1]); i++) if (pthread_create(&thread, 0, work, 0)) return 4;
  pthread_barrier_wait(&all);
  abort();
}
S
build large "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" large.c
for threads in 8 2000; do
  assert_status 134 env PROFTALLY_COUNTERS=private LLVM_PROFILE_FILE=$threads.profraw ./large $threads 2>/dev/null
  assert_lacks stderr proftally
  assert_equal "$(entry_count tick $threads.profraw)" $((1000 * threads))
  (($(stat -c%s $threads.profraw) < 200000000)) || fail "$threads threads take $(du -h $threads.profraw)"
done
assert_sets 8.profraw 10
