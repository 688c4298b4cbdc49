cmake_minimum_required(VERSION 3.22)
project(proftally VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Fast, exact tools and runtime for LLVM instrumentation profiles")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(PROFTALLY_TESTS "Build the tests, which need cmocka" OFF)
option(PROFTALLY_WERROR "Treat warnings as errors" OFF)
option(PROFTALLY_FUZZ "Link the fuzz targets with libFuzzer, which needs clang" OFF)
option(PROFTALLY_STATIC "Link proftally statically, so that it needs no library at run time" OFF)
option(PROFTALLY_LIBDW "Read debug info with libdw, if it is found" ON)
set(PROFTALLY_OPTIMIZATION 2 CACHE STRING "The -O level of a release build")
set(PROFTALLY_SANITIZE "" CACHE STRING "Sanitizers for the tools, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O${PROFTALLY_OPTIMIZATION} -DNDEBUG")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wvla
  $<$<BOOL:${PROFTALLY_WERROR}>:-Werror>)

# The build tree has the shape of the installed one, so the program finds its files in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(src)
add_subdirectory(runtime)
add_subdirectory(runtime/freestanding)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(runtime/device)
  add_subdirectory(runtime/omp_profiler)
endif()
add_subdirectory(packaging)

if(PROFTALLY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
