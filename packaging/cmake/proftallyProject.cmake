# Instruments a whole project that is configured with
#
#   -DCMAKE_PROJECT_INCLUDE="$(proftally flags --cmake)"
#
# CMake reads this after each project(). The work waits until the last CMakeLists.txt has been read,
# so it does not matter what the project does to CMAKE_C_FLAGS, or when it enables a language.
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "'proftally flags --cmake' needs CMake 3.19 or later")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.19)

set(PROFTALLY_INSTRUMENTATION COVERAGE CACHE STRING "COVERAGE, MCDC or PGO")
if(NOT PROFTALLY_INSTRUMENTATION MATCHES "^(COVERAGE|MCDC|PGO)$")
  message(FATAL_ERROR "PROFTALLY_INSTRUMENTATION is COVERAGE, MCDC or PGO")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/proftallyInstrument.cmake")

# Sets `result` to the targets of a folder and of those that it adds.
function(_proftally_list_targets folder result)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _proftally_list_targets("${subfolder}" inner)
    list(APPEND targets ${inner})
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# Clang maps no function in a system header. Libraries, above all header-only ones, often declare
# their own headers to be such, so that their users see no warnings.
function(_proftally_has_own_system_headers target result)
  set(${result} OFF PARENT_SCOPE)
  get_target_property(folder ${target} SOURCE_DIR)
  file(RELATIVE_PATH folder "${CMAKE_SOURCE_DIR}" "${folder}")
  get_property(headers TARGET ${target} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
    get_property(is_system TARGET ${target} PROPERTY SYSTEM)
  endif()
  if((headers OR is_system) AND NOT "/${folder}/" MATCHES
      "/(_deps|vendor|third[-_]?party|3rdparty|googletest|googlemock)/")
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

function(_proftally_map_system_headers target)
  get_target_property(folder ${target} SOURCE_DIR)
  foreach(language C CXX)
    get_directory_property(version DIRECTORY "${folder}"
      DEFINITION CMAKE_${language}_COMPILER_VERSION)
    if(version VERSION_GREATER_EQUAL 17)
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:${language}>:SHELL:-Xclang -mllvm -Xclang -system-headers-coverage>")
    elseif(version)
      set(is_too_old ON PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_proftally_instrument_project)
  _proftally_list_targets("${CMAKE_SOURCE_DIR}" targets)
  set(compiled "")
  set(with_system_headers "")
  set(is_too_old OFF)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "_LIBRARY$|^EXECUTABLE$")
      continue()
    endif()
    _proftally_has_own_system_headers(${target} has)
    if(has AND NOT PROFTALLY_INSTRUMENTATION STREQUAL "PGO")
      list(APPEND with_system_headers ${target})
    endif()
    # A header-only library is counted in the targets that use it.
    get_target_property(is_wanted ${target} PROFTALLY_INSTRUMENT)
    if(NOT type STREQUAL "INTERFACE_LIBRARY" AND (is_wanted OR is_wanted MATCHES "-NOTFOUND$"))
      list(APPEND compiled ${target})
    endif()
  endforeach()

  foreach(target IN LISTS compiled)
    proftally_instrument(${target} ${PROFTALLY_INSTRUMENTATION})
    if(with_system_headers)
      _proftally_map_system_headers(${target})
    endif()
  endforeach()
  if(is_too_old)
    list(JOIN with_system_headers ", " names)
    message(WARNING "proftally: clang counts system headers only from release 17 on, and so leaves "
      "out those of ${names}")
  endif()
endfunction()

# Deferring twice puts this after the calls that the project defers itself.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
  CALL cmake_language DEFER CALL _proftally_instrument_project)
cmake_policy(POP)
