# Whenever another thread or a signal handler cuts in at a full site, a frequent target keeps its count.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with private # for x86-64's single steps
SITES=200
{
  cat <<'S'
#define _GNU_SOURCE
#include <signal.h>
typedef void target(void);
void first(void) {}
void second(void) {}
void frequent(void) {}
static void (*site)(target *);
static volatile int steps_left;
static void on_step(int number, siginfo_t *info, void *context) {
  if (--steps_left) return;
  for (int i = 0; i < 1000; i++) site(frequent);
  ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~0x100;
}
/* The handler cuts in at the given instruction of the call that finds the site full. */
static void try(void (*chosen)(target *), int step) {
  site = chosen, steps_left = step;
  site(first);
  __asm__ volatile("pushf; orl $0x100, (%rsp); popf");
  site(second);
  __asm__ volatile("pushf; andl $~0x100, (%rsp); popf");
}
S
  for ((i = 1; i <= SITES; i++)); do echo "void site$i(target *call) { call(); }"; done
  echo 'int main(void) { sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, 0);'
  for ((i = 1; i <= SITES; i++)); do echo "try(site$i, 5 * $i);"; done
  echo 'return steps_left <= 0; }'
} >app.c
build app -fprofile-generate "${COMPILE[@]}" app.c
LLVM_VP_MAX_NUM_VALS_PER_SITE=1 run p.profraw ./app
as_text p.profraw
interrupted=$(($(first_counter frequent ours.txt) / 1000))
((interrupted > 10)) || fail "only $interrupted steps"
assert_equal "$(grep -cE '^frequent:(999|1000)$' ours.txt)" "$interrupted" "sites with their count"
