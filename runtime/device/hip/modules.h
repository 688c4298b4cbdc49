/* The list of code objects that the program loads itself. Nothing here changes errno. */
#ifndef PT_HIP_MODULES_H
#define PT_HIP_MODULES_H

#include "device/hip/executables.h"

typedef enum {
    PT_EAGER_MODULE, /* a hipModule_t: on the device that was current when it was loaded */
    PT_LAZY_MODULE,  /* a hipLibrary_t: on the one that was current when it was first queried */
} pt_module_kind;

/* After a load that succeeded. `old` is what HSA had loaded before. */
void pt_add_module(pt_module_kind kind, void *handle, const void *image, const pt_executables *old);
void pt_add_module_from_file(pt_module_kind kind, void *handle, const char *path,
                             const pt_executables *old);

/* Whether this is a lazy module that is on no device yet. */
bool pt_is_unplaced(const void *handle);

/* Notes that the module is on the current device, unless it is on one already. */
void pt_place_module(const void *handle, const pt_executables *old);

/* Notes that HIP has given out one of the module's variables. */
void pt_note_lookup(const void *handle);

/*
 * Saves the module's counts, calls `unload` if there is one, and forgets it unless that fails.
 *
 * HIP does not wait for a module's kernels: it keeps their code until they finish. So does the
 * runtime. While any may be running it reports success, and makes the unload at
 * a later load or unload.
 */
hipError_t pt_unload_module(hipError_t (*unload)(void *), void *handle);

#endif
