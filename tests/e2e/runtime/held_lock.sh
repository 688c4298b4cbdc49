# A process that is stopped while it holds the pool's lock delays others, but only briefly.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

build_script script "${COVERAGE[@]}"
run pool/%m.profraw ./script tick 1

cat >holder.c <<'S'
#include <fcntl.h>
#include <unistd.h>
int main(int argc, char **argv) {
  char byte;
  return lockf(open(argv[1], O_RDWR), F_LOCK, 0) || write(1, "\n", 1) != 1 || read(0, &byte, 1) != 1;
}
S
on_host clang-22 holder.c -o holder
hold "" ./holder pool/*
assert_status 0 env LLVM_PROFILE_FILE=pool/%m.profraw ./script tick 2
assert_one_message "cannot lock"
release
assert_calls tick 3 pool/*.profraw
