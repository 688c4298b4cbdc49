# libproftally: the public functions, and as much of the core layers as they need.
set(objects $<TARGET_OBJECTS:proftally_library_objects>)
set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/proftally.map)

add_library(proftally_shared SHARED ${objects})
target_link_libraries(proftally_shared PRIVATE proftally_core)
set_target_properties(proftally_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set(targets proftally_shared)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(proftally_shared PRIVATE LINKER:--version-script,${version_script})
  set_target_properties(proftally_shared PROPERTIES LINK_DEPENDS ${version_script})
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Joined into one member so that the inner names become local: Intel's libipt uses pt_ too.
  # The demangler goes in as well, so that a client needs no libiberty.
  add_custom_command(OUTPUT proftally.o
    COMMAND ${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1} -r -nostdlib -o joined.o ${objects}
      $<TARGET_FILE:proftally_core> ${IBERTY_LIBRARY}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=proftally_* joined.o proftally.o
    DEPENDS proftally_library_objects proftally_core ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(proftally_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/proftally.o)
  list(APPEND targets proftally_static)
endif()

set_target_properties(${targets} PROPERTIES
  OUTPUT_NAME proftally LINKER_LANGUAGE C
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS ${targets} LIBRARY DESTINATION lib ARCHIVE DESTINATION lib RUNTIME DESTINATION bin)

place_file(${PROJECT_SOURCE_DIR}/include/proftally/proftally.h include/proftally/proftally.h COPYONLY)
# Not Requires.private, for which pkg-config wants their headers even to link the shared library.
list(TRANSFORM LIBRARIES_STATIC_LIBRARIES PREPEND -l OUTPUT_VARIABLE private_libraries)
list(APPEND private_libraries -lmd)
list(JOIN private_libraries " " private_libraries)
place_file(proftally.pc.in lib/pkgconfig/proftally.pc @ONLY)
