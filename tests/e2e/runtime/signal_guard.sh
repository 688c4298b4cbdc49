# A truncated profile kills no kind of program, however that sets a handler for SIGBUS or blocks it.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with libraries # the static program is among the others
ulimit -c 0
COUNTED=("${COVERAGE[@]}" "${COMPILE[@]}")
echo 'int try_way(char **); int main(int argc, char **argv) { return try_way(argv + 1); }' >main.c
clang-22 -w -fPIC -c "$SUPPORT/signals.c" main.c
echo 'void tick(void) {} void work(void) { for (int i = 0; i < 7; i++) tick(); }' >library.c
clang-22 "${COUNTED[@]}" -fPIC -c library.c

build dynamic main.o signals.o library.o
build static -static main.o signals.o library.o 2>/dev/null
build libfirst.so -shared -fPIC "${COUNTED[@]}" -xc - <<<'void first(void) {}'
for sanitizer in $(sanitizers); do # with a library that does not count after the truncation
  build "$sanitizer" -w -fsanitize="$sanitizer" main.c "$SUPPORT/signals.c" library.o -Wl,--no-as-needed ./libfirst.so
done

# A host without the runtime, whose second library counts.
build libwork.so -shared library.o
clang-22 main.o signals.o -Wl,--no-as-needed ./libwork.so ./libfirst.so -o foreign
! has sanitizers memory ||
  clang-22 -w -fsanitize=memory main.c "$SUPPORT/signals.c" -Wl,--no-as-needed ./libwork.so ./libfirst.so -o foreign_memory

# Such a host loads the library as it runs.
clang-22 signals.o -xc - -o late <<'S'
#include <dlfcn.h>
int try_way(char **);
static void (*loaded)(void);
void work(void) { loaded(); }
int main(int argc, char **argv) { loaded = dlsym(dlopen("./libwork.so", RTLD_NOW), "work"); return try_way(argv + 1); }
S

# A library that is loaded later does it, in its constructor.
clang-22 -shared -fPIC signals.o -xc - -o libsignals.so <<'S'
extern char **words;
int try_way(char **), result;
__attribute__((constructor)) static void start(void) { result = try_way(words); }
S
build loading -rdynamic library.o -xc - <<'S'
#include <dlfcn.h>
char **words;
int main(int argc, char **argv) { return words = argv + 1, *(int *)dlsym(dlopen("./libsignals.so", RTLD_NOW), "result"); }
S

survives() {
  rm -f p.profraw
  assert_status 0 env LLVM_PROFILE_FILE=p.profraw "$@"
  assert_contains stderr "${SAYS:-was truncated}"
  assert_equal "$(entry_count tick p.profraw)" 7 "calls after $*"
}

# Libraries come and go in such a host. Without hooks they hand the handler on to each other.
cp libfirst.so libsecond.so
clang-22 -xc - -o handing <<'S'
#include <dlfcn.h>
#include <unistd.h>
int main(void) {
  void *first = dlopen("./libfirst.so", RTLD_NOW), *library = dlopen("./libwork.so", RTLD_NOW);
  void *second = dlopen("./libsecond.so", RTLD_NOW);
  dlclose(first), dlclose(second), truncate("p.profraw", 0);
  ((void (*)(void))dlsym(library, "work"))();
}
S
SAYS=$(has late-hooks || echo "counts stay in memory") survives LLVM_PROFILE_VERBOSE=1 ./handing
survives PROFTALLY_COUNTERS=atomic ./handing

# Without the digit for signal 33, which glibc takes over in any program that starts a thread.
inheritance=(/bin/sed 's/^\(SigIgn:........\)[0-9a-f]/\1-/; /^Sig[BI]/!d' /proc/self/status)
clang-22 main.o signals.o -xc - -o plain <<<'void work(void) {}'
programs=(dynamic foreign loading)
with_detours=(static)
for sanitizer in $(sanitizers); do with_detours+=("$sanitizer"); done
! has sanitizers memory || with_detours+=(foreign_memory)

# Where the hooks cannot reach a program, it is kept away from the file.
unhooked=()
if has late-hooks; then programs+=(late); else unhooked+=(late); fi
if has detours; then programs+=("${with_detours[@]}"); else unhooked+=("${with_detours[@]}"); fi
for program in "${unhooked[@]}"; do
  for way in sigaction pthread_sigmask; do
    SAYS="counts stay in memory" survives LLVM_PROFILE_VERBOSE=1 "./$program" $way
  done
done

for program in "${programs[@]}"; do
  for way in sigaction signal sigset sigignore own_handler sighold $(if_has linux syscall_action) $(if_has glibc sysv_signal); do
    survives "./$program" "$way"
  done
  [[ $program == thread ]] || survives "./$program" timer # which that sanitizer lacks
  settings=(ALL=1)
  [[ $program != dynamic && $program != static ]] || settings+=(ALONE=1)
  for way in sigprocmask pthread_sigmask sa_mask sigsuspend ppoll pselect $(if_has linux epoll_pwait syscall_mask syscall_ppoll) \
    $(if_has glibc sigsetmask swapcontext) $(! has linux recent-glibc || echo attributes); do
    for setting in "${settings[@]}"; do survives "$setting" "./$program" "$way"; done
  done
  survives env --block-signal "./$program" inherited
  survives env --block-signal=BUS "./$program" inherited

  # A program that is executed inherits what the host set.
  spawn=posix_spawn # of which an older glibc gives a sanitizer a version without a hook
  [[ $program != @(address|*memory|thread) ]] || spawn=$(if_has recent-glibc $spawn)
  for way in $spawn vfork execle execvp; do
    for setting in "${settings[@]}"; do
      survives "$setting" "./$program" "$way" "${inheritance[@]}"
      assert_contains stdout SigIgn
      assert_equal "$(cat stdout)" "$(env "$setting" ./plain "$way" "${inheritance[@]}")" "after $way in $program"
    done
  done
done
