# proftally_instrument with each kind of target and instrumentation, and the static library's target.
source "${0%/*}/../../lib.sh"
source "$HERE/support/common.sh"

need cmake gcc
provide_compilers
use_prefix "$BUILD"
write_sign_sources
cp "$TESTS"/e2e/library/support/{subject.cpp,coverage.c} .
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(kinds C CXX)
find_package(proftally REQUIRED)
add_compile_options(-Wall -Werror)

add_library(shared SHARED sign.c)
add_library(archive STATIC sign.c)
add_executable(with_shared sign_test.c)
add_executable(with_archive sign_test.c)
target_link_libraries(with_shared shared)
target_link_libraries(with_archive archive)
proftally_instrument(shared archive with_shared with_archive)

add_executable(decisions subject.cpp)
proftally_instrument(decisions MCDC)
add_executable(training subject.cpp)
proftally_instrument(training PGO)

add_library(headers INTERFACE)
add_executable(with_headers sign_test.c sign.c)
target_link_libraries(with_headers headers)
proftally_instrument(headers)

add_executable(client coverage.c)
target_link_libraries(client proftally::static)
END
CC=clang CXX=clang++ cmake -S . -B build >/dev/null
cmake --build build >/dev/null

for program in with_shared with_archive with_headers; do
  LLVM_PROFILE_FILE=$program.profraw "build/$program"
  assert_equal "$(entry_count sign "$program.profraw") $(entry_count main "$program.profraw")" "1 1"
done
LD_LIBRARY_PATH='' build/client build/with_archive with_archive.profraw >lines
assert_equal "$(grep ^3, lines)" 3,0

LLVM_PROFILE_FILE=decisions.profraw build/decisions
proftally cov show -show-mcdc build/decisions -instr-profile=decisions.profraw >listing
assert_contains listing "MC/DC Decision Region"

build/training
proftally merge --text default_*.profraw >training.txt
assert_contains training.txt :ir
nm build/training >symbols
assert_contains symbols pt_runtime

printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(wrong C)' 'find_package(proftally)' \
  'add_library(sign sign.c)' 'proftally_instrument(sign)' >CMakeLists.txt
CC=gcc assert_fails "proftally_instrument needs clang" cmake -S . -B with-gcc
