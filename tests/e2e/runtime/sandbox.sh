# Under a seccomp filter the runtime makes the calls that the filter allows, and no other.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with seccomp private
use_checked_runtime
cat >app.c <<'S'
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <string.h>
static void forbid(unsigned call) {
  struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &(struct sock_fprog){4, filter})) exit(2);
}
int main(int argc, char **argv) {
  if (argc == 1) { /* a launcher, whose child forbids the mask calls and executes a program */
    sigset_t all;
    int status;
    sigfillset(&all), sigprocmask(SIG_BLOCK, &all, 0);
    if (!syscall(SYS_fork)) forbid(SYS_rt_sigprocmask), execl("/bin/true", "true", (char *)0);
    return wait(&status), status;
  }
  race(0);
  for (char **word = argv + 1; *word; word++)
    if (!strcmp(*word, "remove")) unlink("p.profraw");
    else forbid(!strcmp(*word, "ptrace") ? SYS_ptrace : !strcmp(*word, "openat") ? SYS_openat : SYS_newfstatat);
  race_new_thread();
}
S
for link in $(if_has libraries -pie) -static; do
  build app -O1 "$link" "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" app.c
  run launcher.profraw ./app
  assert_mode "counters are private" PROFTALLY_COUNTERS=private ./app ptrace
  assert_mode "seccomp filter" PROFTALLY_COUNTERS=private ./app ptrace openat

  # A profile that is removed is created again if that is allowed, and otherwise its loss is said.
  for words in "ptrace remove" "ptrace ptrace remove" "remove openat" "ptrace newfstatat" "openat newfstatat"; do
    # shellcheck disable=SC2086
    run p.profraw ./app $words
    assert_calls tick 15000000 p.profraw
  done
  for words in "openat remove" "ptrace openat remove" "openat ptrace remove"; do
    # shellcheck disable=SC2086
    assert_status 0 env LLVM_PROFILE_FILE=p.profraw ./app $words
    assert_one_message "not saved"
  done
done
