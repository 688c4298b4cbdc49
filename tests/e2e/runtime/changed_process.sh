# After a process has changed itself, its new threads and children still count, and survive a kill.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need_root
chmod 755 "$SCRATCH"
mkdir jail
cat >app.c <<'S'
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#ifndef SYS_clone3
#define SYS_clone3 435
#endif
/* Kills the process at any call but those that its own threads and children need. */
static int sandbox(void) {
  static const int allowed[] = {SYS_clone, SYS_clone3, SYS_mmap, SYS_munmap, SYS_mprotect, SYS_madvise,
    SYS_futex, SYS_rseq, SYS_set_robust_list, SYS_rt_sigprocmask, SYS_rt_sigaction, SYS_wait4, SYS_getpid,
    SYS_gettid, SYS_tgkill, SYS_exit, SYS_exit_group, SYS_brk, SYS_getrandom, SYS_tkill, SYS_membarrier, SYS_set_tid_address,
#ifdef SYS_fork
    SYS_fork,
#endif
#ifdef __i386__
    SYS_mmap2, SYS_futex_time64
#endif
  };
  enum { COUNT = sizeof allowed / sizeof *allowed };
  struct sock_filter filter[COUNT + 3] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
  for (int i = 0; i < COUNT; i++) filter[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, allowed[i], COUNT - i, 0);
  filter[COUNT + 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
  filter[COUNT + 2] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){COUNT + 3, filter});
}
static char **words;
static void *go_on(void *main_thread) {
  int status = 0;
  /* A fork while that thread unwinds would leave the child with a lock of libgcc's. */
  if (main_thread) pthread_join(*(pthread_t *)main_thread, 0);
  pid_t child = fork();
  if (!child && !strcmp(words[2], "orphan")) { char byte; status = read(0, &byte, 1); }
  race_new_thread();
  if (child && strcmp(words[2], "orphan") && (wait(&status), status != 0 && status != SIGKILL)) _exit(5);
  if (!strcmp(words[2], "kill")) raise(SIGKILL);
  exit(0);
}
int main(int argc, char **argv) {
  words = argv;
  race(0);
  if (!strcmp(argv[1], "setuid") && setuid(65534)) return 2;
  if (!strcmp(argv[1], "chroot") && chroot("jail")) return 2;
  if (!strcmp(argv[1], "seccomp") && sandbox()) return 2;
  if (!strcmp(argv[1], "close")) for (int file = 3; file < 256; file++) close(file);
  if (!strcmp(argv[1], "leave")) {
    static pthread_t self, other;
    self = pthread_self();
    pthread_create(&other, 0, go_on, &self);
    pthread_exit(0);
  }
  go_on(0);
}
S
# Only private counters need a long race.
race=$(has private && echo 5000000 || echo 50000)
build app "-DRACE=$race" "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" app.c
for PROFTALLY_COUNTERS in $(if_has private private) ""; do
  export PROFTALLY_COUNTERS
  for change in setuid chroot $(if_has seccomp seccomp) close leave; do
    rm -rf pool
    run pool/%m.profraw ./app "$change" exit
    run_killed pool/%m.profraw ./app "$change" kill
    assert_calls tick $((10 * race)) pool/*
    assert_files jail 0
  done
done

# A daemon that could not get a segment goes on in its parent's, which other runs must leave alone.
rm -rf pool
mkfifo gate ended
cat ended &
LLVM_PROFILE_FILE=pool/%m.profraw ./app setuid orphan <>gate >ended
run pool/%m.profraw ./app close exit
echo >gate
wait $!
assert_calls tick $((10 * race)) pool/*

# The program mounts a private folder over the profile's. Its counts stay where they can be found.
build_script script "${PGO[@]}" "${COMPILE[@]}"
run hidden/%m.profraw unshare --mount ./script tick 1 shell 'mount -t tmpfs tmpfs hidden' fork tick 2
assert_calls tick 5 hidden/*

# Without %m, such a daemon's file is joined while it runs, and replaced once it has ended.
cp app daemon$$ # POSIX knows its processes by their name, so another test's must have another
cat ended &
LLVM_PROFILE_FILE=daemon.profraw ./daemon$$ setuid orphan <>gate >ended
run daemon.profraw ./app close exit
echo >gate
wait $!
assert_calls tick $((10 * race)) daemon.profraw
sleep 1
run daemon.profraw ./app close exit
assert_calls tick $((5 * race)) daemon.profraw

only_with other-users

# The strictest umask.
mkdir -m 777 open
for _ in 1 2; do
  run open/new/%m.profraw setpriv --reuid=65534 --regid=65534 --clear-groups sh -c 'umask 777; ./app close exit'
done
assert_files open/new 1
assert_calls tick $((10 * race)) open/new/*
