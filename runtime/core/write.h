/* Serialises a module as a raw profile, straight from its ranges and without a buffer. */
#ifndef PT_CORE_WRITE_H
#define PT_CORE_WRITE_H

#include "core/module.h"

#define PT_RAW_MAGIC_NATIVE (sizeof(void *) == 8 ? PT_RAW_MAGIC_64 : PT_RAW_MAGIC_32)

PT_INTERNAL void pt_sink_put(pt_sink *sink, const void *bytes, size_t size);
PT_INTERNAL void pt_sink_put_zeros(pt_sink *sink, size_t size);

/* A `put` that fills memory. Its context is a pt_range, from which it takes what it uses. */
PT_INTERNAL int pt_put_in_range(void *range, const void *bytes, size_t size);

/* The whole profile. Returns `sink->status`; `sink->size` is then its size. */
PT_INTERNAL int pt_write_profile(const pt_module *module, pt_sink *sink);

/* The parts of a profile, for a writer that chooses its own padding. */
typedef struct {
    size_t before_counters;
    size_t after_counters;
    size_t after_bitmaps;
} pt_paddings;

PT_INTERNAL void pt_write_header(const pt_module *module, const pt_paddings *paddings,
                                 pt_sink *sink);
PT_INTERNAL void pt_write_build_id(const pt_module *module, pt_sink *sink);
PT_INTERNAL void pt_write_names(const pt_module *module, pt_sink *sink); /* and the vtables */
PT_INTERNAL void pt_write_empty_values(const pt_module *module, pt_sink *sink);

/* Starts one record's value block, which is to hold `value_count` values in all. */
PT_INTERNAL void pt_write_block_header(const pt_module *module, const uint8_t *record,
                                       size_t value_count, pt_sink *sink);

/* Starts one kind's part of a block. Each site's size and the padding come next. */
PT_INTERNAL void pt_write_kind_header(unsigned kind, unsigned site_count, pt_sink *sink);

#endif
