#include "posix/values.h"

#include "posix/system.h"

#include <string.h>

pt_tally *pt_find_slot(pt_tally *slots, unsigned slot_count, uint64_t value) {
    unsigned index = pt_home_slot(value, slot_count);
    pt_tally *rarest = &slots[index];
    for (unsigned tried = 0; tried < slot_count; tried++) {
        pt_tally *slot = &slots[index];
        uint64_t held = slot->value;
        /* Threads that share these slots must not both take the free one. */
        _Atomic uint64_t *claimed = (void *)slot; /* slots are aligned, unlike users' buffers */
        if (held == 0 && atomic_compare_exchange_strong(claimed, &held, value))
            return slot;
        if (held == value)
            return slot;
        if (slot->count < rarest->count)
            rarest = slot;
        index = index + 1 == slot_count ? 0 : index + 1;
    }
    return rarest;
}

static unsigned slots_at(const pt_site_cursor *site, unsigned slot_count) {
    return site->kind == PT_VALUE_MEMORY_SIZE ? PT_SIZE_CLASS_COUNT : slot_count;
}

/* Writes value data, one site at a time, with the structure of the data under a cursor. */
typedef struct {
    uint8_t *at;
    uint32_t *block;
    uint8_t *sizes;
} site_writer;

static pt_tally *add_site(site_writer *writer, const pt_site_cursor *like, unsigned size) {
    if (pt_site_starts_block(like)) {
        writer->block = (uint32_t *)writer->at;
        writer->block[1] = like->kind_count;
        writer->at += 8;
    }
    if (like->site == 0) {
        ((uint32_t *)writer->at)[0] = like->kind;
        ((uint32_t *)writer->at)[1] = like->site_count;
        writer->sizes = writer->at + 8;
        writer->at = writer->sizes + pt_round_up(like->site_count, 8);
    }
    pt_tally *tallies = (pt_tally *)writer->at;
    writer->at += size * sizeof(pt_tally);
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): the first site starts a block
    writer->sizes[like->site] = (uint8_t)size;
    writer->block[0] = (uint32_t)(writer->at - (uint8_t *)writer->block);
    // NOLINTEND(clang-analyzer-core.NullDereference)
    return tallies;
}

size_t pt_slotted_size(pt_range values, unsigned slot_count) {
    size_t size = 0;
    for (pt_site_cursor site = {.rest = values}; pt_next_site(&site);) {
        size += pt_site_starts_block(&site) ? 8 : 0;
        size += site.site == 0 ? 8 + pt_round_up(site.site_count, 8) : 0;
        size += slots_at(&site, slot_count) * sizeof(pt_tally);
    }
    return size;
}

static void name_size_classes(pt_tally *slots) {
    for (unsigned i = 0; i < PT_SIZE_CLASS_COUNT; i++)
        slots[i].value = pt_size_class_name(i);
}

void pt_make_slots(uint8_t *slotted, pt_range values, unsigned slot_count) {
    site_writer writer = {.at = slotted};
    for (pt_site_cursor site = {.rest = values}; pt_next_site(&site);) {
        pt_tally *slots = add_site(&writer, &site, slots_at(&site, slot_count));
        if (site.kind == PT_VALUE_MEMORY_SIZE)
            name_size_classes(slots);
    }
}

bool pt_is_slotted(pt_range values, unsigned slot_count) {
    for (pt_site_cursor site = {.rest = values}; pt_next_site(&site);)
        if (site.size != slots_at(&site, slot_count))
            return false;
    return pt_slotted_size(values, slot_count) == values.size;
}

void pt_clear_slots(pt_range slotted) {
    for (pt_site_cursor site = {.rest = slotted}; pt_next_site(&site);)
        for (pt_tally *slot = site.tallies; slot < site.tallies + site.size; slot++) {
            if (slot->count)
                slot->count = 0;
            if (slot->value && site.kind != PT_VALUE_MEMORY_SIZE)
                slot->value = 0;
        }
}

static uint64_t saturating_sum(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

static void add_to_site(const pt_site_cursor *site, pt_tally tally) {
    if (site->kind != PT_VALUE_MEMORY_SIZE && !tally.value)
        return;
    pt_tally *slot = site->kind == PT_VALUE_MEMORY_SIZE
                         ? &site->tallies[pt_size_class(tally.value)]
                         : pt_find_slot(site->tallies, site->size, tally.value);
    if (site->kind == PT_VALUE_MEMORY_SIZE || slot->value == tally.value)
        slot->count = saturating_sum(slot->count, tally.count);
    else if (slot->count < tally.count)
        *slot = tally;
}

void pt_add_to_slots(pt_range slotted, pt_range values) {
    pt_site_cursor to = {.rest = slotted};
    pt_site_cursor from = {.rest = values};
    while (pt_next_site(&to) && pt_next_site(&from))
        for (unsigned i = 0; i < from.size; i++)
            if (from.tallies[i].count)
                add_to_site(&to, from.tallies[i]);
}

/* The tallies in use at one site. */
typedef struct {
    unsigned size;
    pt_tally tallies[2 * PT_VALUES_PER_SITE_LIMIT];
} tally_list;

static void apply_site(tally_list *list, pt_operation operation, const pt_site_cursor *site) {
    unsigned searched = list->size;
    for (unsigned i = 0; i < site->size; i++) {
        pt_tally tally = site->tallies[i];
        if (!tally.count)
            continue;
        pt_tally *same = list->tallies;
        while (same < list->tallies + searched && same->value != tally.value)
            same++;
        if (same == list->tallies + searched) {
            if (operation == PT_ADD)
                list->tallies[list->size++] = tally;
        } else if (operation == PT_ADD) {
            same->count = saturating_sum(same->count, tally.count);
        } else {
            same->count -= same->count < tally.count ? same->count : tally.count;
        }
    }
}

static bool precedes(pt_tally a, pt_tally b) {
    return a.count != b.count ? a.count > b.count : a.value < b.value;
}

static void keep_most_frequent(tally_list *list, unsigned limit) {
    for (unsigned sorted = 1; sorted < list->size; sorted++) {
        pt_tally tally = list->tallies[sorted];
        unsigned place = sorted;
        for (; place && precedes(tally, list->tallies[place - 1]); place--)
            list->tallies[place] = list->tallies[place - 1];
        list->tallies[place] = tally;
    }
    while (list->size && (list->size > limit || !list->tallies[list->size - 1].count))
        list->size--;
}

bool pt_pack_values(pt_range *packed, pt_range a, pt_operation operation, pt_range b,
                    unsigned most_per_site) {
    static tally_list list; /* too large for the smallest thread stacks */
    if (!pt_allocate(packed, a.size + b.size))
        return false;
    site_writer writer = {.at = packed->begin};
    pt_site_cursor second = {.rest = b};
    for (pt_site_cursor first = {.rest = a}; pt_next_site(&first);) {
        list.size = 0;
        apply_site(&list, PT_ADD, &first);
        if (pt_next_site(&second))
            apply_site(&list, operation, &second);
        keep_most_frequent(&list, slots_at(&first, most_per_site));
        memcpy(add_site(&writer, &first, list.size), list.tallies, list.size * sizeof(pt_tally));
    }
    pt_shrink(packed, (uintptr_t)writer.at - (uintptr_t)packed->begin);
    return true;
}
