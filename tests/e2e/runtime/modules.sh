# Programs and libraries, loaded and unloaded, all write to one name.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with libraries
build libwork.so "${PGO[@]}" "${COMPILE[@]}" -shared -fPIC "$SUPPORT/library.c"
build_script script "${PGO[@]}"

run p.profraw ./script tick 1 load ./libwork.so 500000 load ./libwork.so 1 tick 1
assert_calls tick 2 p.profraw
assert_calls library_tick 1000002 p.profraw
assert_calls library_farewell "$(has unloading && echo 2 || echo 1)" p.profraw
assert_value library_tick:1000002
assert_folded p.profraw 2

run pool/%m.profraw ./script load ./libwork.so 1 fork load ./libwork.so 2
assert_files pool 2
assert_calls library_tick 10 pool/*

# A host without the runtime, which loads the library again and again.
cat >host.c <<'S'
#include <dlfcn.h>
int main(void) {
  for (int i = 0; i < 50; i++) {
    void *library = dlopen("./libwork.so", RTLD_NOW);
    ((void (*)(long))dlsym(library, "library_work"))(i ? 1 : 1000000);
    dlclose(library);
  }
}
S
clang-22 host.c -o host
run p.profraw ./host
run p.profraw ./host
assert_calls library_tick 2000098 p.profraw
assert_folded p.profraw

# A library's constructor and destructor call the program, before and after its own.
cat >caller.c <<'S'
extern int (*volatile targets[2])(int);
void copy(char *, const char *, unsigned long);
void tick(void);
static char bytes[8];
__attribute__((constructor)) static void early(void) { tick(); copy(bytes, bytes + 4, 3); }
__attribute__((destructor)) static void late(void) { tick(); copy(bytes, bytes + 4, 3); }
S
clang-22 -shared -fPIC caller.c -o libcaller.so
build_script called "${PGO[@]}" ./libcaller.so
run p.profraw ./called
assert_calls tick 2 p.profraw
assert_value 3:2

# The same with a library, whose own destructors have run by then.
build libcalled.so "${PGO[@]}" -shared -fPIC -Wl,--no-as-needed ./libcaller.so -xc - <<'S'
__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }
void copy(char *to, const char *from, unsigned long size) { __builtin_memcpy(to, from, size); }
S
build outer "${PGO[@]}" -Wl,--no-as-needed,-rpath-link=. ./libcalled.so -xc - <<<'int main(void) {}'
run p.profraw ./outer
assert_calls tick 2 p.profraw

# Each binary that creates a profile says where it is, for `proftally run`.
build "lib listed.so" "${PGO[@]}" -shared -fPIC "$SUPPORT/library.c"
build_script listed "${PGO[@]}"
: >binaries
for _ in 1 2; do PROFTALLY_BINARY_LIST=binaries run listed.pool/%m.profraw ./listed load "./lib listed.so" 1; done
assert_equal "$(xargs -0 realpath <binaries)" "$(realpath listed "lib listed.so")" "binaries"

only_with llvm-runtime

# LLVM's runtime, in a library and in a child, must not empty the file under this one.
clang-22 "${PGO[@]}" -DTAKE_TURNS -shared -fPIC "$SUPPORT/library.c" -o libllvm.so
clang-22 -I"$ROOT/include" "${PGO[@]}" -DWITH_LLVM_RUNTIME "$SUPPORT/script.c" -o llvm
run p.profraw ./script tick 1 load ./libllvm.so 2 shell './llvm tick 10' fork tick 1
assert_calls tick 13 p.profraw
assert_calls library_tick 4 p.profraw
run p.profraw ./llvm tick 1 shell './script tick 10' shell './script tick 100'
assert_calls tick 111 p.profraw
