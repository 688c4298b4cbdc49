option(PROFTALLY_MPI "Build proftally-mpi if MPI is found" ON)
# MPI's compiler wrapper describes the build machine's library, which a cross build cannot link.
if(PROFTALLY_MPI AND NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR MPI_C_COMPILER))
  find_package(MPI 3.0 COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  return()
endif()

add_library(proftally_mpi_objects OBJECT command_merge.c exchange.c reduce.c shares.c)
target_link_libraries(proftally_mpi_objects PUBLIC proftally_cli MPI::MPI_C)

add_executable(proftally-mpi main.c)
target_link_libraries(proftally-mpi PRIVATE proftally_mpi_objects)
# A cluster's MPI is seldom on the system's library path.
set_target_properties(proftally-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS proftally-mpi RUNTIME DESTINATION bin COMPONENT mpi)
