# The runtime that instrumented programs link. It gets none of the tools' settings or sanitizers.
include(CheckSymbolExists)
set(home ${PROJECT_BINARY_DIR}/lib/proftally)

# options.rsp also serves the builds for other targets. No ident: the runtime looks for the program's
# compiler there. No fortification or LTO: the archive must link with any linker, and with an older
# libc than it was built against.
file(READ options.rsp options)
separate_arguments(options UNIX_COMMAND "${options}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS options.rsp)

add_library(proftally_runtime_settings INTERFACE)
target_include_directories(proftally_runtime_settings INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(proftally_runtime_settings INTERFACE _GNU_SOURCE)
target_compile_options(proftally_runtime_settings INTERFACE ${options}
  "$<$<C_COMPILER_ID:Clang>:-fno-profile-instr-generate;-fno-coverage-mapping>")

set(members runtime.c hosted/api/default_filename.c hosted/api/default_version.c)
foreach(version RANGE 7 11)
  add_library(proftally_raw_${version} OBJECT hosted/api/stated_version.c)
  target_link_libraries(proftally_raw_${version} PRIVATE proftally_runtime_settings)
  target_compile_definitions(proftally_raw_${version} PRIVATE PT_STATED_VERSION=${version})
  list(APPEND members $<TARGET_OBJECTS:proftally_raw_${version}>)
endforeach()

function(add_runtime_archive name)
  add_library(${name} STATIC ${members})
  target_link_libraries(${name} PRIVATE proftally_runtime_settings)
endfunction()

# On other systems the runtime depends on the release of clang, and is built on first use.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_runtime_archive(proftally_rt)
  set_target_properties(proftally_rt PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${home})
  install(TARGETS proftally_rt ARCHIVE DESTINATION lib/proftally)
  # `proftally flags --cc` looks for it under its target's name.
  check_symbol_exists(__GLIBC__ errno.h PROFTALLY_GLIBC)
  set(named lib/proftally/${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
  if(PROFTALLY_GLIBC)
    set(named lib/proftally/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  endif()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${named})
  file(CREATE_LINK ../libproftally_rt.a ${PROJECT_BINARY_DIR}/${named}/libproftally_rt.a SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${named}/libproftally_rt.a DESTINATION ${named})
endif()

function(install_source file folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  configure_file(${file} ${PROJECT_BINARY_DIR}/${folder}/ COPYONLY)
  install(FILES ${file} DESTINATION ${folder})
endfunction()

install_source(os/linux/build-id.cfg lib/proftally)
foreach(header runtime tests gtest_listener catch2_listener)
  install_source(${PROJECT_SOURCE_DIR}/include/proftally/${header}.h include/proftally)
endforeach()

# The sources are installed too, for users' cross compilers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  core/*.[ch] hosted/*.[ch] os/*.[ch])
foreach(file runtime.c probe.c options.rsp ${sources})
  cmake_path(GET file PARENT_PATH folder)
  install_source(${file} lib/proftally/src/${folder})
endforeach()
foreach(header runtime tests)
  install_source(${PROJECT_SOURCE_DIR}/include/proftally/${header}.h lib/proftally/src/proftally)
endforeach()
foreach(name raw.h variant.h)
  install_source(${PROJECT_SOURCE_DIR}/src/format/${name} lib/proftally/src/format)
endforeach()

if(PROFTALLY_TESTS)
  # The same runtime with its invariants checked, and with system calls that fail on request.
  if(NOT PROFTALLY_SANITIZE)
    add_runtime_archive(proftally_rt_checked)
    target_compile_definitions(proftally_rt_checked PRIVATE PT_CHECK_INVARIANTS
      PT_SYSTEM_CALLS="${PROJECT_SOURCE_DIR}/tests/e2e/runtime/support/faults.c")
  endif()
  # Never built. It tells clang-tidy and editors how each file of the unit compiles by itself.
  file(GLOB parts CONFIGURE_DEPENDS core/*.c hosted/*/*.c os/elf/*.c os/unix/*.c os/unix/hooks/*.c
    os/linux/*.c os/linux/hooks/*.c os/linux/x86_64/*.c)
  list(FILTER parts EXCLUDE REGEX "/(system|stated_version|unwatched)\\.c$")
  add_library(proftally_rt_parts OBJECT EXCLUDE_FROM_ALL ${parts})
  target_link_libraries(proftally_rt_parts PRIVATE proftally_runtime_settings)
  file(GLOB parts CONFIGURE_DEPENDS os/posix/*.c)
  list(FILTER parts EXCLUDE REGEX "/(system|freebsd|bsd_processes)\\.c$")
  target_sources(proftally_rt_parts PRIVATE ${parts})
  set_source_files_properties(${parts} PROPERTIES COMPILE_DEFINITIONS PT_PLAIN_POSIX)
  # Unit tests and fuzz targets include the runtime's sources, to get them built with sanitizers.
  cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}
    CALL target_include_directories test_support PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
endif()
