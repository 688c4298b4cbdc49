# A child that no fork handler runs in keeps its counts, also once its parent has exited.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with _Fork
build orphan "${PGO[@]}" "${COMPILE[@]}" -include "$SUPPORT/race.h" -xc - <<'S'
static void (*volatile call)(void) = tick;
int main(void) {
  int ends[2];
  call();
  if (pipe(ends) || _Fork()) return 0;
  close(ends[1]), read(ends[0], ends, 1);
  for (volatile int i = 0; i < 2; i++) call();
}
S
for _ in 1 2; do LLVM_PROFILE_FILE=pool/%m.profraw ./orphan | cat; done # which waits for the child
assert_calls tick 6 pool/*
assert_value tick:4
