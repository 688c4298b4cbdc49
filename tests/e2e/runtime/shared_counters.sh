# Where a child has to share its parent's counters, resets and renames lose nobody's counts.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need_root
chmod 755 "$SCRATCH"
cat >app.c <<'S'
#include <proftally/runtime.h>
#include <sys/mman.h>
static void (*volatile target)(void) = tick;
__attribute__((noinline)) static void ticks(int count) { while (count--) target(); }
int main(int argc, char **argv) {
  atomic_int *stage = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ticks(1);
  if (seteuid(65534)) return 2;
  if (!fork()) {
    ticks(10);
    if (argv[1][0] == 'c') __llvm_profile_reset_counters();
    *stage = 1;
    long count = 0;
    for (; argv[1][0] == 'n' && *stage == 1; count++) ticks(1);
    if (count) printf("%ld\n", count);
    return 0;
  }
  while (!*stage) usleep(100);
  if (argv[1][0] != 's' && seteuid(0)) return 2;
  if (argv[1][0] == 'n') usleep(2000), __llvm_profile_set_filename("out/new.profraw");
  *stage = 2;
  wait(0);
  if (argv[1][0] == 'p' || argv[1][0] == 's')
    __llvm_profile_reset_counters(), ticks(100), __llvm_profile_reset_counters(), ticks(1000);
}
S
build app "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" app.c

# The parent's first reset gives it counters of its own if it can open the file, and `still` cannot.
for case in child:11 parent:1011 still:1111; do
  rm -rf out
  assert_status 0 env LLVM_PROFILE_FILE=out/p.profraw ./app "${case%:*}"
  assert_one_message "a reset leaves the counts so far"
  assert_calls tick "${case#*:}" out/*
done

for _ in 1 2 3; do
  rm -rf out
  run out/p.profraw ./app name
  assert_calls tick $(($(cat stdout) + 11)) out/*
  assert_value tick:$(($(cat stdout) + 11))
done

if has hooks _Fork; then
  build bare "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" -xc - <<<'int main(void) { if (_Fork()) wait(0); }'
  assert_status 0 env LLVM_PROFILE_NO_MMAP=1 LLVM_PROFILE_FILE=bare.profraw ./bare
  assert_one_message "those of a child from _Fork or clone may be lost"
fi

# A child that finds no descriptor or no room shares as well, which loses nothing and is not said.
cat >limited.c <<'S'
#include <sys/resource.h>
int main(int argc, char **argv) {
  if (setrlimit(argv[1][0] == 'n' ? RLIMIT_NOFILE : RLIMIT_FSIZE, &(struct rlimit){3, 3})) return 2;
  int is_parent = fork() && fork();
  for (volatile int i = 0; i < 100000; i++) tick();
  while (is_parent && wait(0) > 0) continue;
  _exit(0);
}
S
build limited "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" limited.c
for limit in nofile fsize; do
  run $limit/%m.profraw ./limited $limit
  assert_calls tick 300000 $limit/*
done

only_with private # for the search of the code
build limited "${PGO[@]}" -include "$SUPPORT/race.h" limited.c
assert_status 0 env LLVM_PROFILE_FILE=plain.profraw ./limited nofile
assert_contains stderr "counts may be lost unless it was compiled with"
build plain "${PGO[@]}" -include "$SUPPORT/race.h" app.c
assert_status 0 env LLVM_PROFILE_FILE=plain.profraw ./plain idle
assert_one_message "counts may be lost unless it was compiled with"
