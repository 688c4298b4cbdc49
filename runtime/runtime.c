/*
 * The hosted runtime, as one translation unit. Any gcc or clang builds it for its target, with no
 * other tool. A link takes all of it wherever its archive stands on the command line, and its inner
 * names are local, so they cannot clash with the program's.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#if defined(__linux__) && defined(__i386__) /* libc's structures are then the kernel's */
#undef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#undef _TIME_BITS
#endif
#define PT_ONE_UNIT
#define PROFTALLY_TESTS_H /* that header is for programs, and needs much of the C library */
#ifndef __clang__         /* all the code stays in one section */
#pragma GCC optimize("no-reorder-functions", "no-reorder-blocks-and-partition")
#endif

// NOLINTBEGIN(bugprone-suspicious-include)
#include "core/merge.c"
#include "hosted/api/hooks.c"
#include "hosted/module/baseline.c"
#include "hosted/module/counts.c"
#include "hosted/module/description.c"
#include "hosted/module/records.c"
#include "hosted/module/targets.c"
#include "hosted/module/values.c"

/* The rest mostly runs once, when loading its pages costs more than running it. */
PT_FAVOUR_SIZE
#ifndef _WIN32
#include "core/linked.c"
#endif
#include "core/module.c"
#include "core/write.c"
#include "hosted/api/deliver.c"
#include "hosted/api/device_api.c"
#include "hosted/api/interface.c"
#include "hosted/api/introspection.c"
#include "hosted/api/lifetime.c"
#include "hosted/file/destination.c"
#include "hosted/file/file_sink.c"
#include "hosted/file/flags.c"
#include "hosted/file/fold.c"
#include "hosted/file/lease.c"
#include "hosted/file/placeholder.c"
#include "hosted/file/segment.c"
#include "hosted/file/store.c"
#include "hosted/session/counter_set.c"
#include "hosted/session/loss.c"
#include "hosted/session/output.c"
#include "hosted/session/own_set.c"
#include "hosted/session/private.c"
#include "hosted/session/process.c"
#include "hosted/session/session.c"
#include "hosted/session/thread_sets.c"
#include "hosted/session/write.c"
#include "hosted/support/text.c"
PT_FAVOUR_SPEED

#if defined(PT_PLAIN_POSIX)
#include "os/posix/system.c"
#elif defined(__linux__)
#include "os/linux/system.c"
#elif defined(_WIN64)
#include "os/windows/system.c"
#else
#error "The runtime runs on Linux, macOS, FreeBSD and Windows x64, and not on this target"
#endif
// NOLINTEND(bugprone-suspicious-include)
