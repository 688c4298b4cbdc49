/* The file that a binary was loaded from. */
#include "os/elf/binary.h"
#include "os/unix/calls.h"

/* After `ld.so PROGRAM`, the kernel takes the loader for the program. */
static bool is_kernels_program(const pt_binary *binary) {
    return binary->is_program &&
           (pt_auxiliary_value(AT_BASE) || !pt_find_header(binary, PT_INTERP).size);
}

pt_status pt_os_locate_binary(const pt_binary *binary, char path[PT_PATH_SIZE]) {
    if (is_kernels_program(binary) && !pt_os_read_link("/proc/self/exe", path, PT_PATH_SIZE))
        return PT_OK;
    const char *name =
        binary->is_program ? (const char *)pt_auxiliary_value(AT_EXECFN) : binary->path;
    return name ? pt_make_absolute(name, path) : ENOENT;
}

pt_status pt_open_binary(const pt_binary *binary, pt_os_file *file) {
    if (!binary->is_program)
        return pt_os_open(binary->path, PT_OPEN_READ, file);
    pt_status status =
        is_kernels_program(binary) ? pt_os_open("/proc/self/exe", PT_OPEN_READ, file) : ENOENT;
    const char *typed_name = (const char *)pt_auxiliary_value(AT_EXECFN);
    return status && typed_name ? pt_os_open(typed_name, PT_OPEN_READ, file) : status;
}
