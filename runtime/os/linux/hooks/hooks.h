/*
 * Hooks stand between the host and those functions of libc that the runtime must know about. Some
 * keep its SIGBUS handler in place and able to run; the others make private counters safe.
 *
 * As a rule the binaries' imports are pointed at them. Where calls do not go through imports, in a
 * static program and from a sanitizer, libc's functions get a jump at their start: a detour.
 */
#ifndef PT_OS_LINUX_HOOKS_HOOKS_H
#define PT_OS_LINUX_HOOKS_HOOKS_H

#include "os/elf/imports.h"
#include "os/linux/hooks/processor.h"
#include "os/linux/hooks/watch.h"
#include "os/unix/hooks/guard.h"

/* ---- The hooks ---- */

/* In observers.c. Lists them all, or only those that matter whatever the counters' mode. */
PT_INTERNAL void pt_list_hooks(pt_hook_list *list, bool for_private_counters);

/* That list lacks these with a dynamic musl, whose own threads only a detour shows. */
PT_INTERNAL void pt_list_thread_hooks(pt_hook_list *list);

/* Comes before the loader next looks for a symbol, or may unload one of the listed binaries. */
PT_INTERNAL void pt_hook_later_lookups(void);

/* In kernel_signals.c. What a wait is to get in place of this sigset_t, which may be NULL. */
PT_INTERNAL const void *pt_opened_for_wait(const void *set);

/* In kernel_signals.c. What to call in place of libc's `syscall`, given its arguments. */
PT_INTERNAL uintptr_t pt_guard_system_call(uintptr_t real, const unsigned long *arguments);

/* In loader.c. Each is called before the function; the first returns what to call in its place. */
PT_INTERNAL uintptr_t pt_before_dlopen(uintptr_t real, const char *name, int mode,
                                       uintptr_t caller);
PT_INTERNAL void pt_before_dlclose(const void *handle);

/* In seccomp.c. `filter` is a pt_filter, or NULL for the strict mode. */
PT_INTERNAL void pt_before_seccomp(const void *filter);

/* ---- binaries.c ---- */

PT_INTERNAL pt_status pt_list_binaries(pt_watch *watch);

/* An older glibc's libpthread; NULL if there is none. */
PT_INTERNAL const pt_binary *pt_find_thread_library(const pt_watch *watch);
PT_INTERNAL bool pt_is_in_thread_library(uintptr_t address);

/* NULL if there is none yet. */
PT_INTERNAL pt_host *pt_find_resident(void);

/* ---- resident.c ---- */

/* Later libraries ask for the resident through a function that has no arguments or effects. */
#define PT_MEETING_PLACE "gnu_get_libc_release"
#define PT_QUESTION ((uintptr_t)0x70747900 + PT_NOTE_TYPE)
typedef void *pt_meeting_function(uintptr_t question, uintptr_t complement);

/* Gives what `start` does in the new copy, or NULL. That must first announce the resident. */
PT_INTERNAL pt_host *pt_make_resident(const pt_binary *libc, pt_host *(*start)(void));
PT_INTERNAL bool pt_announce_resident(const pt_watch *watch);

/* ---- older_threads.c ---- */

/* Opens the masks that they set before there were hooks. False if one may still block SIGBUS. */
PT_INTERNAL bool pt_open_older_threads(void);

/* ---- detours.c ---- */

/* `libc` is the program itself if that is static. No other thread may be running. */
PT_INTERNAL bool pt_install_detours(const pt_binary *libc, pt_hook_list *hooks);

/* For a static program: whether a watched function starts at most `reach` bytes before this. */
PT_INTERNAL bool pt_is_watched_libc_code(uintptr_t address, size_t reach);

PT_INTERNAL bool pt_is_in_static_fork(uintptr_t address);
PT_INTERNAL bool pt_has_static_libc_allocator(const pt_binary *program);

#endif
