# A message goes to descriptor 2 only while that is standard error or a log.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

cat >app.c <<'S'
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
static void forbid_fstat(void) {
  struct sock_filter filter[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fstat, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter})) exit(2);
}
__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }
/* Whatever reaches descriptor 2 ends up in `seen`. */
int main(int argc, char **argv) {
  int seen = open("seen", O_WRONLY | O_CREAT | O_TRUNC | (!strcmp(argv[1], "log") ? O_APPEND : 0), 0644), ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return 2;
  if (!strcmp(argv[1], "inetd")) {
    char bytes[1000];
    if (!fork()) dup2(ends[1], 0), dup2(ends[1], 2), execl(argv[0], argv[0], "unchanged", (char *)0);
    close(ends[1]);
    return write(seen, bytes, read(ends[0], bytes, sizeof bytes)) < 0;
  }
  if (!strcmp(argv[1], "client")) dup2(ends[1], 1), dup2(ends[1], 2);
  else if (strcmp(argv[1], "unchanged")) dup2(seen, 2);
  if (!strcmp(argv[1], "output")) dup2(seen, 1);
  if (argc > 2) forbid_fstat();
  if (truncate("p.profraw", 0)) return 2;
  tick();
  _exit(recv(ends[0], &seen, 1, MSG_DONTWAIT) > 0);
}
S
build app "${COVERAGE[@]}" "${COMPILE[@]}" app.c

for sandbox in "" $(if_has seccomp sandbox); do
  for use in data client; do
    run p.profraw ./app "$use" ${sandbox:+"$sandbox"}
    assert_equal "$(<seen)" "" "what reached the $use"
  done
  for use in log output; do
    run p.profraw ./app "$use" ${sandbox:+"$sandbox"}
    assert_contains seen "was truncated"
  done
done

assert_status 0 env LLVM_PROFILE_FILE=p.profraw ./app inetd
assert_equal "$(<seen)" "" "what reached the client of inetd"
