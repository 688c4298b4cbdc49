find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libdeflate libzstd libmd libelf libdw
  sqlite3 inih libcjson)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)
# Few commands need these, and loading them would slow the start of all. So programs take the
# archives where there are any.
foreach(name sqlite3 zstd inih)
  find_library(${name}_ARCHIVE lib${name}.a)
  if(${name}_ARCHIVE)
    list(APPEND archives $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${${name}_ARCHIVE}>)
  endif()
endforeach()

# Settings for everything that is built from or against src/. The runtime never gets them.
add_library(proftally_settings INTERFACE)
target_include_directories(proftally_settings INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(proftally_settings SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(proftally_settings INTERFACE
  _GNU_SOURCE _FILE_OFFSET_BITS=64 PT_VERSION="${PROJECT_VERSION}")
target_link_libraries(proftally_settings INTERFACE
  ${archives} PkgConfig::LIBRARIES Threads::Threads m ${CMAKE_DL_LIBS})
target_link_options(proftally_settings INTERFACE LINKER:--as-needed)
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

# A file in one of these folders of os/ replaces the file of the same name in the folders after it.
option(PROFTALLY_PLAIN_POSIX "Use none of the system's own calls in the tools" OFF)
if(WIN32)
  set(system_folders windows system)
elseif(PROFTALLY_PLAIN_POSIX)
  set(system_folders posix system)
else()
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  string(REPLACE darwin macos system ${system})
  set(system_folders ${system} posix system)
endif()
foreach(folder ${system_folders})
  file(GLOB sources CONFIGURE_DEPENDS os/${folder}/*.c)
  foreach(source ${sources})
    cmake_path(GET source FILENAME name)
    if(NOT name IN_LIST system_names)
      list(APPEND system_names ${name})
      list(APPEND system_sources ${source})
    endif()
  endforeach()
endforeach()

# One archive per group of layers. Its objects are a target too, for links that need them all.
function(add_layers name)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$|/src/os/[a-z]+/[^/]+$")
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

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/proftally)
foreach(name llvm-profdata llvm-cov proftally-rustc proftally-rustdoc proftally-doctest)
  set(link ${PROJECT_BINARY_DIR}/libexec/proftally/${name})
  file(CREATE_LINK ../../bin/proftally ${link} SYMBOLIC)
  install(FILES ${link} DESTINATION libexec/proftally)
endforeach()

# Puts a file at one relative path in the build tree and in an installation. `how` is COPYONLY or
# @ONLY, as for configure_file.
function(place_file source path how)
  configure_file(${source} ${PROJECT_BINARY_DIR}/${path} ${how})
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder})
endfunction()

add_subdirectory(library)
add_subdirectory(mpi)
