/* What raw and indexed profiles share: the version word's flags, and the value-data layout. */
#ifndef PT_FORMAT_VARIANT_H
#define PT_FORMAT_VARIANT_H

#include <stdint.h>

/* The version word holds the format version in its low half and these flags in its high half. */
#define PT_VERSION_MASK UINT64_C(0xffffffff)
#define PT_VARIANT_LOOP_ENTRIES (UINT64_C(1) << 55)
#define PT_VARIANT_IR (UINT64_C(1) << 56)
#define PT_VARIANT_CONTEXT_SENSITIVE (UINT64_C(1) << 57)
#define PT_VARIANT_ENTRY_FIRST (UINT64_C(1) << 58)
#define PT_VARIANT_DEBUG_CORRELATION (UINT64_C(1) << 59)
#define PT_VARIANT_ONE_BYTE (UINT64_C(1) << 60) /* a counter is one byte: 0xff until it runs */
#define PT_VARIANT_ENTRY_ONLY (UINT64_C(1) << 61)
#define PT_VARIANT_MEMPROF (UINT64_C(1) << 62)
#define PT_VARIANT_TEMPORAL (UINT64_C(1) << 63) /* 8 bytes of timestamp lead the counters */

/* Set in the hash of an IR function that was instrumented after inlining. */
#define PT_HASH_CONTEXT_SENSITIVE (UINT64_C(1) << 60)

typedef enum {
    PT_VALUE_CALL_TARGET,
    PT_VALUE_MEMORY_SIZE,
    PT_VALUE_VTABLE,
    PT_VALUE_KIND_COUNT,
} pt_value_kind;

/*
 * One function's value data, a multiple of 8 bytes:
 *
 *     u32 total size, u32 number of kinds; then for each kind that has sites:
 *         u32 kind, u32 number of sites, u8 number of values per site, padding to 8,
 *         {u64 value, u64 count} for every value of every site
 */
enum { PT_VALUES_PER_SITE_LIMIT = 255 };

#endif
