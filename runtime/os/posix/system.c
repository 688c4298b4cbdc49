/*
 * The back end for plain POSIX, as runtime.c includes it. It serves macOS and FreeBSD, and Linux
 * too with -DPT_PLAIN_POSIX, which is how it is tested.
 */
// NOLINTBEGIN(bugprone-suspicious-include)
PT_FAVOUR_SIZE
#include "os/posix/exit.c"
#include "os/posix/file_locks.c"
#include "os/posix/hooks.c"
#include "os/posix/host.c"
#include "os/posix/identity.c"
#include "os/posix/libc_calls.c"
#include "os/unix/attach.c"
#include "os/unix/bytes.c"
#include "os/unix/environment.c"
#include "os/unix/faults.c"
#include "os/unix/file_locks.c"
#include "os/unix/files.c"
#include "os/unix/hooks/bus_cover.c"
#include "os/unix/hooks/exec_hooks.c"
#include "os/unix/hooks/signal_hooks.c"
#include "os/unix/masks.c"
#include "os/unix/memory.c"
#include "os/unix/process.c"
#include "os/unix/standard_error.c"
#include "os/unix/unwatched.c"
#include "os/unknown.c"

#ifdef __ELF__
#include "os/elf/alignment.c"
#include "os/elf/binary.c"
#include "os/elf/imports.c"
#include "os/elf/modules.c"
#include "os/elf/optional.c"
#include "os/elf/sections.c"
#include "os/posix/elf_hooks.c"
#include "os/posix/elf_start.c"
#include "os/posix/load_order.c"
#include "os/posix/shared_memory.c"
#endif

#if defined(__APPLE__)
#include "os/posix/binary_path.c"
#include "os/posix/bsd_processes.c"
#include "os/posix/macos/binary.c"
#include "os/posix/macos/image.c"
#include "os/posix/macos/imports.c"
#include "os/posix/macos/memory.c"
#include "os/posix/macos/modules.c"
#include "os/posix/macos/process.c"
#include "os/posix/macos/sanitizer.c"
#include "os/posix/macos/start.c"
#elif defined(__FreeBSD__)
#include "os/posix/binary_path.c"
#include "os/posix/bsd_processes.c"
#include "os/posix/freebsd.c"
#else
#include "os/linux/binary_file.c"
#include "os/posix/linux.c"
#include "os/posix/linux_processes.c"
#endif
PT_FAVOUR_SPEED
// NOLINTEND(bugprone-suspicious-include)
