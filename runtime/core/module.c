#include "core/module.h"

void pt_module_set_deltas(pt_module *module) {
    /* Without records the profile is for correlation, and readers demand zeros. */
    bool located = module->records.size != 0;
    uintptr_t origin = module->format->relative ? (uintptr_t)module->records.begin : 0;
    module->counters_delta = located ? (uintptr_t)module->counters.begin - origin : 0;
    module->bitmaps_delta =
        located && module->bitmaps.size ? (uintptr_t)module->bitmaps.begin - origin : 0;
    module->uniform_delta =
        module->uniform_counters.size ? (uintptr_t)module->uniform_counters.begin - origin : 0;
#ifdef _WIN64 /* COFF fills only the low half of a record's distances, even if they are negative   \
               */
    if (module->format->relative) {
        module->counters_delta &= UINT32_MAX;
        module->bitmaps_delta &= UINT32_MAX;
    }
#endif
}

/* Volatile, or the compiler would turn the loop into a call to memset. */
static void fill(volatile uint8_t *bytes, size_t size, uint8_t value) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = value;
}

void pt_module_reset(const pt_module *module) {
    fill(module->counters.begin, module->counters.size, pt_blank_counter_byte(module));
    fill(module->bitmaps.begin, module->bitmaps.size, 0);
    fill(module->uniform_counters.begin, module->uniform_counters.size, 0);
}

pt_range pt_find_note(pt_range notes, size_t alignment, const char owner[4], uint32_t type) {
    enum { HEADER_SIZE = 12 };
    while (notes.size >= HEADER_SIZE) {
        const pt_any_u32 *header = (const pt_any_u32 *)notes.begin;
        size_t name_size = header[0];
        size_t size = header[1];
        if (name_size > notes.size || size > notes.size)
            break;
        size_t start = pt_round_up(HEADER_SIZE + name_size, alignment);
        if (start + size > notes.size)
            break;
        if (header[2] == type && name_size == 4 && header[3] == *(const pt_any_u32 *)owner)
            return (pt_range){notes.begin + start, size};
        size_t next = pt_round_up(start + size, alignment);
        if (next > notes.size)
            break;
        notes.begin += next;
        notes.size -= next;
    }
    return (pt_range){NULL, 0};
}
