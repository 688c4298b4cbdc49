/*
 * The layout of raw profiles, one table row per version. Freestanding. A file holds one or more
 * profiles, each in its target's byte order and made of these parts:
 *
 *     header           u64 fields
 *     binary ids       {u64 size, bytes, padding to 8} each
 *     records          one per function; then the padding that the header states
 *     counters         then stated padding
 *     bitmaps          then stated padding
 *     uniform counters then stated padding
 *     names            {uleb size, uleb zlib size or 0, names joined by \1} each; padding to 8
 *     vtable records   padding to 8
 *     vtable names     padding to 8
 *     value data       one block (see variant.h) per record that has value sites
 */
#ifndef PT_FORMAT_RAW_H
#define PT_FORMAT_RAW_H

#include "variant.h"

#include <stdbool.h>
#include <stddef.h>

#define PT_RAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define PT_RAW_MAGIC_32 UINT64_C(0xff6c70726f665281)

/* Every header field there has been, in file order. A version has a subset of them. */
typedef enum {
    PT_RAW_MAGIC,
    PT_RAW_VERSION,
    PT_RAW_BINARY_IDS_SIZE,
    PT_RAW_RECORD_COUNT,
    PT_RAW_PADDING_BEFORE_COUNTERS,
    PT_RAW_COUNTER_COUNT,
    PT_RAW_PADDING_AFTER_COUNTERS,
    PT_RAW_BITMAPS_SIZE,
    PT_RAW_PADDING_AFTER_BITMAPS,
    PT_RAW_UNIFORM_COUNT,
    PT_RAW_PADDING_AFTER_UNIFORM,
    PT_RAW_UNIFORM_DELTA,
    PT_RAW_NAMES_SIZE,
    PT_RAW_COUNTERS_DELTA,
    PT_RAW_BITMAPS_DELTA,
    PT_RAW_NAMES_ADDRESS,
    PT_RAW_VTABLE_COUNT,
    PT_RAW_VTABLE_NAMES_SIZE,
    PT_RAW_LAST_VALUE_KIND,
    PT_RAW_FIELD_COUNT,
} pt_raw_field;

#define PT_RAW_BIT(field) (UINT32_C(1) << PT_RAW_##field)
#define PT_RAW_FIELDS_V4                                                                           \
    (PT_RAW_BIT(MAGIC) | PT_RAW_BIT(VERSION) | PT_RAW_BIT(RECORD_COUNT) |                          \
     PT_RAW_BIT(COUNTER_COUNT) | PT_RAW_BIT(NAMES_SIZE) | PT_RAW_BIT(COUNTERS_DELTA) |             \
     PT_RAW_BIT(NAMES_ADDRESS) | PT_RAW_BIT(LAST_VALUE_KIND))
#define PT_RAW_FIELDS_V5                                                                           \
    (PT_RAW_FIELDS_V4 | PT_RAW_BIT(PADDING_BEFORE_COUNTERS) | PT_RAW_BIT(PADDING_AFTER_COUNTERS))
#define PT_RAW_FIELDS_V7 (PT_RAW_FIELDS_V5 | PT_RAW_BIT(BINARY_IDS_SIZE))
#define PT_RAW_FIELDS_V9                                                                           \
    (PT_RAW_FIELDS_V7 | PT_RAW_BIT(BITMAPS_SIZE) | PT_RAW_BIT(PADDING_AFTER_BITMAPS) |             \
     PT_RAW_BIT(BITMAPS_DELTA))
#define PT_RAW_FIELDS_V10                                                                          \
    (PT_RAW_FIELDS_V9 | PT_RAW_BIT(VTABLE_COUNT) | PT_RAW_BIT(VTABLE_NAMES_SIZE))
#define PT_RAW_FIELDS_V11                                                                          \
    (PT_RAW_FIELDS_V10 | PT_RAW_BIT(UNIFORM_COUNT) | PT_RAW_BIT(PADDING_AFTER_UNIFORM) |           \
     PT_RAW_BIT(UNIFORM_DELTA))

typedef struct {
    uint32_t fields; /* one bit per pt_raw_field */
    uint8_t version;
    uint8_t first_llvm; /* the releases that write this version */
    uint8_t last_llvm;
    uint8_t value_kinds;
    /*
     * If true, a record locates its counters, bitmap and uniform counters relative to its own
     * address, and each header delta is that section's address minus the first record's.
     * Otherwise both are plain addresses.
     */
    bool relative;
} pt_raw_format;

