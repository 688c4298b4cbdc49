/* Raw profiles, as a program writes them. */
#ifndef PT_PROFILE_RAW_RAW_H
#define PT_PROFILE_RAW_RAW_H

#include "profile/profile.h"

/* A function record, decoded. Offsets are in bytes from the start of each section. */
typedef struct {
    uint64_t name_md5;
    uint64_t hash;
    uint64_t counters_offset;
    uint64_t bitmap_offset;
    uint64_t uniform_offset;
    uint32_t counter_count;
    uint32_t bitmap_size;
    uint16_t site_counts[PT_VALUE_KIND_COUNT];
} pt_raw_record;

/* What a counter-only profile leaves in its binary or the debug info: records and names. */
typedef struct {
    const pt_raw_record *records;
    size_t record_count;
    uint64_t counters_size; /* in bytes, to tell a wrong binary by; 0 if unknown */
    pt_bytes names;         /* encoded like a names section: see format/raw.h */
} pt_correlation;

/* What a counter-only profile says about the binary that wrote it. */
typedef struct {
    pt_bytes binary_id; /* empty if it has none */
    uint64_t version;   /* the version word, with its flags */
} pt_correlation_request;

typedef struct {
    /*
     * Called by one thread at a time, perhaps more than once for a binary. The result must stay
     * valid until the read or merge ends.
     */
    pt_error *(*find)(void *context, const pt_correlation_request *request, pt_correlation *found);
    void *context;
} pt_correlator;

/* Fills an empty profile. `correlator` may be NULL. */
pt_error *pt_decode_raw(pt_bytes bytes, const pt_correlator *correlator, pt_profile *profile);

#endif
