# The host halves: an archive for HIP and one for OpenMP. Each has one member, joined from its
# sources so that its inner names can be made local.
foreach(part hip openmp)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.c)
  set(objects proftally_${part}_objects)
  add_library(${objects} OBJECT ${sources} ../core/module.c)
  target_link_libraries(${objects} PRIVATE proftally_runtime_settings)
  add_custom_command(OUTPUT ${part}.o
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o joined_${part}.o $<TARGET_OBJECTS:${objects}>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=pt_* joined_${part}.o ${part}.o
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(proftally_${part} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${part}.o)
  set_target_properties(proftally_${part} PROPERTIES
    LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/proftally)
  install(TARGETS proftally_${part} ARCHIVE DESTINATION lib/proftally)
endforeach()

# The device half is compiled by its users, for their own GPUs.
install_source(gpu/device_half.h lib/proftally/src/device/gpu)
install_source(gpu/version.ld lib/proftally/src/device/gpu)
install_source(${PROJECT_SOURCE_DIR}/src/format/offload.h lib/proftally/src/format)
