# A process that can no longer look its profile up still says when that has been removed.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

need_root
only_with linux proc
chmod 755 "$SCRATCH"
mkdir jail
cat >app.c <<'S'
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
static int forbid_opening(void) {
  struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){4, filter});
}
int main(int argc, char **argv) {
  int first = dup(0), failed = close(first);
  for (char **word = argv + 1; *word; word++) {
    if (!strcmp(*word, "few-files")) failed |= setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64});
    if (!strcmp(*word, "chroot")) failed |= chroot("jail") || chdir("/");
    if (!strcmp(*word, "setuid")) failed |= setuid(65534);
    if (!strcmp(*word, "filter")) failed |= forbid_opening();
    if (!strcmp(*word, "child") && fork()) wait(0), _exit(0);
  }
  tick();
  char byte;
  return failed || dup(0) != first || write(1, "\n", 1) != 1 || read(0, &byte, 1) != 1;
}
S
cases=(chroot "few-files chroot" setuid "setuid child" "chroot setuid child")
! has seccomp private || cases+=("chroot filter")
for link in $(if_has libraries -pie) -static; do
  build app "$link" "${COVERAGE[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" app.c
  for words in "${cases[@]}"; do
    rm -rf private
    mkdir -m 700 private
    # shellcheck disable=SC2086
    hold private/%m.profraw ./app $words
    release
    assert_calls tick 1 private/*

    # shellcheck disable=SC2086
    hold private/%m.profraw ./app $words
    rm private/*
    echo >&8
    wait "$HELD"
    mv held.err stderr
    assert_one_message "not saved"
  done
done
