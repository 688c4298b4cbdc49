# The runtime that instrumented programs link. It gets none of the tools' settings or sanitizers.
set(home ${PROJECT_BINARY_DIR}/lib/proftally)

add_library(proftally_runtime_settings INTERFACE)
target_include_directories(proftally_runtime_settings INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(proftally_runtime_settings INTERFACE _GNU_SOURCE)
# No ident: the runtime looks for the program's compiler there. No fortification or LTO: the archive
# must link with any linker, and with an older libc than it was built against.
target_compile_options(proftally_runtime_settings INTERFACE
  -O2 -fno-ident -fno-lto -U_FORTIFY_SOURCE -fasynchronous-unwind-tables -fno-sanitize=all
  "$<$<C_COMPILER_ID:Clang>:-fno-profile-instr-generate;-fno-coverage-mapping>")

# The link chooses the system, and how that processor keeps counters private.
set(processor generic)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(processor x86_64)
endif()
file(GLOB sources CONFIGURE_DEPENDS core/*.c hosted/*/*.c os/linux/*.c os/linux/${processor}/*.c)
set(own_members os/linux/alignment.c hosted/api/default_filename.c hosted/api/default_version.c)
list(FILTER sources EXCLUDE REGEX "/(pool|alignment|stated_version|default_[a-z]+)\\.c$")
# Most of the code runs once, when loading its pages costs more than running it.
set(cold ${sources})
list(FILTER cold EXCLUDE REGEX "/(api/hooks|module/[a-z]+|x86_64/code|core/merge)\\.c$")
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -Os)
set_source_files_properties(os/linux/bytes.c PROPERTIES COMPILE_OPTIONS -ffreestanding)

foreach(version RANGE 7 11)
  add_library(proftally_raw_${version} OBJECT hosted/api/stated_version.c)
  target_link_libraries(proftally_raw_${version} PRIVATE proftally_runtime_settings)
  target_compile_definitions(proftally_raw_${version} PRIVATE PT_STATED_VERSION=${version})
  list(APPEND own_members $<TARGET_OBJECTS:proftally_raw_${version}>)
endforeach()

# The sources are joined into one member, so the link takes all of it wherever the archive stands
# on the command line. Its inner names become local, and so cannot clash with the program's. Its
# code gets one section, which the search for hazards passes over.
function(add_runtime_archive name)
  add_library(${name}_objects OBJECT ${ARGN})
  target_link_libraries(${name}_objects PRIVATE proftally_runtime_settings)
  target_compile_options(${name}_objects PRIVATE -fno-stack-protector -fno-function-sections)
  set(shared_names __llvm_* pt_runtime pt_runtime_warn pt_save_device_profiles)
  list(TRANSFORM shared_names PREPEND --keep-global-symbol=)
  set(code_sections .text .text.unlikely .text.startup .text.exit .text.hot)
  list(TRANSFORM code_sections REPLACE "(.+)" "--rename-section=\\1=proftally_text")
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--build-id=none -o joined_${name}.o
      $<TARGET_OBJECTS:${name}_objects>
    COMMAND ${CMAKE_OBJCOPY} ${code_sections} --wildcard ${shared_names} joined_${name}.o ${name}.o
    DEPENDS ${name}_objects $<TARGET_OBJECTS:${name}_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.o ${own_members})
  target_link_libraries(${name} PRIVATE proftally_runtime_settings)
endfunction()

if(CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_runtime_archive(proftally_rt ${sources})
  set_target_properties(proftally_rt PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${home})
  install(TARGETS proftally_rt ARCHIVE DESTINATION lib/proftally)
else()
  message(WARNING "The runtime for hosted programs needs a 64-bit system, and is left out")
endif()

function(install_source file folder)
  configure_file(${file} ${PROJECT_BINARY_DIR}/${folder}/ COPYONLY)
  install(FILES ${file} DESTINATION ${folder})
endfunction()

foreach(folder include/proftally lib/proftally/src/core lib/proftally/src/format)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
endforeach()
install_source(os/linux/build-id.cfg lib/proftally)
foreach(header runtime tests gtest_listener catch2_listener)
  install_source(${PROJECT_SOURCE_DIR}/include/proftally/${header}.h include/proftally)
endforeach()

# The core is installed as source too, for users' cross compilers.
file(GLOB core CONFIGURE_DEPENDS core/*.c core/*.h)
foreach(file ${core})
  install_source(${file} lib/proftally/src/core)
endforeach()
foreach(name raw.h variant.h)
  install_source(${PROJECT_SOURCE_DIR}/src/format/${name} lib/proftally/src/format)
endforeach()

if(PROFTALLY_TESTS)
  # The same runtime with its invariants checked, and with system calls that fail on request.
  if(NOT PROFTALLY_SANITIZE)
    list(FILTER sources EXCLUDE REGEX "/system_call\\.c$")
    add_runtime_archive(proftally_rt_checked ${sources}
      ${PROJECT_SOURCE_DIR}/tests/e2e/runtime/support/faults.c)
    target_compile_definitions(proftally_rt_checked_objects PRIVATE PT_CHECK_INVARIANTS)
  endif()
  # Unit tests and fuzz targets include the runtime's sources, to get them built with sanitizers.
  cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}
    CALL target_include_directories test_support PUBLIC ${PROJECT_SOURCE_DIR}/runtime)
endif()
