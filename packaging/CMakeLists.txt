include(CMakePackageConfigHelpers)

set(package lib/cmake/proftally)
place_file(cmake/proftallyConfig.cmake.in ${package}/proftallyConfig.cmake @ONLY)
place_file(cmake/proftallyInstrument.cmake ${package}/proftallyInstrument.cmake COPYONLY)
write_basic_package_version_file(proftallyConfigVersion.cmake COMPATIBILITY SameMajorVersion)
place_file(${CMAKE_CURRENT_BINARY_DIR}/proftallyConfigVersion.cmake
  ${package}/proftallyConfigVersion.cmake COPYONLY)
