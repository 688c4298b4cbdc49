/* What the files of the Windows back end share. */
#ifndef PT_OS_WINDOWS_WINDOWS_H
#define PT_OS_WINDOWS_WINDOWS_H

#include "os/host.h"
#include "os/windows/kernel32.h"

#include <string.h>

struct pt_host {
    SRWLOCK lock;
    DWORD lock_holder; /* a thread's id */
    const pt_host_events *events;
    pt_process *process;
    pt_file_id first_error_stream;

    /* The loader's lock guards these. */
    unsigned library_count;
    void (*end_program)(void); /* only under wine */
};

/*
 * True while no other thread can be in this module's code: as the loader brings it in or takes it
 * out, and once the end of the process has killed them.
 */
PT_INTERNAL_VARIABLE bool pt_is_in_loader;

/* ---- Errors and names (paths.c) ---- */

PT_INTERNAL pt_status pt_last_status(void);
static inline pt_status pt_status_unless(bool succeeded) {
    return succeeded ? PT_OK : pt_last_status();
}

/* The runtime's text is UTF-8. These fail with ENAMETOOLONG. */
typedef struct {
    WCHAR text[PT_PATH_SIZE];
} pt_wide;
PT_INTERNAL pt_status pt_widen(const char *text, pt_wide *wide);
PT_INTERNAL pt_status pt_narrow(const WCHAR *wide, char *text, size_t size);

/* The same as pt_widen, but gives a path that the limit of 260 letters does not apply to. */
PT_INTERNAL pt_status pt_widen_path(const char *path, pt_wide *wide);

PT_INTERNAL bool pt_names_device(const char *path); /* or a pipe */

/* Only the low 32 bits of a handle matter. */
static inline HANDLE pt_handle_of(pt_os_file file) { return (HANDLE)(intptr_t)file; }

/* ---- The host (host.c) ---- */

/* Each module has one in a section of its own. An export would change what a DLL offers. */
#define SIGNPOST_SECTION ".ptally"
enum { STATE_VERSION = 2 }; /* of pt_host, and of all in hosted/session/state.h */

typedef struct {
    uint64_t version;
    pt_process *(*own_process)(void);
    pt_host *host;
} pt_signpost;

PT_INTERNAL_VARIABLE pt_host pt_own_host;

/* ---- Faults (faults.c) ---- */

/* Between these two, a thread that finds no page at an address waits, and then tries again. */
PT_INTERNAL void pt_begin_gap(void);
PT_INTERNAL void pt_end_gap(void);

PT_INTERNAL void pt_stop_catching_faults(void);

/* ---- Binaries (binary.c) ---- */

PT_INTERNAL pt_host *pt_host_in_use(void); /* the program's, if that has the runtime */
PT_INTERNAL bool pt_is_in_program(void);

/* The linker defines it, at this module's headers. */
extern uint8_t __ImageBase[];

/* Steps through this module's executable sections. `*cursor` starts at 0. */
PT_INTERNAL bool pt_next_own_code(size_t *cursor, pt_range *code);

/* In the order of their addresses, which count from __ImageBase. */
typedef struct {
    uint32_t begin, end, unwinding;
} pt_unwind_entry;
PT_INTERNAL const pt_unwind_entry *pt_own_unwind_table(size_t *count);

/* ---- Code that has no bias for its bitmaps (retarget.c) ---- */

/* So it is with the MC/DC of clang 18 and 19. pt_os_allocate_pages then stays within its reach. */
PT_INTERNAL_VARIABLE bool pt_must_retarget_bitmaps;

/*
 * Only while pt_is_in_loader. `bias` is that of the counters. An instruction that is not found,
 * may not be changed, or is more than 2 GB from `fresh`, still names `old`.
 */
PT_INTERNAL void pt_retarget_code(pt_range old, pt_range fresh, intptr_t *bias);

#endif