/* Each row has the members of pt_raw_format. Firmware picks its one row at compile time. */
// clang-format off
#define PT_RAW_FORMATS(ROW)                      \
    ROW(PT_RAW_FIELDS_V4,   4,  4,  9, 2, false) \
    ROW(PT_RAW_FIELDS_V5,   5, 10, 12, 2, false) \
    ROW(PT_RAW_FIELDS_V7,   7, 13, 13, 2, false) \
    ROW(PT_RAW_FIELDS_V7,   8, 14, 17, 2, true)  \
    ROW(PT_RAW_FIELDS_V9,   9, 18, 18, 2, true)  \
    ROW(PT_RAW_FIELDS_V10, 10, 19, 22, 3, true)  \
    ROW(PT_RAW_FIELDS_V11, 11, 23, 23, 3, true)
// clang-format on

#define PT_RAW_FORMAT_INITIALIZER(...) {__VA_ARGS__},

/* NULL for a version that no release wrote. */
static inline const pt_raw_format *pt_raw_format_of(uint64_t version) {
    static const pt_raw_format formats[] = {PT_RAW_FORMATS(PT_RAW_FORMAT_INITIALIZER)};
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++)
        if (formats[i].version == (version & PT_VERSION_MASK))
            return &formats[i];
    return NULL;
}

enum { PT_RAW_OLDEST_VERSION = 4, PT_RAW_NEWEST_VERSION = 11 };

/* The format that an LLVM release writes, or NULL. */
static inline const pt_raw_format *pt_raw_format_of_llvm(unsigned llvm) {
    for (unsigned version = PT_RAW_OLDEST_VERSION; version <= PT_RAW_NEWEST_VERSION; version++) {
        const pt_raw_format *format = pt_raw_format_of(version);
        if (format && format->first_llvm <= llvm && llvm <= format->last_llvm)
            return format;
    }
    return NULL;
}

static inline bool pt_raw_has(const pt_raw_format *format, pt_raw_field field) {
    return format->fields >> field & 1;
}

/* Where a field is in the header. For PT_RAW_FIELD_COUNT, the header's size. */
static inline size_t pt_raw_field_offset(const pt_raw_format *format, pt_raw_field field) {
    size_t offset = 0;
    for (unsigned earlier = 0; earlier < (unsigned)field; earlier++)
        offset += pt_raw_has(format, (pt_raw_field)earlier) ? 8 : 0;
    return offset;
}

/* Every record starts with these two u64 fields. */
enum { PT_RECORD_NAME_MD5 = 0, PT_RECORD_HASH = 8 };

/* Byte offsets in a function record; 0 for a field that the version lacks. */
typedef struct {
    uint8_t counters;         /* pointer-sized */
    uint8_t uniform_counters; /* pointer-sized */
    uint8_t bitmap;           /* pointer-sized */
    uint8_t function_address; /* pointer-sized; zero unless the address is taken */
    uint8_t values;           /* pointer-sized; the runtime's own, and right after the address */
    uint8_t counter_count;    /* u32 */
    uint8_t site_counts;      /* u16 per value kind */
    uint8_t wave_size;        /* u16 */
    uint8_t bitmap_size;      /* u32 */
    uint8_t size;
} pt_record_layout;

static inline uint8_t pt_record_place(unsigned *end, bool present, unsigned size) {
    if (!present)
        return 0;
    *end += size;
    return (uint8_t)(*end - size);
}

static inline pt_record_layout pt_record_layout_of(const pt_raw_format *format,
                                                   unsigned pointer_size) {
    bool bitmaps = pt_raw_has(format, PT_RAW_BITMAPS_SIZE);
    bool uniform = pt_raw_has(format, PT_RAW_UNIFORM_COUNT);
    unsigned end = PT_RECORD_HASH + 8;
    pt_record_layout layout;
    layout.counters = pt_record_place(&end, true, pointer_size);
    layout.uniform_counters = pt_record_place(&end, uniform, pointer_size);
    layout.bitmap = pt_record_place(&end, bitmaps, pointer_size);
    layout.function_address = pt_record_place(&end, true, pointer_size);
    layout.values = pt_record_place(&end, true, pointer_size);
    layout.counter_count = pt_record_place(&end, true, 4);
    layout.site_counts = pt_record_place(&end, true, 2U * format->value_kinds);
    layout.wave_size = pt_record_place(&end, uniform, 2);
    end = (end + 3) & ~3U;
    layout.bitmap_size = pt_record_place(&end, bitmaps, 4);
    layout.size = (uint8_t)((end + 7) & ~7U);
    return layout;
}

/* A vtable record is {u64 name MD5, pointer-sized address, u32 size}, padded to 8. */
enum { PT_VTABLE_ADDRESS = 8 };
static inline unsigned pt_vtable_record_size(unsigned pointer_size) {
    return (PT_VTABLE_ADDRESS + pointer_size + 4 + 7) & ~7U;
}

#define PT_NAME_SEPARATOR '\1'

#endif
