# With `flags --compile` each thread counts exactly, however it was started.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

export PROFTALLY_COUNTERS=private
build_script script "${PGO[@]}" "${COMPILE[@]}"
run p.profraw ./script threads 4 1000000
assert_calls tick 4000000 p.profraw
assert_value usual:3600000
assert_folded p.profraw

# Threads that come and go use the same few segments.
run_killed many.profraw ./script churn 500 kill
assert_calls tick 10000 many.profraw
(($(segments many.profraw) <= 16)) || fail "$(segments many.profraw) segments for 1000 threads"

only_with c++ libraries
need clang++-22

# libstdc++ starts these threads, and a library's counters are private too.
cat >main.cpp <<'S'
#include <thread>
#include <threads.h>
extern "C" void library_work(long);
extern "C" [[gnu::noinline]] void tick() { asm volatile(""); }
struct Farewell { ~Farewell() { tick(); } };
static int work(void *) {
  thread_local Farewell farewell;
  for (int i = 0; i < 1000000; i++) tick();
  library_work(300000);
  return 7;
}
int main(int argc, char **) {
  thrd_t c11;
  int result = 7;
  std::thread standard(work, nullptr);
  if (argc > 1) std::thread(work, nullptr).join(); // ThreadSanitizer knows no C11 threads
  else thrd_create(&c11, work, nullptr);
  work(nullptr);
  standard.join();
  if (argc == 1) thrd_join(c11, &result);
  return result != 7;
}
S
build libwork.so "${COVERAGE[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c" -Wl,-z,defs
clang++-22 "${COVERAGE[@]}" "${COMPILE[@]}" -c main.cpp
for linking in ./libwork.so "./libwork.so -fsanitize=address" "./libwork.so -fsanitize=thread" \
  "-static -x c $SUPPORT/library.c -x none"; do
  [[ $linking != *sanitize* ]] || has sanitizers "${linking#*=}" || continue
  read -ra words <<<"$linking"
  CC=clang++-22 build main "${COVERAGE[@]}" "${COMPILE[@]}" main.o "${words[@]}"
  if [[ $linking == *=thread ]]; then run p.profraw ./main posix; else run p.profraw ./main; fi
  assert_calls tick 3000003 p.profraw
  assert_calls library_tick 1800000 p.profraw
done
