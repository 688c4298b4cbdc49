/* The list of code objects that the program loads itself. Nothing here changes errno. */
#ifndef PT_HIP_MODULES_H
#define PT_HIP_MODULES_H

#include "device/hip/library.h"

typedef enum {
    PT_EAGER_MODULE, /* a hipModule_t: on the device that was current when it was loaded */
    PT_LAZY_MODULE,  /* a hipLibrary_t: on the one that was current when it was first queried */
} pt_module_kind;

/* After a load that succeeded. */
void pt_add_module(pt_module_kind kind, void *handle, const void *image);
void pt_add_module_from_file(pt_module_kind kind, void *handle, const char *path);

/* Notes that the module is on the current device, unless it is on one already. */
void pt_place_module(const void *handle);

/* Saves the module's counts, calls `unload` if there is one, and forgets it unless that fails. */
hipError_t pt_unload_module(hipError_t (*unload)(void *), void *handle);

#endif
