include(CMakePackageConfigHelpers)

set(package lib/cmake/proftally)
place_file(cmake/proftallyConfig.cmake.in ${package}/proftallyConfig.cmake @ONLY)
place_file(cmake/proftallyInstrument.cmake ${package}/proftallyInstrument.cmake COPYONLY)
place_file(cmake/proftallyProject.cmake ${package}/proftallyProject.cmake COPYONLY)
write_basic_package_version_file(proftallyConfigVersion.cmake COMPATIBILITY SameMajorVersion)
place_file(${CMAKE_CURRENT_BINARY_DIR}/proftallyConfigVersion.cmake
  ${package}/proftallyConfigVersion.cmake COPYONLY)

add_subdirectory(describe)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/proftally)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/proftally OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/proftally RENAME copyright)

# cpack -G TGZ makes one archive. cpack -G DEB makes two packages, so that only those who want
# proftally-mpi get Open MPI. What is not in the mpi component is in CMake's default one.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_VENDOR "The proftally developers")
set(CPACK_PACKAGE_CONTACT "The proftally developers" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_FILE_NAME
  proftally-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME proftally)
file(CONFIGURE OUTPUT shlibs
  CONTENT "libproftally ${PROJECT_VERSION_MAJOR} proftally (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/shlibs)
set(CPACK_DEBIAN_UNSPECIFIED_DESCRIPTION
  "Merges and reports on the profiles of clang and rustc programs, for coverage and
profile-guided optimisation. Includes the runtime and libproftally.")
# The first is loaded on demand, so dpkg-shlibdeps misses it. The others serve libproftally.a.
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_RECOMMENDS libdebuginfod1)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SUGGESTS
  "clang, libcjson-dev, libdeflate-dev, libdw-dev, libinih-dev, libmd-dev, libsqlite3-dev, libzstd-dev")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME proftally-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Merges profiles across the ranks of an MPI job.")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS "mpi-default-bin, proftally")
include(CPack)
