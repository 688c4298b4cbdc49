# Builds that work with LLVM's runtime work with the flags.
# shellcheck source=tests/e2e/runtime/support/common.sh
source "$(dirname "$0")/support/common.sh"

only_with libraries
need clang++-22 ccache libtoolize autoreconf readelf
OURS=("${COVERAGE[@]}" "${COMPILE[@]}")
echo 'int main(void) { return 0; }' >main.c

# Modules, precompiled headers and preprocessed linker scripts.
echo 'export module m; export int same(int x) { return x; }' >m.cppm
clang++-22 -std=c++20 "${OURS[@]}" --precompile m.cppm
echo '#include <stdio.h>' >all.h
clang-22 "${OURS[@]}" -x c-header all.h -o all.h.gch
clang-22 "${OURS[@]}" -Werror -include all.h -c main.c
assert_equal "$(echo 'V1 { };' | clang-22 "${OURS[@]}" -E -P -x c - | xargs)" "V1 { };"

# A library of code that was not compiled for one.
echo 'void f(void) {}' >f.c
! has 64-bit || build libf.so "${OURS[@]}" -shared f.c

# ccache knows the flags.
export CCACHE_DIR=$PWD/cache
for _ in 1 2; do ccache clang-22 "${OURS[@]}" -c main.c; done
ccache --print-stats >stats
assert_contains stats $'direct_cache_hit\t1'

# A resolver runs before libc is ready.
cat >ifunc.c <<'S'
static int zero(void) { return 0; }
void *resolve(void) { return zero; }
int chosen(void) __attribute__((ifunc("resolve")));
int main(void) { return chosen(); }
S
for linking in $(if_has glibc -static -pie); do
  build ifunc "${OURS[@]}" "$linking" -fPIC ifunc.c
  run p.profraw ./ifunc
  assert_calls resolve 1 p.profraw
done

# The project's own build id stays, and one is added where there is none.
read -ra link <<<"$(proftally flags --link --cc=clang-22)"
clang-22 -Wl,--build-id=0x12345678 main.o "${link[@]}" -o chosen
readelf -n chosen >notes
assert_contains notes "Build ID: 12345678"
need clang-20
read -ra link <<<"$(proftally flags --link --cc=clang-20)"
clang-20 "${OURS[@]}" main.c "${link[@]}" -o added
readelf -n added >notes
assert_contains notes "Build ID"

# The whole archive, with objects that were built for LLVM's continuous mode.
clang-22 "${COVERAGE[@]}" -mllvm -runtime-counter-relocation -Wl,--whole-archive \
  "$(printf '%s\n' "${LINK[@]}" | grep libproftally_rt)" -Wl,--no-whole-archive -noprofilelib main.c -o whole
run %cp.profraw ./whole
assert_calls main 1 p.profraw

# A unit test's mocks of libc are never called.
mocked=(open close read write pread pwrite stat fstat mmap munmap mprotect fcntl rename unlink mkdir
  getenv setenv getpid malloc free memcpy memset memcmp strlen snprintf syscall sigaction dlsym pthread_create)
printf 'void _exit(int); void __wrap_%s(void) { _exit(99); }\n' "${mocked[@]}" >mocks.c
build mocks "${PGO[@]}" "${COMPILE[@]}" main.c mocks.c "${mocked[@]/#/-Wl,--wrap=}"
if has direct-calls; then
  PROFTALLY_COUNTERS=private run new/folder/p.profraw ./mocks
  assert_calls main 1 new/folder/p.profraw
fi

only_with libtool

# libtool keeps the runtime out of the project's static library, and links it into the shared one.
mkdir project && cd project
printf '%s\n' 'AC_INIT([f],[1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC LT_INIT \
  'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
printf '%s\n' 'lib_LTLIBRARIES = libf.la' 'libf_la_SOURCES = f.c' >Makefile.am
cp ../f.c .
{ autoreconf -i && ./configure CC=clang-22 CFLAGS="${OURS[*]}" \
  LDFLAGS="$(proftally flags --link --cc=clang-22)" && make; } >log 2>&1 || fail "$(tail log)"
assert_equal "$(ar t .libs/libf.a)" f.o
nm .libs/libf.so >symbols
assert_contains symbols pt_runtime
