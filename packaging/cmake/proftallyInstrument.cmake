# The functions keep these policies, whichever the project has chosen.
cmake_policy(PUSH)
cmake_policy(VERSION 3.18)

# proftally_instrument(TARGET... [COVERAGE | MCDC | PGO])
#
# Instruments C and C++ targets and links proftally's runtime. COVERAGE is the default, and MCDC
# adds MC/DC to it. A static or object library passes the runtime on to whatever links it. A
# header-only library has no code of its own, so it instruments the targets that use it.
function(proftally_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 given "COVERAGE;MCDC;PGO" "" "")
  if(NOT given_UNPARSED_ARGUMENTS OR (given_PGO AND (given_COVERAGE OR given_MCDC)))
    message(FATAL_ERROR "usage: proftally_instrument(TARGET... [COVERAGE | MCDC | PGO])")
  endif()
  set(instrumentation "-fprofile-instr-generate -fcoverage-mapping")
  if(given_MCDC)
    string(APPEND instrumentation " -fcoverage-mcdc")
  elseif(given_PGO)
    set(instrumentation -fprofile-generate)
  endif()

  foreach(target ${given_UNPARSED_ARGUMENTS})
    _proftally_find_compiler(${target} compiler)
    if(NOT compiler)
      continue()
    endif()
    _proftally_flags(compile "${compiler}" compile_flags)
    _proftally_flags(link "${compiler}" link_flags)
    if(MINGW AND NOT given_PGO AND NOT CMAKE_EXE_LINKER_FLAGS MATCHES "lld")
      string(APPEND link_flags " -fuse-ld=lld") # GNU ld makes a coverage build that cannot start
    endif()
    # SHELL: keeps CMake from dropping repeated words, and takes the quoting that `flags` prints.
    set(compile "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${instrumentation} ${compile_flags}>")
    # Another compiler may do the link: Fortran's, or that of a project which imports the library.
    string(REGEX REPLACE "-noprofilelib|--config=[^ ]*|'--config=[^']*'" "" portable "${link_flags}")
    string(REPLACE "," "$<COMMA>" link_flags "${link_flags}")
    string(REPLACE "," "$<COMMA>" portable "${portable}")
    set(by_clang "$<OR:$<LINK_LANG_AND_ID:C,Clang,AppleClang>,$<LINK_LANG_AND_ID:CXX,Clang,AppleClang>>")
    set(link "SHELL:$<IF:${by_clang},${link_flags},${portable}>")

    get_target_property(type ${target} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
      target_compile_options(${target} INTERFACE "$<BUILD_INTERFACE:${compile}>")
      target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${link}>")
      continue()
    endif()
    set_property(TARGET ${target} PROPERTY PROFTALLY_INSTRUMENT OFF) # not again, by `flags --cmake`
    target_compile_options(${target} PRIVATE "${compile}")
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      target_link_options(${target} INTERFACE
        "$<BUILD_INTERFACE:${link}>" "$<INSTALL_INTERFACE:SHELL:${portable}>")
    else()
      target_link_options(${target} PRIVATE "${link}")
    endif()
  endforeach()
endfunction()

# Sets `result` to the options by which a toolchain file or the project chooses the target.
function(_proftally_target_options folder language result)
  set(options "")
  foreach(pair ${language}_COMPILER_TARGET:--target=
      ${language}_COMPILER_EXTERNAL_TOOLCHAIN:--gcc-toolchain= SYSROOT:--sysroot=
      SYSROOT_COMPILE:--sysroot= OSX_SYSROOT:-isysroot)
    string(REGEX MATCH "(.*):(.*)" pair ${pair})
    get_directory_property(value DIRECTORY "${folder}" DEFINITION CMAKE_${CMAKE_MATCH_1})
    if(value)
      string(APPEND options " \"${CMAKE_MATCH_2}${value}\"")
    endif()
  endforeach()

  get_directory_property(architectures DIRECTORY "${folder}" DEFINITION CMAKE_OSX_ARCHITECTURES)
  if(architectures MATCHES ";")
    message(FATAL_ERROR "proftally instruments one of CMAKE_OSX_ARCHITECTURES at a time")
  elseif(architectures)
    string(APPEND options " -arch ${architectures}")
  endif()

  get_directory_property(flags DIRECTORY "${folder}" DEFINITION CMAKE_${language}_FLAGS)
  separate_arguments(flags NATIVE_COMMAND "${flags}")
  set(with_value "-target|-arch|--sysroot|-isysroot|-isystem|-idirafter|--config")
  set(previous "")
  foreach(flag IN LISTS flags)
    if(previous MATCHES "^(${with_value})$" OR (flag MATCHES
        "^(${with_value}|--target=|--gcc-|-nostd.*inc$|-m(32|64|x32)$|-m(arch|abi|float-abi|cpu)=)"))
      string(APPEND options " \"${flag}\"")
    endif()
    set(previous "${flag}")
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# Sets `result` to the clang of the target's folder, as --cc takes it. Empty without C and C++.
function(_proftally_find_compiler target result)
  get_target_property(folder ${target} SOURCE_DIR)
  set(compiler "")
  foreach(language C CXX)
    foreach(name COMPILER COMPILER_ID COMPILER_ARG1)
      get_directory_property(${name} DIRECTORY "${folder}" DEFINITION CMAKE_${language}_${name})
    endforeach()
    # project() enables C++ unless it names its languages, and a toolchain file may set only C's.
    get_target_property(sources ${target} SOURCES)
    if(NOT COMPILER_ID OR (compiler AND NOT COMPILER_ID MATCHES "Clang$" AND
        "${sources};" MATCHES "^([^;]*\\.[chsS];)+$"))
      continue()
    elseif(NOT COMPILER_ID MATCHES "^(Apple)?Clang$")
      message(FATAL_ERROR "proftally_instrument needs clang, but the ${language} compiler is "
        "${COMPILER}; configure a new build with CC=clang CXX=clang++")
    endif()
    _proftally_target_options("${folder}" ${language} options)
    string(STRIP "\"${COMPILER}\" ${COMPILER_ARG1}${options}" compiler)
  endforeach()
  set(${result} "${compiler}" PARENT_SCOPE)
endfunction()

# Sets `result` to what `proftally flags --STEP` prints for the compiler, which is asked only once.
function(_proftally_flags step compiler result)
  string(MD5 key "proftally ${step} ${compiler}")
  get_property(flags GLOBAL PROPERTY ${key})
  if(NOT flags)
    get_filename_component(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" REALPATH)
    get_filename_component(program "${here}/../../../bin/proftally" ABSOLUTE)
    execute_process(COMMAND "${program}" flags --${step} "--cc=${compiler}"
      OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
      message(FATAL_ERROR "'${program} flags --${step}' failed: ${status}")
    endif()
    set_property(GLOBAL PROPERTY ${key} "${flags}")
    # If the cache that holds the runtime is cleared, the next build configures and builds it again.
    separate_arguments(words UNIX_COMMAND "${flags}")
    if(words MATCHES "(-Wl,|--for-linker=)([^;]*proftally_rt\\.(a|lib))(;|$)")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_MATCH_2}")
    endif()
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
