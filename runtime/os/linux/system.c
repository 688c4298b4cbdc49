/* The back end for Linux, as runtime.c includes it. */
// NOLINTBEGIN(bugprone-suspicious-include)
#ifdef __x86_64__
#include "os/linux/x86_64/code.c"
#endif

PT_FAVOUR_SIZE
#include "os/elf/alignment.c"
#include "os/elf/binary.c"
#include "os/elf/modules.c"
#include "os/elf/optional.c"
#include "os/elf/sections.c"
#include "os/elf/start.c"
#include "os/linux/binary_file.c"
#include "os/linux/bus_signal.c"
#include "os/linux/file_locks.c"
#include "os/linux/host.c"
#include "os/linux/large_pages.c"
#include "os/linux/mappings.c"
#include "os/linux/memory.c"
#include "os/linux/process.c"
#include "os/linux/removal.c"
#include "os/unix/attach.c"
#include "os/unix/bytes.c"
#include "os/unix/environment.c"
#include "os/unix/faults.c"
#include "os/unix/file_locks.c"
#include "os/unix/files.c"
#include "os/unix/masks.c"
#include "os/unix/memory.c"
#include "os/unix/process.c"
#include "os/unix/standard_error.c"

/* The tests put a file here whose calls fail on request. */
#ifndef PT_SYSTEM_CALLS
#define PT_SYSTEM_CALLS "os/linux/system_call.c"
#endif
#include PT_SYSTEM_CALLS

#ifdef PT_HAS_HOOKS
#include "os/elf/imports.c"
#include "os/linux/hooks/binaries.c"
#include "os/linux/hooks/detours.c"
#include "os/linux/hooks/kernel_signals.c"
#include "os/linux/hooks/observers.c"
#include "os/linux/hooks/older_threads.c"
#include "os/linux/hooks/resident.c"
#include "os/linux/hooks/seccomp.c"
#include "os/linux/hooks/watch.c"
#include "os/unix/hooks/bus_cover.c"
#include "os/unix/hooks/exec_hooks.c"
#include "os/unix/hooks/signal_hooks.c"
#endif

#if defined(__x86_64__)
#include "os/linux/x86_64/calls.c"
#include "os/linux/x86_64/events.c"
#include "os/linux/x86_64/jumps.c"
#include "os/linux/x86_64/loader.c"
#include "os/linux/x86_64/threads.c"
#include "os/linux/x86_64/ticks.c"
#elif defined(__i386__)
#include "os/linux/hooks/atomic_only.c"
#include "os/linux/i386/calls.c"
#include "os/linux/x86_64/jumps.c"
#elif defined(__aarch64__)
#include "os/linux/aarch64/calls.c"
#include "os/linux/aarch64/jumps.c"
#include "os/linux/hooks/atomic_only.c"
#else
#include "os/unix/unwatched.c"
#endif
PT_FAVOUR_SPEED
// NOLINTEND(bugprone-suspicious-include)
