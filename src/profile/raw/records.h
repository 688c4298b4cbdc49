/* Decodes function records and names, whether they come from a raw profile or from a binary. */
#ifndef PT_PROFILE_RAW_RECORDS_H
#define PT_PROFILE_RAW_RECORDS_H

#include "format/raw.h"
#include "profile/raw/raw.h"

typedef struct {
    const pt_raw_format *format;
    pt_record_layout layout;
    unsigned pointer_size;
    bool big_endian;
    /* Whether records locate things relative to themselves; `format->relative` in a profile. */
    bool relative;
    /* Where each section starts, in the terms of the header's deltas: see format/raw.h. */
    uint64_t counters_delta;
    uint64_t bitmaps_delta;
    uint64_t uniform_delta;
} pt_record_reader;

/* Decodes the record at position `index` of `records`. Its offsets are not checked. */
pt_raw_record pt_decode_record(const pt_record_reader *reader, const uint8_t *records,
                               size_t index);

#endif
