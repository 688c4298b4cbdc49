# The recipes for CMake, Meson and autotools, as printed, on projects with a shared and a static library.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cmake meson ninja autoreconf libtoolize make
provide_compilers

# start RECIPE: enters a new folder with the sources.
start() {
  mkdir "$SCRATCH/work/$1" && cd "$SCRATCH/work/$1" || exit
  write_sign_sources
  echo 'int one(void) { return 1; }' >one.c
  echo 'int sign(int), one(void); int main(void) { return sign(3) != one(); }' >sign_test.c
}

# check RECIPE LIBRARY
check() {
  assert_status 0 follow_doc recipes.md "$1"
  if grep -E '^(note|warning|error|proftally):' stderr; then fail "$1 has messages"; fi
  assert_equal "$(sed -n 's/^SF:.*\///p; s/^DA://p' coverage.info | xargs)" \
    'one.c 1,1 sign.c 1,1 2,1 3,0 4,1 5,1 sign_test.c 1,1' "$1"
  nm "$2" >symbols
  assert_contains symbols pt_runtime
}

start CMake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
project(sign C)
add_library(sign SHARED sign.c)
add_library(one STATIC one.c)
add_executable(sign_test sign_test.c)
target_link_libraries(sign_test sign one)
enable_testing()
add_test(NAME positive COMMAND sign_test)
END
check CMake build/libsign.so

start Meson
cat >meson.build <<'END'
project('sign', 'c', default_options: ['werror=true'])
libraries = [shared_library('sign', 'sign.c'), static_library('one', 'one.c')]
test('positive', executable('sign_test', 'sign_test.c', link_with: libraries))
END
check Meson build/libsign.so

start Autotools
printf '%s\n' 'AC_INIT([sign], [1])' 'AM_INIT_AUTOMAKE([foreign no-dependencies])' AC_PROG_CC LT_INIT \
  'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
cat >Makefile.am <<'END'
lib_LTLIBRARIES = libsign.la
libsign_la_SOURCES = sign.c
noinst_LTLIBRARIES = libone.la
libone_la_SOURCES = one.c
check_PROGRAMS = sign_test
sign_test_LDADD = libsign.la libone.la
TESTS = sign_test
END
autoreconf -i >/dev/null 2>&1
check Autotools .libs/libsign.so
