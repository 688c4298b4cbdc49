#include "device/hip/snapshot.h"

#include <stdlib.h>

/* A table that claims more is not a table. Real sections stay under a hundredth of it. */
#define LARGEST_SECTION (UINT64_C(1) << 32)

static const char no_memory[] = "out of memory";
static const char unreadable[] = "the device's memory could not be read";

/* The host's, from the runtime that is linked beside this archive. */
extern uint64_t __llvm_profile_get_version(void);

static bool is_section(pt_device_range range) {
    return range.start <= range.stop && range.stop - range.start < LARGEST_SECTION;
}

static bool contains(pt_device_range range, pt_device_address address) {
    return range.start <= address && address < range.stop;
}

const char *pt_read_table(pt_device_memory *memory, const void *address, pt_offload_table *table) {
    uintptr_t start = (uintptr_t)address;
    if (!pt_read_device(memory, table, (pt_device_range){start, start + sizeof *table}))
        return "the variable that was registered as its section table cannot be read as one";
    bool valid = is_section(table->names) && is_section(table->counters) &&
                 is_section(table->records) && is_section(table->uniform_counters);
    return valid ? NULL : "the variable that was registered as its section table is not one";
}

static const char *copy_section(pt_device_memory *memory, pt_device_range from, pt_range *to) {
    to->size = from.stop - from.start;
    to->begin = malloc(to->size + 1);
    if (!to->begin)
        return no_memory;
    return pt_read_device(memory, to->begin, from) ? NULL : unreadable;
}

static const char *read_version(pt_device_memory *memory, pt_device_address address,
                                pt_module *copy) {
    uint64_t version;
    if (!pt_read_device(memory, &version, (pt_device_range){address, address + sizeof version})) {
        /* HIP alone cannot reach the hidden variable of a PGO build. The host has its twin. */
        version = __llvm_profile_get_version();
        if (!(version & ~PT_VERSION_MASK))
            return unreadable;
    }
    if ((version & PT_VERSION_MASK) != PT_OFFLOAD_RAW_VERSION)
        return "it was not built by clang 23";
    pt_module_set_version(copy, version);
    return NULL;
}

/* The device address that a pointer field of `record` leads to. */
static pt_device_address follow(const pt_offload_table *table, const pt_module *copy,
                                const uint8_t *record, uint8_t field) {
    return table->records.start + (size_t)(record - copy->records.begin) +
           *(const pt_any_u64 *)(record + field);
}

static bool fits(pt_device_range section, pt_device_address start, uint64_t size) {
    return contains(section, start) && size <= section.stop - start;
}

/*
 * Checks the records against the table. The table has no bitmaps, so their bounds come from here.
 */
static const char *check_records(const pt_offload_table *table, const pt_module *copy,
                                 pt_device_range *bitmaps) {
    const pt_record_layout *layout = &copy->layout;
    if (copy->records.size % layout->size)
        return "its records have an unknown size";
    PT_FOR_EACH_RECORD(record, copy) {
        uint64_t count = *(const pt_any_u32 *)(record + layout->counter_count);
        if (!fits(table->counters, follow(table, copy, record, layout->counters),
                  count * pt_counter_size(copy)) ||
            (table->uniform_counters.start != table->uniform_counters.stop &&
             !fits(table->uniform_counters, follow(table, copy, record, layout->uniform_counters),
                   count * sizeof(uint64_t))))
            return "its records do not agree with its section table";

        uint64_t size = *(const pt_any_u32 *)(record + layout->bitmap_size);
        pt_device_address start = follow(table, copy, record, layout->bitmap);
        if (size && (!bitmaps->stop || start < bitmaps->start))
            bitmaps->start = start;
        if (size && start + size > bitmaps->stop)
            bitmaps->stop = start + size;
    }
    return is_section(*bitmaps) ? NULL : "its records point to impossible bitmaps";
}

const char *pt_take_snapshot(pt_device_memory *memory, const pt_offload_table *table,
                             pt_module *copy) {
    pt_device_range bitmaps = {0, 0};
    const char *failure;
    if ((failure = read_version(memory, table->version, copy)) ||
        (failure = copy_section(memory, table->records, &copy->records)) ||
        (failure = check_records(table, copy, &bitmaps)) ||
        (failure = copy_section(memory, table->counters, &copy->counters)) ||
        (failure = copy_section(memory, table->uniform_counters, &copy->uniform_counters)) ||
        (failure = copy_section(memory, bitmaps, &copy->bitmaps)) ||
        (failure = copy_section(memory, table->names, &copy->names)))
        return failure;
    pt_device_address origin = table->records.start;
    copy->counters_delta = table->counters.start - origin;
    copy->bitmaps_delta = copy->bitmaps.size ? bitmaps.start - origin : 0;
    copy->uniform_delta = copy->uniform_counters.size ? table->uniform_counters.start - origin : 0;
    return NULL;
}

void pt_free_snapshot(pt_module *copy) {
    free(copy->records.begin);
    free(copy->counters.begin);
    free(copy->uniform_counters.begin);
    free(copy->bitmaps.begin);
    free(copy->names.begin);
}

struct pt_saved_counts {
    pt_saved_counts *next;
    int device;
    size_t count;
    uint64_t counts[]; /* the counters, then the uniform counters */
};

/* Returns the end of what it used of `saved`. */
static uint64_t *subtract_saved(pt_range counters, uint64_t *saved) {
    pt_any_u64 *counts = (pt_any_u64 *)counters.begin;
    for (size_t i = 0; i < counters.size / sizeof *saved; i++, saved++) {
        uint64_t total = counts[i];
        if (total >= *saved) /* or else the code object was loaded afresh */
            counts[i] -= *saved;
        *saved = total;
    }
    return saved;
}

const char *pt_keep_new_counts(pt_saved_counts **saved, int device, const pt_module *copy) {
    /* Like bitmaps, one-byte counters lose nothing by being saved twice. */
    if (pt_counter_size(copy) == 1)
        return NULL;
    size_t count = (copy->counters.size + copy->uniform_counters.size) / sizeof(uint64_t);
    while (*saved && ((*saved)->device != device || (*saved)->count != count))
        saved = &(*saved)->next;
    if (!*saved) {
        *saved = calloc(1, sizeof **saved + count * sizeof(uint64_t));
        if (!*saved)
            return no_memory;
        (*saved)->device = device;
        (*saved)->count = count;
    }
    subtract_saved(copy->uniform_counters, subtract_saved(copy->counters, (*saved)->counts));
    return NULL;
}

void pt_free_saved_counts(pt_saved_counts *saved) {
    while (saved) {
        pt_saved_counts *next = saved->next;
        free(saved);
        saved = next;
    }
}
