/*
 * Which compiler's records does this module hold? Only IR instrumentation says, and a link may mix
 * compilers, so each record is tried against each layout: in a wrong one, its counters fall outside
 * their section or a pointer outside the binary.
 */
#ifndef PT_HOSTED_MODULE_RECORDS_H
#define PT_HOSTED_MODULE_RECORDS_H

#include "os/os.h"

typedef struct {
    size_t counters_used; /* bytes, without the link's padding */
    size_t bitmaps_used;
    bool has_sites;
    bool has_addresses; /* of functions or site arrays, which differ from run to run */
    pt_range originals; /* the section, if the module now has a converted copy of it */
} pt_record_survey;

/*
 * Sets the version and deltas of a module that has its sections and its variant flags.
 * `stated_version` is 0 if unknown. ENOTSUP if some record has no known layout.
 */
PT_INTERNAL pt_status pt_survey_records(pt_module *module, const pt_binary *binary,
                                        unsigned stated_version, pt_record_survey *survey);

typedef struct {
    size_t count;
    pt_range records;   /* copies of those that have sites */
    unsigned number_at; /* in the records that the hooks are given */
    bool has_arrays;    /* false with -vp-static-alloc=false */
    bool has_outsiders; /* functions whose address is in another binary */
} pt_site_list;

/*
 * Numbers the sites through the module. Each record that has some gets the number of its first, in
 * place of the compiler's pointer. `originals` is the survey's.
 */
PT_INTERNAL pt_status pt_number_sites(const pt_module *module, const pt_binary *binary,
                                      pt_range originals, pt_site_list *sites);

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
