# The host halves: one archive, with one member for HIP and one for OpenMP. Each member is joined
# from its sources so that it is linked whole, and so that its inner names can be made local.
add_library(proftally_device STATIC)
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
  target_sources(proftally_device PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${part}.o)
endforeach()
set_target_properties(proftally_device PROPERTIES
  LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/proftally)
install(TARGETS proftally_device ARCHIVE DESTINATION lib/proftally)

# The device half is compiled by its users, for their own GPUs.
install_source(gpu/device_half.h lib/proftally/src/device/gpu)
install_source(gpu/version.ld lib/proftally/src/device/gpu)
install_source(${PROJECT_SOURCE_DIR}/src/format/offload.h lib/proftally/src/format)
