/*
 * The calls that instrumented code makes. They take no lock and never call libc.
 *
 * The slots can be replaced under a thread at any moment, when counts move to another file or
 * become private. So a count goes up by an exchange, which fails in slots that hold something else.
 */
#include "hosted/api/own.h"

#include "hosted/support/memory.h"
#include "hosted/support/text.h"
#include "proftally/runtime.h"

#include <stdatomic.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OUT_OF_LINE __attribute__((noinline))

PT_LOCAL PT_LARGE pt_session pt_own_session;
static pt_hook_state *const hook_state = &pt_own_session.hooks;

static inline bool is_private(void) {
    return __atomic_load_n(&hook_state->is_private, __ATOMIC_ACQUIRE);
}

/* pt_size_class as a table. Sizes from LAST_SIZE on are all in one class. */
enum { LAST_SIZE = 513 };
static uint8_t size_classes[LAST_SIZE + 1];

/* NULL while the hooks are off, and for a record that has been overwritten. */
static inline pt_value_count *slots_of(const void *record, uint32_t site, bool private) {
    size_t site_count = __atomic_load_n(&hook_state->site_count, __ATOMIC_ACQUIRE);
    size_t number = *pt_address_at(record, hook_state->site_number_at) + site;
    if (!LIKELY(number < site_count))
        return NULL;
    uintptr_t slots = (uintptr_t)hook_state->values + hook_state->site_offsets[number];
    return (pt_value_count *)(private ? slots + pt_os_own_displacement() : slots);
}

/* Fails if the slot does not hold `key`, or has changed. Key 0 stands for any. */
static inline bool add_to_slot(pt_value_count *slot, uint64_t key, uint64_t amount, bool private) {
    uint64_t count = pt_load_word(&slot->count);
    if ((key && pt_load_word(&slot->value) != key) || is_private() != private)
        return false;
    return private ? pt_os_exchange_privately((void *)&slot->count, count, count + amount)
                   : pt_exchange_word(&slot->count, count, count + amount);
}

/* At a full site the rarest value pays. Fails if the slot has changed. */
static bool contest(pt_value_count *rarest, uint64_t held, uint64_t key, uint64_t amount) {
    pt_value_count seen = {held, pt_load_word(&rarest->count)};
    pt_value_count outcome = seen;
    pt_contest(&outcome, key, amount);
    return pt_exchange_slot(rarest, seen, outcome);
}

/*
 * Code can run before this module's constructor, even before libc is ready: in an ifunc resolver,
 * or called from another library's constructor. Its values wait here.
 */
typedef struct {
    const void *record;
    uint64_t value;
    uint64_t amount;
    uint32_t site;
    bool is_size;
} sighting;

PT_LARGE static sighting early_values[512];
static atomic_size_t early_count;
static atomic_bool is_past_early;
static atomic_bool has_lost_early_value;
enum { EARLY_LIMIT = sizeof early_values / sizeof early_values[0] };

static void keep_for_later(sighting seen) {
    if (seen.is_size)
        seen.value = pt_size_class_name(pt_size_class(seen.value));
    size_t count = early_count;
    for (sighting *kept = early_values; kept < early_values + count; kept++)
        if (kept->record == seen.record && kept->site == seen.site && kept->value == seen.value) {
            kept->amount += seen.amount;
            return;
        }
    while (count < EARLY_LIMIT && !atomic_compare_exchange_weak(&early_count, &count, count + 1))
        continue;
    if (count < EARLY_LIMIT)
        early_values[count] = seen;
    else
        has_lost_early_value = true;
}

static OUT_OF_LINE void count_value(const void *record, uint32_t site, uint64_t value,
                                    uint64_t amount, bool is_size) {
    if (!is_past_early) {
        keep_for_later((sighting){record, value, amount, site, is_size});
        return;
    }
    for (;;) {
        bool private = is_private();
        pt_value_count *slots = slots_of(record, site, private);
        if (!slots)
            return;
        uint64_t key =
            is_size ? 0 : pt_target_key(&pt_own_session.module.targets, (uintptr_t)value);
        pt_value_count *slot = is_size ? &slots[pt_size_class(value)]
                                       : pt_find_slot(slots, hook_state->slot_count, key);
        if (add_to_slot(slot, key, amount, private))
            return;
        uint64_t held = pt_load_word(&slot->value);
        if (key && held && held != key && is_private() == private &&
            pt_find_slot(slots, hook_state->slot_count, key) == slot &&
            contest(slot, held, key, amount))
            return;
    }
}

void pt_enable_hooks(void) {
    const pt_description *module = &pt_own_session.module;
    if (pt_session_counts(&pt_own_session) && module->sites.count) {
        for (unsigned size = 0; size <= LAST_SIZE; size++)
            size_classes[size] = (uint8_t)pt_size_class(size);
        hook_state->site_offsets = (const uint32_t *)module->site_offsets.begin;
        hook_state->values = module->live.of[PT_VALUES].begin;
        hook_state->first_address = module->binary.base + 1;
        hook_state->address_count = module->binary.span - 1;
        hook_state->site_number_at = module->sites.number_at;
        hook_state->incrementer = pt_os_increment;
        hook_state->slot_count = module->slots.slot_count;
        __atomic_store_n(&hook_state->site_count, module->sites.count, __ATOMIC_RELEASE);
    }
    is_past_early = true;
    for (const sighting *kept = early_values; kept < early_values + early_count; kept++)
        count_value(kept->record, kept->site, kept->value, kept->amount, kept->is_size);
    if (has_lost_early_value)
        pt_say("%s saw over %u call targets and sizes before its constructors; the others are not "
               "counted",
               pt_name_of(&module->binary), (unsigned)EARLY_LIMIT);
}

void __llvm_profile_instrument_target(uint64_t address, void *record, uint32_t site) {
    bool private = is_private();
    pt_value_count *slots = slots_of(record, site, private);
    uint64_t offset = address - hook_state->first_address;
    if (LIKELY(slots && offset < hook_state->address_count)) {
        uint64_t key = offset + 1;
        unsigned home = pt_home_slot(key, hook_state->slot_count);
        home += pt_load_word(&slots[home].value) != key && home + 1 < hook_state->slot_count;
        if (LIKELY(add_to_slot(&slots[home], key, 1, private)))
            return;
    }
    count_value(record, site, address, 1, false);
}

/* A size has the same slot in every set, so it is counted just as a counter is. */
void __llvm_profile_instrument_memop(uint64_t size, void *record, uint32_t site) {
    pt_value_count *slots = slots_of(record, site, false);
    if (LIKELY(slots))
        pt_os_increment(&slots[size_classes[size < LAST_SIZE ? size : LAST_SIZE]].count);
    else
        count_value(record, site, size, 1, true);
}

/* Programs call this one with a record from __llvm_profile_begin_data, so it is checked. */
void __llvm_profile_instrument_target_value(uint64_t value, void *record, uint32_t site,
                                            uint64_t count) {
    const pt_module *module = &pt_own_session.module.blank.module;
    if (!record || !count || !is_past_early || !module->format ||
        site >= pt_sites_in(module, record))
        return;
    uint32_t size_site = site - pt_site_count(module, record, PT_VALUE_CALL_TARGET);
    count_value(record, site, value, count,
                size_site < pt_site_count(module, record, PT_VALUE_MEMORY_SIZE));
}

void __llvm_profile_set_timestamp(uint64_t *probe) {
    if (*probe == 0 || *probe == UINT64_MAX)
        *probe = __atomic_add_fetch(&hook_state->last_timestamp, 1, __ATOMIC_RELAXED);
}
