/* Source lines for calls such as omp_target_alloc, which carry no location of their own. */
#ifndef PT_OFFLOAD_CALL_SITE_H
#define PT_OFFLOAD_CALL_SITE_H

#include "format/source_location.h"

/* Keeps the last file open. Zero-initialise to start. */
typedef struct {
    const char *path;
    int descriptor;
    struct Dwarf *debug_info;
} pt_call_sites;

/*
 * The call that returns to `address` in the file at `path`, which must outlive `sites`. What cannot
 * be found stays unknown. The result lasts until the next use of `sites`.
 */
pt_source_location pt_locate_call(pt_call_sites *sites, const char *path, uint64_t address);

void pt_call_sites_close(pt_call_sites *sites);

#endif
