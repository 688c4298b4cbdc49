/* The loaders of macOS and FreeBSD know the path of the program too. */
#include "os/unix/calls.h"

pt_status pt_os_locate_binary(const pt_binary *binary, char path[PT_PATH_SIZE]) {
    return binary->path[0] ? pt_make_absolute(binary->path, path) : ENOENT;
}

#ifdef __ELF__
#include "os/elf/binary.h"

pt_status pt_open_binary(const pt_binary *binary, pt_os_file *file) {
    return pt_os_open(binary->path, PT_OPEN_READ, file);
}
#endif
