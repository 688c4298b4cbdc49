/* The project's sources that one binary names. Private to pairing/. */
#ifndef PT_COVERAGE_PAIRING_SOURCE_LIST_H
#define PT_COVERAGE_PAIRING_SOURCE_LIST_H

#include "coverage/pairing/pairing.h"

typedef struct {
    int64_t built;
    PT_VECTOR(uint64_t) path_hashes;
    PT_VECTOR(uint64_t) header_names; /* likewise: a hash of the file name; 0 for no header */
    PT_VECTOR(uint64_t) newer_hashes; /* of those that are newer than the binary, or are gone */
    char *newer_source;               /* the first of them */
    bool has_lost_unit;               /* one that is gone is no header */
} pt_source_list;

typedef PT_VECTOR(pt_source_list) pt_source_lists;

/* Fills a zeroed `list`; free it after a failure too. With a `built` of 0, no source is looked at.
 */
pt_error *pt_list_sources(const pt_mapping_input *binary, int64_t built,
                          const pt_coverage_options *options, pt_source_list *list);

void pt_source_list_free(pt_source_list *list);

/*
 * unlinked.c. Appends to `pairing` the objects and archive members that have a source which is not
 * in `linked`.
 */
pt_error *pt_add_unlinked(pt_pairing *pairing, const pt_words *objects, const pt_map *linked,
                          const pt_coverage_options *options);

#endif
