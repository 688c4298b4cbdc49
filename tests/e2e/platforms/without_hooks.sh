# On a processor without hooks nothing guards SIGBUS, so counts stay in memory until the exit.
# Labels: full
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"

need clang-22 qemu-riscv64 ld.lld-22
[[ -e /usr/riscv64-linux-gnu/lib/libc.a ]] || missing libc6-dev-riscv64-cross
cc=(clang-22 --target=riscv64-linux-gnu)
read -ra flags <<<"$(proftally flags --compile --link --cc="${cc[*]}")"
"${cc[@]}" -fuse-ld=lld -static -fprofile-instr-generate -o program -xc - -xnone "${flags[@]}" <<'S'
#include <signal.h>
#include <unistd.h>
void tick(void) {}
int main(void) { tick(), signal(SIGBUS, _exit), truncate("p.profraw", 0), tick(); }
S
assert_status 0 env LLVM_PROFILE_VERBOSE=1 LLVM_PROFILE_FILE=p.profraw qemu-riscv64 ./program
assert_contains stderr "counts stay in memory until a write or a clean exit"
assert_equal "$(entry_count tick p.profraw)" 2
