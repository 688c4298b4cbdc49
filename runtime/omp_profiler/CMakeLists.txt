# The library that `proftally offload` preloads. It lives in other people's programs, so it needs
# libc alone and is never built with sanitizers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(proftally_maps MODULE ${sources})
target_include_directories(proftally_maps PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(proftally_maps SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(proftally_maps PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
# Vector loads of fields that were just stored one by one stall, so vectorising is slower here.
target_compile_options(proftally_maps PRIVATE -ftls-model=initial-exec -fno-tree-vectorize)
target_link_libraries(proftally_maps PRIVATE ${CMAKE_DL_LIBS} pthread)
target_link_options(proftally_maps PRIVATE LINKER:-z,defs LINKER:-z,now LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
set_target_properties(proftally_maps PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/proftally)

# Every construct passes through many small functions in different files.
include(CheckIPOSupported)
check_ipo_supported(RESULT has_lto)
set_target_properties(proftally_maps PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${has_lto})
# Link-time optimisation does not see that its assembly names functions.
set_source_files_properties(devices.c PROPERTIES COMPILE_OPTIONS -fno-lto)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(support/content_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

install(TARGETS proftally_maps LIBRARY DESTINATION lib/proftally)
