/*
 * The layout of indexed profiles, which are always little-endian:
 *
 *     header      u64 magic, version word, spare, hash kind (0, MD5), offset of the buckets;
 *                 then the offset of each later part that the version has
 *     summaries   one, and a second for context-sensitive counts
 *     chains      one per bucket in use: u16 length, then per name:
 *                 u64 MD5, u64 name size, u64 data size, the name, its records
 *     buckets     aligned to 8: u64 bucket count, u64 name count, u64 offset of each chain or 0
 *     binary ids, vtable names, temporal traces
 *
 * LLVM writes 0 in the spare field and never reads it. In versions 5 to 8, which have no field for
 * binary ids, proftally puts their offset there.
 *
 * A record is u64 hash, u64 counter count, the counters, u64 bitmap size, the bitmap padded to 8,
 * u64 uniformity size, its bytes padded to 8, and value data (see variant.h).
 */
#ifndef PT_FORMAT_INDEXED_H
#define PT_FORMAT_INDEXED_H

#include "variant.h"

#define PT_INDEXED_MAGIC UINT64_C(0x8169666f72706cff)

/* The version that brought each feature. */
enum {
    PT_INDEXED_OLDEST = 1,
    PT_INDEXED_COUNTER_COUNT = 2, /* before it, one record fills a name's data */
    PT_INDEXED_VALUES = 3,
    PT_INDEXED_SUMMARY = 4,
    PT_INDEXED_OLDEST_WRITTEN = 5,
    PT_INDEXED_THIRD_HASH = 6, /* clang's front-end hash changed in 5, 6 and 13 */
    PT_INDEXED_ENTRY_FIRST = 7,
    PT_INDEXED_MEMPROF = 8,
    PT_INDEXED_BINARY_IDS = 9,
    PT_INDEXED_TRACES = 10,
    PT_INDEXED_BITMAPS = 11,
    PT_INDEXED_VTABLES = 12,
    PT_INDEXED_SHORT_HASH = 13,
    PT_INDEXED_UNIFORMITY = 14,
    PT_INDEXED_PACKED_BITMAPS = 14,
    PT_INDEXED_NEWEST = 14,
};

/* How many bytes of the file each byte of a bitmap takes. */
static inline unsigned pt_indexed_bitmap_width(unsigned version) {
    return version >= PT_INDEXED_PACKED_BITMAPS ? 1 : 8;
}

/* From version 13 on, clang clears the top four bits of a front-end hash. */
enum { PT_SHORT_HASH_BITS = 60, PT_LONG_HASH_FORMS = 16 };
#define PT_SHORT_HASH_MASK ((UINT64_C(1) << PT_SHORT_HASH_BITS) - 1)

enum { PT_OLDEST_LLVM = 9, PT_NEWEST_LLVM = 23 };

/* The newest version that an LLVM release reads, which is also the one that it writes. */
static inline unsigned pt_indexed_version_of_llvm(unsigned llvm) {
    static const uint8_t versions[] = {5, 5, 6, 7, 7, 7, 8, 9, 10, 11, 12, 12, 12, 13, 14};
    if (llvm < PT_OLDEST_LLVM)
        return PT_INDEXED_OLDEST_WRITTEN;
    return llvm > PT_NEWEST_LLVM ? PT_INDEXED_NEWEST : versions[llvm - PT_OLDEST_LLVM];
}

#endif
