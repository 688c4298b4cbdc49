/*
 * Which compiler's records does this module hold? Only IR instrumentation says, and a link may mix
 * compilers, so each record is tried against each layout: in a wrong one, its counters fall outside
 * their section or a pointer outside the binary.
 */
#ifndef PT_POSIX_RECORDS_H
#define PT_POSIX_RECORDS_H

#include "posix/image.h"

typedef struct {
    size_t counters_used; /* bytes, without the link's padding */
    size_t bitmaps_used;
    size_t site_count;
    bool has_addresses;    /* of functions or site arrays, which differ from run to run */
    bool has_outsiders;    /* functions whose address is in another binary */
    bool has_site_arrays;  /* false with -vp-static-alloc=false */
    uint8_t site_array_at; /* where the hooks find it in the records that they are given */
    pt_range originals;    /* the section, if the module now has a converted copy of it */
} pt_record_survey;

/*
 * Sets the version and deltas of a module that has its sections and its variant flags.
 * `stated_version` is 0 if unknown. False if some record has no known layout.
 */
bool pt_survey_records(pt_module *module, const pt_image *image, unsigned stated_version,
                       pt_record_survey *survey);

/* Gives every record with sites an array of one word per site, where the hooks will find it. */
bool pt_provide_site_arrays(const pt_module *module, const pt_image *image,
                            const pt_record_survey *survey);

static inline size_t pt_sites_in(const pt_module *module, const uint8_t *record) {
    size_t sites = pt_site_count(module, record, PT_VALUE_CALL_TARGET) +
                   pt_site_count(module, record, PT_VALUE_MEMORY_SIZE);
    if (module->format->value_kinds > PT_VALUE_VTABLE)
        sites += pt_site_count(module, record, PT_VALUE_VTABLE);
    return sites;
}

static inline pt_any_address *pt_address_at(const uint8_t *record, unsigned offset) {
    return (pt_any_address *)(record + offset);
}

#endif
