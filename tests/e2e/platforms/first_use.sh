# A target without an installed runtime gets one on first use, once, also when builds run in parallel.
# Labels: asan
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../../lib.sh"
need clang-22 ld.lld-22 qemu-aarch64 aarch64-linux-gnu-gcc cmake ninja
export PROFTALLY_CACHE="$PWD/café cache" QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
archives() { find "$PROFTALLY_CACHE" -name '*.a' | wc -l; }

# This machine's own target needs no build.
assert_status 0 proftally flags --link --cc=clang-22
assert_contains stdout "$BUILD/lib/proftally/libproftally_rt.a"
[[ ! -e $PROFTALLY_CACHE ]] || fail "a runtime was built for this machine"

cat >"noting cc" <<'END'
#!/bin/bash
echo "$*" >>"$(dirname "$0")/calls"
exec clang-22 "$@"
END
chmod +x "noting cc"
cross="'$PWD/noting cc' --target=aarch64-linux-gnu"
for i in 1 2 3 4 5 6; do proftally flags --compile --link --cc="$cross" >"flags$i" & done
wait
assert_equal "$(sort -u flags? | wc -l)" 1 "different answers"
assert_equal "$(grep -c '/runtime\.c' calls)" 1 "compilations of the runtime"
assert_equal "$(archives)" 1 archives

cat >main.c <<'END'
#include <stdlib.h>
/* The runtime has a function and a variable of these names too. */
int pt_os_read(void) { return 1; }
int pt_own_session;
int main(void) {
    for (int i = 0; i < 7; i++)
        pt_own_session += pt_os_read();
    abort();
}
END
for linker in bfd lld-22; do
  # The flags may come first, and twice.
  eval "clang-22 --target=aarch64-linux-gnu -fuse-ld=$linker -fprofile-instr-generate \
    $(<flags1) main.c $(<flags1) -o app"
  (LLVM_PROFILE_FILE=$linker.profraw qemu-aarch64 ./app || true) 2>aborted
  assert_equal "$(entry_count pt_os_read "$linker.profraw")" 7 "calls with $linker"
done

# A link that only asks for LLVM's runtime, as a doctest's does, finds ours under that name.
clang-22 --target=aarch64-linux-gnu -fprofile-instr-generate -noprofilelib -u__llvm_profile_runtime \
  main.c "$PROFTALLY_CACHE"/runtimes/*/*.a -o app
(LLVM_PROFILE_FILE=unasked.profraw qemu-aarch64 ./app || true) 2>aborted
assert_equal "$(entry_count pt_os_read unasked.profraw)" 7 "calls without our flags"

# CMake follows a toolchain file, and builds the runtime again when the cache has been cleared.
cat >toolchain.cmake <<END
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER "$PWD/noting cc")
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
END
printf 'cmake_minimum_required(VERSION 3.19)\nproject(app)\nadd_executable(app main.c)\n' >CMakeLists.txt
cmake -B build -G Ninja --toolchain toolchain.cmake \
  -DCMAKE_PROJECT_INCLUDE="$(proftally flags --cmake)" >log
assert_equal "$(archives)" 1 "archives after CMake"
rm -r "$PROFTALLY_CACHE"
ninja -C build >log
(LLVM_PROFILE_FILE=cmake.profraw qemu-aarch64 build/app || true) 2>aborted
assert_equal "$(entry_count pt_os_read cmake.profraw)" 7 "calls with CMake"

assert_fails "use --freestanding" proftally flags --link --cc='clang-22 --target=thumbv7m-none-eabi'
assert_fails "cannot build the runtime: " proftally flags --link --cc='clang-22 -nostdinc'
assert_fails "give --cc='clang --target=wasm32'" proftally flags --link --target=wasm32
assert_fails "compiles for x86_64-linux-gnu, not for aarch64-unknown-linux-gnu" \
  proftally flags --rust --target=aarch64-unknown-linux-gnu --cc=clang-22
PROFTALLY_CACHE=cache assert_fails "absolute path" proftally flags --link --cc="$cross"
PROFTALLY_CACHE=$PWD/main.c assert_fails "Set PROFTALLY_CACHE" proftally flags --link --cc="$cross"
assert_equal "$(archives)" 1 "archives after the failures"
