# proftally_instrument(TARGET... [COVERAGE | MCDC | PGO])
#
# Instruments C and C++ targets and links proftally's runtime. COVERAGE is the default, and MCDC
# adds MC/DC to it. A static or object library passes the runtime on to whatever links it.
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

  _proftally_flags(compile compile_flags)
  _proftally_flags(link link_flags)
  # SHELL: keeps CMake from dropping repeated words, and takes the quoting that `flags` prints.
  foreach(target ${given_UNPARSED_ARGUMENTS})
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:${instrumentation} ${compile_flags}>")
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      target_link_options(${target} INTERFACE "SHELL:${link_flags}")
    else()
      target_link_options(${target} PRIVATE "SHELL:${link_flags}")
    endif()
  endforeach()
endfunction()

# Sets `result` to what `proftally flags --STEP` prints for the project's compiler.
function(_proftally_flags step result)
  set(compiler "")
  foreach(language C CXX)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    elseif(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      message(FATAL_ERROR "proftally_instrument needs clang, but the ${language} compiler is "
        "${CMAKE_${language}_COMPILER}; configure a new build with CC=clang CXX=clang++")
    endif()
    set(compiler "${CMAKE_${language}_COMPILER}")
  endforeach()

  get_target_property(program proftally::program IMPORTED_LOCATION)
  execute_process(COMMAND "${program}" flags --${step} "--cc=${compiler}"
    OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "'${program} flags --${step}' failed: ${status}")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()
