/* All that is fixed about one instrumented program or library, once it has been looked at. */
#ifndef PT_HOSTED_MODULE_DESCRIPTION_H
#define PT_HOSTED_MODULE_DESCRIPTION_H

#include "hosted/module/counts.h"
#include "hosted/module/records.h"
#include "hosted/module/values.h"

/* Where the three kinds of count lie. The values are slotted. */
typedef enum { PT_COUNTERS, PT_BITMAPS, PT_VALUES, PT_PART_COUNT } pt_part;
typedef struct {
    pt_range of[PT_PART_COUNT];
} pt_parts;

/* What the link has put on a section's last page. Whatever is mapped there must repeat it. */
typedef struct {
    size_t offset; /* from the section's start */
    pt_range bytes;
} pt_neighbour;

typedef struct {
    pt_binary binary;
    pt_counts blank;      /* the module with its own sections, and value data without values */
    pt_module with_sites; /* just the records that have value sites, which are few */
    pt_targets targets;
    pt_record_survey survey;

    pt_parts live;            /* what the code updates, without the link's padding */
    pt_range counter_section; /* with it */
    bool is_mappable;
    pt_neighbour neighbours[PT_VALUES];
    pt_parts bypassed; /* the sections, if the code has been redirected from them to `live` */

    pt_site_list sites;
    pt_slot_layout slots;
    pt_range site_offsets; /* u32 each: where a site's slots start in the values */
} pt_description;

/* What the compiler and the link say about the module. Each is 0 or NULL if they do not. */
typedef struct {
    uint64_t emitted_version; /* with its variant flags */
    unsigned stated_version;

    /* May do the work of pt_survey_records for a large module, and return true. */
    bool (*recall_survey)(pt_description *description, void *context);
    void *context;
} pt_module_facts;

/*
 * Describes the module that this copy of the runtime is linked into, given its binary. The module
 * may have no counters. ENOTSUP if its records have no known layout.
 */
PT_INTERNAL pt_status pt_describe_module(pt_description *description, const pt_module_facts *facts);

/* Only when none of the module's code can run again. */
PT_INTERNAL void pt_description_free(pt_description *description);

/* The module with these counters and bitmaps. */
PT_INTERNAL pt_counts pt_counts_in(const pt_description *description, const pt_parts *parts);

static inline const char *pt_name_of(const pt_binary *binary) {
    return binary->is_program ? "this program" : binary->path;
}

#endif
