/*
 * One instrumented program, library or GPU image, as a set of byte ranges. Everything in
 * runtime/core is freestanding: no libc, no heap, no thread-local or global state. All data is in
 * the byte order and pointer size of the code that runs.
 */
#ifndef PT_CORE_MODULE_H
#define PT_CORE_MODULE_H

#include "format/raw.h"

/*
 * runtime.c compiles the hosted runtime as one unit, in which these make every inner name local.
 * The definition of such a variable starts with PT_LOCAL.
 */
#ifdef PT_ONE_UNIT
#define PT_LOCAL static
#define PT_INTERNAL __attribute__((unused)) static
#define PT_INTERNAL_VARIABLE static
#else
#define PT_LOCAL
#define PT_INTERNAL
#define PT_INTERNAL_VARIABLE extern
#endif

/* For fields of records and of users' buffers, which may have any alignment. */
typedef uint16_t pt_any_u16 __attribute__((aligned(1), may_alias));
typedef uint32_t pt_any_u32 __attribute__((aligned(1), may_alias));
typedef uint64_t pt_any_u64 __attribute__((aligned(1), may_alias));
typedef uintptr_t pt_any_address __attribute__((aligned(1), may_alias));

/* For atomic operations. On i386 a plain uint64_t is aligned only to 4. */
typedef uint64_t pt_aligned_u64 __attribute__((aligned(8)));

typedef struct {
    uint8_t *begin; /* only counters and bitmaps are ever written through this */
    size_t size;
} pt_range;

/* Receives a profile piece by piece. */
typedef struct {
    /* Returns 0 on success. NULL only measures. */
    int (*put)(void *context, const void *bytes, size_t size);
    void *context;
    size_t size; /* of all the pieces so far */
    int status;  /* the first failure, after which `put` is not called again */
} pt_sink;

typedef struct pt_module pt_module;
struct pt_module {
    uint64_t version; /* with its variant flags */
    const pt_raw_format *format;
    pt_record_layout layout;

    pt_range build_id;
    pt_range records;
    pt_range counters;
    pt_range bitmaps;
    pt_range uniform_counters;
    pt_range names;
    pt_range vtables;
    pt_range vtable_names;

    /* The header's deltas; see pt_raw_format.relative. */
    uintptr_t counters_delta;
    uintptr_t bitmaps_delta;
    uintptr_t uniform_delta;

    /* Optional: puts `records.size` bytes, in place of those at `records.begin`. */
    void (*write_records)(const pt_module *module, pt_sink *sink);
    /* Optional: puts the value data. Without it, every site in `records` is written as empty. */
    void (*write_values)(const pt_module *module, pt_sink *sink);
};

/*
 * Sets `version`, `format` and `layout`. False if no LLVM release has that version. Inline, so
 * that firmware, whose version is a constant, gets the layout worked out by its compiler.
 */
static inline bool pt_module_set_version(pt_module *module, uint64_t version) {
    module->version = version;
    module->format = pt_raw_format_of(version);
    if (!module->format)
        return false;
    module->layout = pt_record_layout_of(module->format, sizeof(void *));
    return true;
}

/* Sets the deltas of a module whose ranges lie where its records say, not in a copy. */
PT_INTERNAL void pt_module_set_deltas(pt_module *module);

/* Sets every range but the build id from the linker's section bounds. In linked.c. */
PT_INTERNAL void pt_module_find_sections(pt_module *module);

/* Clears counters, bitmaps and uniform counters. */
PT_INTERNAL void pt_module_reset(const pt_module *module);

/* The contents of an ELF note whose owner has a three-letter name. Empty if there is none. */
PT_INTERNAL pt_range pt_find_note(pt_range notes, size_t alignment, const char owner[4],
                                  uint32_t type);

static inline pt_range pt_find_build_id(pt_range notes, size_t alignment) {
    return pt_find_note(notes, alignment, "GNU", 3);
}

static inline size_t pt_padding(size_t size, size_t alignment) {
    return (0 - size) & (alignment - 1);
}

static inline size_t pt_round_up(size_t size, size_t alignment) {
    return size + pt_padding(size, alignment);
}

static inline size_t pt_counter_size(const pt_module *module) {
    return module->version & PT_VARIANT_ONE_BYTE ? 1 : 8;
}

/* What every byte of a counter holds until its code runs. */
static inline uint8_t pt_blank_counter_byte(const pt_module *module) {
    return module->version & PT_VARIANT_ONE_BYTE ? 0xff : 0;
}

static inline unsigned pt_site_count(const pt_module *module, const uint8_t *record,
                                     unsigned kind) {
    return ((const pt_any_u16 *)(record + module->layout.site_counts))[kind];
}

/* How many kinds of value have sites in this record. Only if any do is there a value block. */
static inline unsigned pt_kinds_with_sites(const pt_module *module, const uint8_t *record) {
    unsigned kinds = 0;
    for (unsigned kind = 0; kind < module->format->value_kinds; kind++)
        kinds += pt_site_count(module, record, kind) != 0;
    return kinds;
}

/* Where a record's counters start in `module->counters`. */
static inline size_t pt_counters_offset(const pt_module *module, const uint8_t *record) {
    uintptr_t pointer = *(const pt_any_address *)(record + module->layout.counters);
    if (module->format->relative)
        pointer += (uintptr_t)(record - module->records.begin);
    return pointer - module->counters_delta;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `record` is declared here
#define PT_FOR_EACH_RECORD(record, module)                                                         \
    for (uint8_t *record = (module)->records.begin;                                                \
         (size_t)((record) - (module)->records.begin) < (module)->records.size;                    \
         (record) += (module)->layout.size)
// NOLINTEND(bugprone-macro-parentheses)

#endif
