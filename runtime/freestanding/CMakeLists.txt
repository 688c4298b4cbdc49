# Users compile this code themselves, so it is installed as source, beside the core's.
set(sources lib/proftally/src)

file(GLOB files CONFIGURE_DEPENDS *.c *.h)
foreach(file ${files})
  install_source(${file} ${sources}/freestanding)
endforeach()
install_source(include/proftally/firmware.h ${sources}/proftally)
install_source(${PROJECT_SOURCE_DIR}/src/format/serial.h ${sources}/format)

# The single file that users compile hides warnings, so the parts are also compiled one by one.
if(PROFTALLY_TESTS)
  list(FILTER files EXCLUDE REGEX "/proftally_firmware\\.c$")
  add_library(firmware_warnings OBJECT ${files})
  target_include_directories(firmware_warnings PRIVATE include .. ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(firmware_warnings PRIVATE PROFTALLY_LLVM_VERSION=22)
  target_compile_options(firmware_warnings PRIVATE -ffreestanding)
endif()
