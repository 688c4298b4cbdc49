/*
 * Sites, variables and their usages, each recorded once. Everything here needs the session's lock
 * and returns NULL on failure.
 */
#ifndef PT_OMP_PROFILER_CATALOG_H
#define PT_OMP_PROFILER_CATALOG_H

#include "format/map_record.h"

#include <stdbool.h>

typedef struct {
    uint32_t id;
    pt_maps_site *record;
    struct pt_recording *recording; /* see replay.h */
    uint64_t kernel_clock;          /* its device's, when it last started */
    uint64_t spaced_at;             /* when its last spaced run started; see call.h */
    bool is_spaced;                 /* whether that is its latest run */
} pt_site;

typedef struct {
    uint32_t id;
    pt_maps_variable *record;
    uint64_t declaration; /* equal for `a` and `a[0:n]`; zero if unknown */
} pt_variable;

typedef struct {
    uint32_t id;
    const pt_site *site;
    const pt_variable *variable;
    pt_maps_usage_counts *counts;
    uint64_t identity;    /* the declaration, or else the list item's place in its construct */
    uint64_t last_launch; /* the call whose kernel was last counted */
    pt_maps_waste_timeline *waste_timelines[PT_WASTE_KINDS];
} pt_variable_usage;

/* `anchor` is an address that tells constructs apart when they have no location. */
pt_site *pt_construct_site(pt_site_kind kind, uint32_t device, const char *location,
                           const void *anchor);

/* May release the lock for a while. If it then cannot be had again, `*locked` becomes false. */
pt_site *pt_call_site(pt_site_kind kind, uint32_t device, const void *return_address, bool *locked);

/* `name` may be NULL. */
pt_variable *pt_named_variable(pt_variable_kind kind, const char *name);

/* The usage of a list item. `name` may be NULL. */
pt_variable_usage *pt_item_usage(const pt_site *site, pt_variable_kind kind, const char *name,
                                 uint32_t position);

/* The usage of what the site allocates. */
pt_variable_usage *pt_block_usage(const pt_site *site);

pt_variable_usage *pt_usage_of_variable(const pt_site *site, const pt_variable *variable);

/* Call it when a library is unloaded: another may put different strings at the same addresses. */
void pt_catalog_forget_addresses(void);

#endif
