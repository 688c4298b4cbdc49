if(WIN32 AND (MSVC OR NOT CMAKE_C_COMPILER_ID STREQUAL Clang))
  # gcc misaligns the stack for AVX there, and MSVC lacks the extensions that the code uses.
  message(FATAL_ERROR "On Windows, build with clang for MinGW, such as that of MSYS2's CLANG64")
endif()

find_package(PkgConfig REQUIRED)
set(modules libdeflate libzstd sqlite3 inih libcjson)
if(WIN32)
  list(APPEND modules regex)
elseif(PROFTALLY_LIBDW)
  pkg_check_modules(LIBDW libelf libdw)
endif()
if(PROFTALLY_LIBDW AND LIBDW_FOUND)
  list(APPEND modules libelf libdw)
  set(left_out "/without_libdw\\.c$")
else()
  message(STATUS "Without libdw: no correlation with debug info")
  set(left_out "/(correlate/(dwarf|debug_file)|offload/call_site)\\.c$")
endif()
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET ${modules})
if(PROFTALLY_STATIC AND NOT APPLE)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(MD_INCLUDE_DIR md5.h REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
find_path(IBERTY_INCLUDE_DIR libiberty/demangle.h REQUIRED)
find_library(IBERTY_LIBRARY iberty PATH_SUFFIXES binutils REQUIRED)

if(PROFTALLY_STATIC)
  if(APPLE)
    message(FATAL_ERROR "macOS has no static programs")
  endif()
  set(libraries ${MD_LIBRARY} ${LIBRARIES_STATIC_LDFLAGS})
else()
  set(libraries ${MD_LIBRARY} PkgConfig::LIBRARIES)
endif()
# For the clients of libproftally.a. Not every system has a pkg-config file for libmd.
set(CLIENT_LIBRARIES ${LIBRARIES_LIBRARIES} md CACHE INTERNAL "")
# Few commands need these, and loading them would slow the start of all. So programs take the
# archives where there are any.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT PROFTALLY_STATIC)
  foreach(name sqlite3 zstd inih)
    find_library(${name}_ARCHIVE lib${name}.a)
    if(${name}_ARCHIVE)
      list(PREPEND libraries $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${${name}_ARCHIVE}>)
    endif()
  endforeach()
endif()

# Settings for everything that is built from or against src/. The runtime never gets them.
add_library(proftally_settings INTERFACE)
target_include_directories(proftally_settings INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(proftally_settings SYSTEM INTERFACE
  ${LIBRARIES_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR} ${MD_INCLUDE_DIR} ${IBERTY_INCLUDE_DIR})
target_compile_definitions(proftally_settings INTERFACE
  _GNU_SOURCE _FILE_OFFSET_BITS=64 PT_VERSION="${PROJECT_VERSION}")
target_link_libraries(proftally_settings INTERFACE ${libraries} m ${CMAKE_DL_LIBS})
if(WIN32)
  target_compile_definitions(proftally_settings INTERFACE
    _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1 CJSON_HIDE_SYMBOLS)
  # Every thread gets as much stack as on Linux.
  target_link_options(proftally_settings INTERFACE LINKER:--stack,8388608)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(proftally_settings INTERFACE Threads::Threads)
  target_link_options(proftally_settings INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endif()
if(PROFTALLY_SANITIZE)
  target_compile_options(proftally_settings INTERFACE
    -fsanitize=${PROFTALLY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1
    -UNDEBUG)
  target_link_options(proftally_settings INTERFACE -fsanitize=${PROFTALLY_SANITIZE})
endif()
if(PROFTALLY_FUZZ)
  target_compile_options(proftally_settings INTERFACE -fsanitize=fuzzer-no-link)
  target_link_options(proftally_settings INTERFACE -fsanitize=fuzzer-no-link)
endif()

# report/assets/NAME becomes "assets/NAME.inc", a list of its bytes to initialise an array with.
file(GLOB assets CONFIGURE_DEPENDS report/assets/*)
foreach(asset ${assets})
  cmake_path(GET asset FILENAME name)
  file(READ ${asset} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT generated/assets/${name}.inc CONTENT "${bytes}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
endforeach()

# A file in one of the named folders of os/ replaces the file of the same name in those after it.
function(choose_system_sources result)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS os/${folder}/*.c)
    foreach(source ${sources})
      cmake_path(GET source FILENAME name)
      if(NOT name IN_LIST taken_names)
        list(APPEND taken_names ${name})
        list(APPEND chosen ${source})
      endif()
    endforeach()
  endforeach()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

if(WIN32)
  choose_system_sources(system_sources windows system)
elseif(APPLE)
  choose_system_sources(system_sources macos posix system)
else()
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  include(CheckSymbolExists)
  check_symbol_exists(__GLIBC__ stdio.h HAS_GLIBC)
  if(system STREQUAL linux AND NOT HAS_GLIBC)
    set(system "")
  endif()
  choose_system_sources(system_sources ${system} posix system)
endif()

# One archive per group of layers. Its objects are a target too, for links that need them all.
function(add_layers name)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$|/src/os/[a-z]+/[^/]+$|${left_out}")
  if("os" IN_LIST ARGN)
    list(APPEND sources ${system_sources})
  endif()
  add_library(${name}_objects OBJECT ${sources})
  target_link_libraries(${name}_objects PUBLIC proftally_settings)
  add_library(${name} STATIC $<TARGET_OBJECTS:${name}_objects>)
  target_link_libraries(${name} PUBLIC proftally_settings)
endfunction()

add_layers(proftally_core base os object profile coverage offload report workflow)
target_link_libraries(proftally_core PUBLIC ${IBERTY_LIBRARY})
add_layers(proftally_library library)
target_link_libraries(proftally_library PUBLIC proftally_core)
add_layers(proftally_cli cli)
target_link_libraries(proftally_cli PUBLIC proftally_core)

add_executable(proftally cli/main.c $<TARGET_OBJECTS:proftally_cli_objects>)
target_link_libraries(proftally PRIVATE proftally_cli)
install(TARGETS proftally RUNTIME DESTINATION bin)

# What every program of ours needs beyond its code.
function(finish_program target)
  if(WIN32)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/os/windows/proftally.rc)
  elseif(PROFTALLY_STATIC)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/os/static/no_dlopen.c)
    target_link_options(${target} PRIVATE LINKER:--wrap=dlopen)
  endif()
  if(PROFTALLY_STATIC)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()

if(WIN32)
  enable_language(RC)
  set_source_files_properties(os/windows/proftally.rc PROPERTIES
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/os/windows
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/os/windows/proftally.manifest)
endif()
finish_program(proftally)

# Runners start this for each test, and it uses only libc. Where it can be static, it starts sooner,
# and the test's LD_LIBRARY_PATH and LD_PRELOAD do not act on it.
add_executable(proftally-test cli/wrapper/main.c)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT PROFTALLY_SANITIZE)
  include(CheckLinkerFlag)
  check_linker_flag(C -static CAN_LINK_STATICALLY)
endif()
if(CAN_LINK_STATICALLY AND NOT PROFTALLY_SANITIZE)
  target_include_directories(proftally-test PRIVATE .)
  add_dependencies(proftally-test proftally_cli proftally_core)
  target_link_libraries(proftally-test PRIVATE
    -static $<TARGET_FILE:proftally_cli> $<TARGET_FILE:proftally_core> Threads::Threads)
else()
  target_link_libraries(proftally-test PRIVATE proftally_cli)
  finish_program(proftally-test)
endif()
set_target_properties(proftally-test PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/proftally)
add_dependencies(proftally proftally-test)
install(TARGETS proftally-test RUNTIME DESTINATION libexec/proftally)

# The program under its other names. Windows lets only administrators make symbolic links.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/proftally)
foreach(name llvm-profdata llvm-cov proftally-rustc proftally-rustdoc proftally-doctest)
  set(link ${PROJECT_BINARY_DIR}/libexec/proftally/${name}${CMAKE_EXECUTABLE_SUFFIX})
  if(WIN32)
    add_custom_command(TARGET proftally POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:proftally> ${link})
    install(PROGRAMS ${link} DESTINATION libexec/proftally)
  else()
    file(CREATE_LINK ../../bin/proftally ${link} SYMBOLIC)
    install(FILES ${link} DESTINATION libexec/proftally)
  endif()
endforeach()

# For the tests: the program as a system with nothing beyond POSIX gets it. Its own objects leave
# the link no need for the archive's members for Linux.
if(PROFTALLY_TESTS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  choose_system_sources(posix_sources posix system)
  add_executable(proftally_plain_posix cli/main.c ${posix_sources}
    $<TARGET_OBJECTS:proftally_cli_objects>)
  target_compile_options(proftally_plain_posix PRIVATE -U_GNU_SOURCE -D_DEFAULT_SOURCE)
  target_link_libraries(proftally_plain_posix PRIVATE proftally_cli)
  set_target_properties(proftally_plain_posix PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

# Puts a file at one relative path in the build tree and in an installation. `how` is COPYONLY or
# @ONLY, as for configure_file.
function(place_file source path how)
  configure_file(${source} ${PROJECT_BINARY_DIR}/${path} ${how})
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder})
endfunction()

if(NOT PROFTALLY_STATIC)
  add_subdirectory(library)
  add_subdirectory(mpi)
endif()
