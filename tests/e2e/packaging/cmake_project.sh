# `flags --cmake` instruments a project that knows nothing of it, from an installation with a space in its path.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"
source "$TESTS/e2e/report/support/build.sh"

need cmake ninja gcc
provide_compilers
prefix="$SCRATCH/in stalled"
mkdir -p "$prefix/lib" && cp -r "$BUILD/bin" "$prefix" && cp -r "$BUILD"/lib/{cmake,proftally} "$prefix/lib"
PATH=$prefix/bin:$PATH

mkdir -p project/{inner,include} client
cd project || exit
git init -q
write_sign_sources
cat >include/twice.h <<'END'
inline int twice(int x) { return 2 * x; }
inline int unused(int x) { return x; }
END
printf '#include <twice.h>\n#include <vector>\nint main() { return twice(std::vector<int>(1)[0]); }\n' >inner/twice_test.cpp
echo 'int plugin(void) { return 0; }' >plugin.c
echo 'int plugin(void); int main(void) { return plugin(); }' >host.c
echo 'int main(void) { return 0; }' | tee late.c >plain.c
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.5)
project(outer NONE)
enable_language(C)
set(CMAKE_C_FLAGS "-Wall -Werror")
enable_testing()

add_library(sign STATIC sign.c)
add_library(outer::sign ALIAS sign)
add_library(plugin SHARED plugin.c)
add_library(twice INTERFACE)
target_include_directories(twice SYSTEM INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
install(TARGETS sign twice EXPORT outer DESTINATION lib)
install(EXPORT outer FILE outerConfig.cmake DESTINATION lib/cmake/outer)
export(EXPORT outer FILE outerConfig.cmake)

add_executable(sign_test sign_test.c)
target_link_libraries(sign_test outer::sign)
add_executable(host host.c)
target_link_libraries(host plugin)
add_executable(plain plain.c)
set_target_properties(plain PROPERTIES PROFTALLY_INSTRUMENT OFF)
add_custom_target(nothing)
cmake_language(DEFER CALL add_executable late late.c)
foreach(test sign_test host plain)
  add_test(NAME ${test} COMMAND ${test})
endforeach()
add_subdirectory(inner)
END
cat >inner/CMakeLists.txt <<'END'
project(inner CXX)
add_executable(twice_test twice_test.cpp)
target_link_libraries(twice_test twice)
add_test(NAME twice_test COMMAND twice_test)
END

# The build lies outside the project. `late` never runs, and counts as uncovered.
configure() {
  cmake -G Ninja -S . -DCMAKE_PROJECT_INCLUDE="$(proftally flags --cmake)" "$@"
}
CC=clang CXX=clang++ assert_status 0 configure -B ../build
assert_same stderr /dev/null
cmake --build ../build >/dev/null
assert_status 0 proftally run -- ctest --test-dir ../build
assert_same stderr /dev/null
assert_equal "$(hits)" \
  'host.c 1:1 twice.h 1:1 2:0 twice_test.cpp 3:1 late.c 1:0 plugin.c 1:1 sign.c 1:1 2:1 3:0 4:1 5:1 sign_test.c 1:1'
nm ../build/libplugin.so >symbols
assert_contains symbols pt_runtime

# A project that imports the library gets the runtime with it, whatever its compiler.
cmake --install ../build --prefix ../installed >/dev/null
cat >../client/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(client C)
find_package(outer REQUIRED)
add_executable(client ../project/sign_test.c)
target_link_libraries(client sign)
END
for place in installed/lib/cmake/outer build; do
  rm -rf ../client/build
  CC=gcc cmake -G Ninja -S ../client -B ../client/build -Douter_DIR="$SCRATCH/work/$place" >/dev/null
  cmake --build ../client/build >/dev/null
  collect client.profraw ../client/build/client
  assert_equal "$(entry_count sign client.profraw)" 1
done

CC=clang CXX=clang++ configure -B ../build -DPROFTALLY_INSTRUMENTATION=PGO >/dev/null
cmake --build ../build --target sign_test >/dev/null
assert_status 0 proftally run -- ../build/sign_test
assert_contains stdout -fprofile-use=

CC=gcc CXX=clang++ assert_fails 'needs clang' configure -B ../with-gcc
