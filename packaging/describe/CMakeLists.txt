# The generator holds the option tables, so it must run on the build machine.
set(PROFTALLY_DESCRIBE "" CACHE FILEPATH "For a cross build: proftally-describe of a native build")

if(PROFTALLY_DESCRIBE)
  set(generator ${PROFTALLY_DESCRIBE})
elseif(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(generator proftally-describe)
  add_executable(${generator} main.c manual.c bash.c fish.c zsh.c
    $<TARGET_OBJECTS:proftally_cli_objects>)
  set_target_properties(${generator} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${generator} PRIVATE proftally_cli)
  if(TARGET proftally-mpi)
    target_link_libraries(${generator} PRIVATE proftally_mpi_objects)
    target_compile_definitions(${generator} PRIVATE PT_WITH_MPI)
  endif()
else()
  message(STATUS "No manual pages or completions: a cross build needs "
    "CMAKE_CROSSCOMPILING_EMULATOR or PROFTALLY_DESCRIBE to make them")
  return()
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${folder}/proftally/man/man1/proftally.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
  COMMAND ${generator} ${folder}
  DEPENDS ${generator} COMMENT "Writing manual pages and completions" VERBATIM)
add_custom_target(manual ALL DEPENDS ${folder}/proftally/man/man1/proftally.1)

install(DIRECTORY ${folder}/proftally/ DESTINATION share)
if(TARGET proftally-mpi)
  install(DIRECTORY ${folder}/proftally-mpi/ DESTINATION share COMPONENT mpi OPTIONAL)
endif()
