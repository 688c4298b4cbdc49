# Truncating or rewriting a live profile does no harm, and other signals reach their handlers.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

ulimit -c 0

# With the flags in the middle of the link, records share the counters' last page.
echo 'int (*volatile late_call)(void); int late(void) { return late_call(); }' >late.c
clang-22 -I"$ROOT/include" "${PGO[@]}" "${COMPILE[@]}" -o script "$SUPPORT/script.c" "${LINK[@]}" late.c
for PROFTALLY_COUNTERS in private atomic; do
  export PROFTALLY_COUNTERS
  for touch in ': >p.profraw' 'truncate -s 100 p.profraw' 'yes | head -c 1000000 >p.profraw'; do
    rm -f p.*
    assert_status 9 env LLVM_PROFILE_FILE=p.profraw ./script threads 2 10 shell "$touch" \
      threads 2 1000 write tick 7 call 10 exit 9
    assert_contains stderr "was truncated or rewritten"
    assert_equal "$(grep -c 'truncated' stderr)" 1 "messages about the loss"
    calls=$(entry_count tick p.*profraw)
    if [[ $touch == yes* ]]; then assert_equal "$calls" 7; else assert_equal "$calls" 2007; fi
  done
done
unset PROFTALLY_COUNTERS

# The program's handler, however and whenever it is set, gets the program's faults and no others.
cat >handler.c <<'S'
#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>
static sigjmp_buf back;
static void leave(int number) { siglongjmp(back, 1); }
int main(int argc, char **argv) {
  struct sigaction old;
  if (!strcmp(argv[1], "signal") && signal(SIGBUS, leave) != SIG_DFL) return 2;
  if (!strcmp(argv[1], "sigaction") && (sigaction(SIGBUS, &(struct sigaction){.sa_handler = leave}, &old) || old.sa_handler)) return 2;
  if (!strcmp(argv[1], "ignore")) signal(SIGBUS, SIG_IGN), raise(SIGBUS);
  if (!strcmp(argv[1], "sent")) raise(SIGBUS);
  if (!strcmp(argv[1], "blocked")) {
    sigset_t all, now;
    sigfillset(&all), sigprocmask(SIG_BLOCK, &all, 0), signal(SIGBUS, leave), kill(getpid(), SIGBUS);
    if (sigwaitinfo(&all, 0) != SIGBUS) return 4;
    sigprocmask(SIG_SETMASK, &all, &now);
    if (!sigismember(&now, SIGBUS)) return 5;
  }
  if (sigsetjmp(back, 1)) return 3;
  truncate("p.profraw", 0);
  tick();
  if (sigsetjmp(back, 1)) return 9;
  int file = fileno(tmpfile());
  volatile char *page = ftruncate(file, 1) ? 0 : mmap(0, 1, PROT_READ, MAP_SHARED, file, 0);
  return ftruncate(file, 0), *page;
}
S
build handler -w "${COVERAGE[@]}" -include "$SUPPORT/race.h" handler.c
export LLVM_PROFILE_FILE=p.profraw
for way in none:135 sent:135 signal:9 sigaction:9 ignore:135 blocked:135; do
  has sigwait || [[ $way != blocked* ]] || continue
  assert_status "${way#*:}" ./handler "${way%:*}" 2>/dev/null
  if [[ $way == sent* || $way == blocked* ]]; then assert_lacks stderr truncated; else assert_contains stderr truncated; fi
done
# Only the end of a live pool is cut off. The run's own counts are saved.
assert_status 0 env LLVM_PROFILE_FILE=cut/%m.profraw ./script tick 3 shell 'truncate -s -8 cut/*' tick 4
assert_contains stderr "$PWD/cut/"
assert_equal "$(entry_count tick --failure-mode=all cut 2>warnings)" 7

# A child fills the file again before the parent has touched it. The loss is still said.
assert_status 0 env PROFTALLY_COUNTERS=private ./script tick 3 shell ': >p.profraw' fork
assert_contains stderr "was truncated"

if has sanitizers; then
  build handler -w -fsanitize=address "${COVERAGE[@]}" -include "$SUPPORT/race.h" handler.c
  ./handler none 2>report && fail "the fault was not reported"
  ! has detours || assert_contains report "was truncated" # or else the counts are in memory
  assert_contains report "AddressSanitizer: BUS"
fi

only_with rust
use_rust
cat >main.rs <<'S'
#[allow(unconditional_recursion)]
fn dive(depth: u64) -> u64 { std::hint::black_box([depth; 64])[1] + dive(depth + 1) }
fn main() {
    std::fs::write("p.profraw", "").unwrap();
    if std::env::args().len() > 1 { std::thread::spawn(|| dive(0)).join().unwrap(); }
    dive(0);
}
S
rustc -Cinstrument-coverage "${RUST_FLAGS[@]}" main.rs
for thread in "" thread; do
  [[ $thread ]] || has first-stack || continue
  { ./main $thread 2>stderr || status=$?; } 2>/dev/null
  assert_equal "$status" 134
  assert_contains stderr "was truncated"
  assert_contains stderr "has overflowed its stack"
done
