# Fork handlers, unloading and ending threads come in any order, and may wait for each other.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with libraries
build libwork.so "${PGO[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
cp libwork.so libother.so

# A fork handler joins a worker that first calls the runtime, starts a thread and loads a library.
cat >joins.c <<'S'
#include <proftally/runtime.h>
static pthread_t worker;
static atomic_int stop;
static void *work(void *unused) {
  while (!stop) usleep(100);
  __llvm_profile_write_file();
  race_new_thread();
  dlclose(dlopen("./libwork.so", RTLD_NOW));
  return unused;
}
static void join(void) { stop = 1; pthread_join(worker, 0); }
static void early(void) { pthread_atfork(join, 0, 0); }
#ifdef __GLIBC__
__attribute__((used, section(".preinit_array"))) static void (*first)(void) = early;
#else /* musl runs no such array */
__attribute__((constructor)) static void first(void) { early(); }
#endif
int main(void) { pthread_create(&worker, 0, work, 0); if (fork()) wait(0); else race(0); }
S
build joins "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" joins.c
run p.profraw timeout -s KILL 60 ./joins
assert_calls tick 15000000 p.profraw

# Children are forked while another thread is inside the runtime.
cat >busy.c <<'S'
#include <proftally/runtime.h>
static void *rename_often(void *unused) {
  for (int i = 0; !finished; i++) __llvm_profile_set_filename(i % 2 ? "out/a%m.profraw" : "out/b%m.profraw");
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, rename_often, 0);
  for (int i = 0, status; i < ROUNDS; i++) {
    if (!fork()) tick(), exit(0);
    if (wait(&status), status) return 5;
  }
  finished = 1;
  pthread_join(thread, 0);
}
S
build busy "-DROUNDS=$(repeats 300)" "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" busy.c
PROFTALLY_COUNTERS=private run out/a%m.profraw timeout -s KILL 100 ./busy
assert_calls tick "$(repeats 300)" out/*

# Libraries are unloaded, in either order, while threads end. Nothing of theirs is left behind.
cat >unload.c <<'S'
static void *idle(void *unused) { return unused; }
static int mappings(void) {
  int lines = 0;
  FILE *maps = fopen("/proc/self/maps", "r");
  for (int letter; (letter = getc(maps)) != EOF;) lines += letter == '\n';
  return fclose(maps), lines;
}
#ifdef LACKS_PROC
#define pages() 0
#else
static long pages(void) { long size; FILE *file = fopen("/proc/self/statm", "r"); fscanf(file, "%ld", &size); return fclose(file), size; }
#endif
int main(void) {
  long before[2];
  for (int round = 0; round < ROUNDS; round++) {
    if (round == 20) before[0] = mappings(), before[1] = pages();
    void *both[] = {dlopen("./libwork.so", RTLD_NOW), dlopen("./libother.so", RTLD_NOW)};
    pthread_t thread;
    pthread_create(&thread, 0, idle, 0);
    ((void (*)(long))dlsym(both[0], "library_work"))(1);
    dlclose(both[round % 2]), dlclose(both[!(round % 2)]);
    pthread_join(thread, 0);
  }
  struct sigaction action;
  sigaction(SIGBUS, 0, &action);
  if (!fork()) exit(0);
  int status;
  wait(&status);
  return status || action.sa_handler != SIG_DFL ||
    (FREES && (mappings() > before[0] + 4 || pages() > before[1] + 100));
}
S
rounds=$(repeats 1500)
build with "-DROUNDS=$rounds" "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" unload.c -DFREES
clang-22 -include "$SUPPORT/race.h" unload.c -o without "-DROUNDS=$rounds" "-DFREES=(0$(if_has tidy-unloading +1))"
for host in with without; do
  run $host.pool/%m.profraw ./$host
  assert_calls library_tick $((2 * rounds)) $host.pool/*
done

# A host without the runtime exits while its threads are in a library, linked or loaded.
cat >exits.c <<'S'
static void *forever(void *work) { ((void (*)(long))work)(1L << 40); return 0; }
int main(void) {
  pthread_t thread;
  void (*work)(long) = dlsym(dlopen("./libwork.so", RTLD_NOW), "library_work");
  work(1);
  pthread_create(&thread, 0, forever, work);
  usleep(2000);
}
S
clang-22 -include "$SUPPORT/race.h" exits.c -o loaded
clang-22 -include "$SUPPORT/race.h" exits.c -Wl,--no-as-needed ./libwork.so -o linked
for _ in {1..20}; do run p.profraw ./loaded && run p.profraw ./linked; done
(($(entry_count library_tick p.profraw) > 0)) || fail "the library counted nothing"

# At exit, a library's destructor unloads a plug-in whose own destructors have run.
cat >owner.c <<'S'
#include <dlfcn.h>
static void *plugin;
void load(void) { ((void (*)(long))dlsym(plugin = dlopen("./libplugin.so", RTLD_NOW), "library_work"))(4); }
__attribute__((destructor)) static void unload(void) { dlclose(plugin); }
S
clang-22 -shared -fPIC owner.c -o libowner.so
build libplugin.so "${PGO[@]}" -shared -fPIC "$SUPPORT/library.c" -Wl,--no-as-needed ./libowner.so
echo 'void load(void); int main(void) { load(); }' >late.c
build late "${PGO[@]}" late.c ./libowner.so
run p.profraw ./late
assert_calls library_tick 8 p.profraw

# A thread writes to a standard stream that is closed, while the runtime opens the profile.
cat >closed.c <<'S'
#include <proftally/runtime.h>
static void *chatter(void *unused) { while (!finished) if (write(1, "text", 4) >= 0) _exit(5); return unused; }
int main(void) {
  pthread_t thread;
  close(1);
  pthread_create(&thread, 0, chatter, 0);
  for (int i = 0; i < 500; i++) tick(), __llvm_profile_set_filename(i % 2 ? "a.profraw" : "b.profraw");
  finished = 1;
  pthread_join(thread, 0);
}
S
build closed "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" closed.c
run a.profraw ./closed
assert_calls tick 500 a.profraw

# A host that has made the environment its own, as perl does, can still free it.
clang-22 -include "$SUPPORT/race.h" -include string.h -xc - -o freeing <<'S'
extern char **environ;
int main(void) {
  char **first = environ;
  environ = calloc(2, sizeof *environ), environ[0] = strdup("LLVM_PROFILE_FILE=freed.profraw");
  ((void (*)(long))dlsym(dlopen("./libwork.so", RTLD_NOW), "library_work"))(1);
  if (!getenv("__LLVM_PROFILE_RT_INIT_ONCE")) return 5;
  for (char **entry = environ; *entry; entry++) free(*entry);
  free(environ), environ = first;
}
S
run p.profraw ./freeing
assert_calls library_tick 2 freed.profraw

only_with glibc

# libc unloads a conversion module that was there when the runtime started.
echo '#include <iconv.h>
  iconv_t early; __attribute__((constructor)) static void start(void) { early = iconv_open("UTF-16", "KOI8-R"); }' >early.c
clang-22 -shared -fPIC early.c -o libearly.so
cat >converts.c <<'S'
#include <iconv.h>
#include <proftally/runtime.h>
extern iconv_t early;
int main(void) {
  iconv_close(early);
  for (int i = 0; i < 5; i++) iconv_close(iconv_open("UTF-32", "ISO-8859-2"));
  __llvm_profile_initialize();
  race_new_thread();
}
int __llvm_profile_runtime;
S
build converts "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" converts.c ./libearly.so
assert_mode "counters are private" PROFTALLY_COUNTERS=private ./converts
