#include "posix/hooks.h"

#include "posix/records.h"
#include "posix/self.h"
#include "posix/targets.h"
#include "posix/values.h"
#include "proftally/runtime.h"

#include <stdatomic.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OUT_OF_LINE __attribute__((noinline))

enum { LARGEST_DISTINCT_SIZE = 513 };

typedef enum { NOT_READY, SHARED, PER_THREAD } hook_mode;

/* All that the hooks read, in one place. */
static _Alignas(64) struct {
    uint8_t *values;
    uintptr_t first_address; /* the one whose key is 1 */
    uintptr_t address_count;
    size_t site_array_at;
    unsigned slot_count;
    _Atomic hook_mode mode;
    uint8_t size_classes[LARGEST_DISTINCT_SIZE + 1];
} hot;

static _Thread_local uint8_t *thread_values;

static inline hook_mode current_mode(void) {
    return atomic_load_explicit(&hot.mode, memory_order_acquire);
}

static inline pt_tally *slots_of(uint8_t *values, const void *record, uint32_t site) {
    const uintptr_t *offsets = (uintptr_t *)*pt_address_at(record, (unsigned)hot.site_array_at);
    return (pt_tally *)(values + offsets[site]);
}

static inline uint8_t *own_values(void) {
    uint8_t *values = thread_values;
    return values ? values : hot.values;
}

static OUT_OF_LINE void count_any_target(pt_tally *slots, uint64_t address, uint64_t count) {
    uint64_t key = pt_target_key((uintptr_t)address);
    pt_tally *slot = pt_find_slot(slots, hot.slot_count, key);
    if (slot->value == key)
        slot->count += count;
    else
        pt_contest(slot, key, count);
}

static inline void count_target(pt_tally *slots, uint64_t address) {
    uint64_t offset = address - hot.first_address;
    if (LIKELY(offset < hot.address_count)) {
        uint64_t key = offset + 1;
        unsigned home = pt_home_slot(key, hot.slot_count);
        if (LIKELY(slots[home].value == key)) {
            slots[home].count++;
            return;
        }
        if (home + 1 < hot.slot_count && slots[home + 1].value == key) {
            slots[home + 1].count++;
            return;
        }
    }
    count_any_target(slots, address, 1);
}

static inline void count_size(pt_tally *slots, uint64_t size, uint64_t count) {
    slots[hot.size_classes[size < LARGEST_DISTINCT_SIZE ? size : LARGEST_DISTINCT_SIZE]].count +=
        count;
}

/*
 * Code can run before this module's constructor, even before libc is ready: in an ifunc resolver,
 * or called from another library's constructor. Its values wait here.
 */
typedef struct {
    const void *record;
    uint64_t value;
    uint64_t count;
    uint32_t site;
    bool is_size;
} early_value;

static early_value early_values[512];
static atomic_size_t early_count;
enum { EARLY_LIMIT = sizeof early_values / sizeof early_values[0] };

static void keep_for_later(early_value value) {
    size_t count = atomic_load(&early_count);
    for (early_value *kept = early_values; kept < early_values + count; kept++)
        if (kept->record == value.record && kept->site == value.site &&
            kept->value == value.value) {
            kept->count += value.count;
            return;
        }
    if (count < EARLY_LIMIT && atomic_compare_exchange_strong(&early_count, &count, count + 1))
        early_values[count] = value;
}

static OUT_OF_LINE void count_value(const void *record, uint32_t site, uint64_t value,
                                    uint64_t count, bool is_size) {
    if (!record || !count)
        return;
    if (current_mode() == NOT_READY)
        keep_for_later((early_value){record, value, count, site, is_size});
    else if (is_size)
        count_size(slots_of(own_values(), record, site), value, count);
    else
        count_any_target(slots_of(own_values(), record, site), value, count);
}

/* Apart from the common case, which then needs no stack frame for reaching thread-local data. */
static OUT_OF_LINE void count_target_in_thread(uint64_t address, const void *record,
                                               uint32_t site) {
    if (current_mode() == PER_THREAD)
        count_target(slots_of(own_values(), record, site), address);
    else
        count_value(record, site, address, 1, false);
}

void __llvm_profile_instrument_target(uint64_t address, void *record, uint32_t site) {
    if (LIKELY(current_mode() == SHARED))
        count_target(slots_of(hot.values, record, site), address);
    else
        count_target_in_thread(address, record, site);
}

void __llvm_profile_instrument_memop(uint64_t size, void *record, uint32_t site) {
    if (LIKELY(current_mode() == SHARED))
        count_size(slots_of(hot.values, record, site), size, 1);
    else
        count_value(record, site, size, 1, true);
}

/* Programs call this one with a record from __llvm_profile_begin_data, so it is checked. */
void __llvm_profile_instrument_target_value(uint64_t value, void *record, uint32_t site,
                                            uint64_t count) {
    const pt_module *module = &pt_self.sections.module;
    if (!record || !count || current_mode() == NOT_READY || site >= pt_sites_in(module, record))
        return;
    const uintptr_t *offsets = (uintptr_t *)*pt_address_at(record, module->layout.values);
    pt_tally *slots = (pt_tally *)(own_values() + offsets[site]);
    uint32_t size_site = site - pt_site_count(module, record, PT_VALUE_CALL_TARGET);
    if (size_site < pt_site_count(module, record, PT_VALUE_MEMORY_SIZE))
        count_size(slots, value, count);
    else
        count_any_target(slots, value, count);
}

void pt_enable_hooks(void) {
    if (!pt_self.sections.values.size)
        return;
    hot.values = pt_self.sections.values.begin;
    hot.first_address = pt_self.image.base + 1;
    hot.address_count = pt_self.image.span - 1;
    hot.site_array_at = pt_self.site_array_at;
    hot.slot_count = pt_self.slot_count;
    for (unsigned size = 0; size <= LARGEST_DISTINCT_SIZE; size++)
        hot.size_classes[size] = (uint8_t)pt_size_class(size);
    hot.mode = SHARED;
    for (const early_value *kept = early_values; kept < early_values + early_count; kept++)
        count_value(kept->record, kept->site, kept->value, kept->count, kept->is_size);
}

void pt_set_thread_values(uint8_t *slotted) {
    if (current_mode() == NOT_READY)
        return;
    thread_values = slotted;
    if (current_mode() == SHARED)
        hot.mode = PER_THREAD;
}

static atomic_uintptr_t last_timestamp;

void __llvm_profile_set_timestamp(uint64_t *probe) {
    if (*probe == 0 || *probe == UINT64_MAX)
        *probe = atomic_fetch_add_explicit(&last_timestamp, 1, memory_order_relaxed) + 1;
}

void pt_continue_clock_after(uint64_t timestamp) {
    if (timestamp > last_timestamp)
        last_timestamp = (uintptr_t)timestamp;
}
