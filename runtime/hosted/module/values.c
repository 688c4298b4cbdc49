#include "hosted/module/values.h"

#include "hosted/support/memory.h"

static bool holds_sizes(const pt_site_cursor *site) { return site->kind == PT_VALUE_MEMORY_SIZE; }

static unsigned slots_at(const pt_site_cursor *site, unsigned slot_count) {
    return holds_sizes(site) ? PT_SIZE_CLASS_COUNT : slot_count;
}

/* Writes value data, one site at a time, with the structure of the data under a cursor. */
typedef struct {
    uint8_t *at;
    uint32_t *block;
    uint8_t *sizes;
} site_writer;

/* Returns where the site's values go. */
static pt_value_count *begin_site(site_writer *writer, const pt_site_cursor *like) {
    if (pt_site_starts_block(like)) {
        writer->block = (uint32_t *)writer->at;
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): data with a site is not empty
        writer->block[1] = like->kind_count;
        writer->at += 8;
    }
    if (like->site == 0) {
        size_t size = pt_round_up(like->site_count, 8);
        ((uint32_t *)writer->at)[0] = like->kind;
        ((uint32_t *)writer->at)[1] = like->site_count;
        writer->sizes = memset(writer->at + 8, 0, size);
        writer->at += 8 + size;
    }
    return (pt_value_count *)writer->at;
}

static void end_site(site_writer *writer, const pt_site_cursor *like, unsigned size) {
    PT_ASSERT(size <= PT_VALUES_PER_SITE_LIMIT);
    writer->at += size * sizeof(pt_value_count);
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): the first site starts a block
    writer->sizes[like->site] = (uint8_t)size;
    writer->block[0] = (uint32_t)(writer->at - (uint8_t *)writer->block);
    // NOLINTEND(clang-analyzer-core.NullDereference)
}

static pt_value_count *find_value(pt_value_count *list, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++)
        if (list[i].value == value)
            return &list[i];
    return NULL;
}

/* Returns the list's new size. */
static unsigned apply_site(pt_value_count *list, unsigned size, pt_operation operation,
                           const pt_site_cursor *site) {
    unsigned searched = size;
    for (unsigned i = 0; i < site->size; i++) {
        pt_value_count item = site->tallies[i];
        pt_value_count *same = item.count ? find_value(list, searched, item.value) : NULL;
        if (same && operation == PT_ADD)
            same->count = pt_saturating_sum(same->count, item.count);
        else if (same)
            same->count -= same->count < item.count ? same->count : item.count;
        else if (item.count && operation == PT_ADD)
            list[size++] = item;
    }
    return size;
}

static bool precedes(pt_value_count a, pt_value_count b) {
    return a.count != b.count ? a.count > b.count : a.value < b.value;
}

static unsigned keep_most_frequent(pt_value_count *list, unsigned size, unsigned limit) {
    for (unsigned sorted = 1; sorted < size; sorted++) {
        pt_value_count item = list[sorted];
        unsigned place = sorted;
        for (; place && precedes(item, list[place - 1]); place--)
            list[place] = list[place - 1];
        list[place] = item;
    }
    while (size && (size > limit || !list[size - 1].count))
        size--;
    return size;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the writer writes there
size_t pt_pack_values_at(uint8_t *room, pt_range a, pt_operation operation, pt_range b,
                         unsigned most_per_site) {
    site_writer writer = {.at = room};
    pt_site_cursor second = {.rest = b};
    for (pt_site_cursor first = {.rest = a}; pt_next_site(&first);) {
        pt_value_count *list = begin_site(&writer, &first);
        unsigned size = apply_site(list, 0, PT_ADD, &first);
        if (pt_next_site(&second))
            size = apply_site(list, size, operation, &second);
        end_site(&writer, &first, keep_most_frequent(list, size, slots_at(&first, most_per_site)));
    }
    return (uintptr_t)writer.at - (uintptr_t)room;
}

pt_status pt_pack_values(pt_range *packed, pt_range a, pt_operation operation, pt_range b,
                         unsigned most_per_site) {
    PT_CHECK(pt_os_allocate(packed, a.size + b.size));
    pt_os_shrink(packed, pt_pack_values_at(packed->begin, a, operation, b, most_per_site));
    return PT_OK;
}

bool pt_next_slots(pt_slot_cursor *cursor, pt_slot_layout layout) {
    const pt_site_cursor *site = &cursor->site;
    cursor->offset += cursor->size * sizeof(pt_value_count);
    cursor->size = 0;
    if (!pt_next_site(&cursor->site))
        return false;
    cursor->offset += pt_site_starts_block(site) ? 8 : 0;
    cursor->offset += site->site == 0 ? 8 + pt_round_up(site->site_count, 8) : 0;
    cursor->size = slots_at(site, layout.slot_count);
    return true;
}

size_t pt_slotted_size(pt_slot_layout layout) {
    pt_slot_cursor cursor = {.site.rest = layout.sites};
    while (pt_next_slots(&cursor, layout))
        continue;
    return cursor.offset;
}

pt_status pt_make_slots(pt_range *slotted, pt_slot_layout layout) {
    PT_CHECK(pt_os_allocate(slotted, pt_slotted_size(layout)));
    pt_os_will_write(*slotted);
    site_writer writer = {.at = slotted->begin};
    for (pt_site_cursor site = {.rest = layout.sites}; pt_next_site(&site);) {
        pt_value_count *slots = begin_site(&writer, &site);
        for (unsigned i = 0; holds_sizes(&site) && i < PT_SIZE_CLASS_COUNT; i++)
            slots[i].value = pt_size_class_name(i);
        end_site(&writer, &site, slots_at(&site, layout.slot_count));
    }
    pt_add_to_slots(layout, slotted->begin, layout.sites);
    return PT_OK;
}

bool pt_is_slotted(pt_slot_layout layout) {
    pt_slot_cursor cursor = {.site.rest = layout.sites};
    while (pt_next_slots(&cursor, layout))
        if (cursor.site.size != cursor.size)
            return false;
    return cursor.offset == layout.sites.size;
}

pt_value_count *pt_find_slot(pt_value_count *slots, unsigned slot_count, uint64_t value) {
    unsigned index = pt_home_slot(value, slot_count);
    pt_value_count *rarest = &slots[index];
    for (unsigned tried = 0; tried < slot_count; tried++) {
        pt_value_count *slot = &slots[index];
        if (!pt_load_word(&slot->value))
            pt_exchange_word(&slot->value, 0, value);
        if (pt_load_word(&slot->value) == value)
            return slot;
        if (pt_load_word(&slot->count) < pt_load_word(&rarest->count))
            rarest = slot;
        index = index + 1 == slot_count ? 0 : index + 1;
    }
    return rarest;
}

bool pt_exchange_slot(pt_value_count *slot, pt_value_count seen, pt_value_count wanted) {
    if (wanted.value == seen.value)
        return pt_exchange_word(&slot->count, seen.count, wanted.count);
    /* While the count changes, the slot has a value that nobody counts. */
    uint64_t nobodys = ~wanted.value;
    if (!pt_exchange_word(&slot->value, seen.value, nobodys))
        return false;
    bool is_exchanged = pt_exchange_word(&slot->count, seen.count, wanted.count);
    pt_exchange_word(&slot->value, nobodys, is_exchanged ? wanted.value : seen.value);
    return is_exchanged;
}

static uint64_t value_in(const pt_slot_cursor *cursor, const pt_value_count *slots, unsigned i) {
    return holds_sizes(&cursor->site) ? pt_size_class_name(i) : pt_load_word(&slots[i].value);
}

pt_status pt_read_slots(pt_range *packed, pt_slot_layout layout, const uint8_t *slotted) {
    PT_CHECK(pt_os_allocate(packed, pt_slotted_size(layout)));
    site_writer writer = {.at = packed->begin};
    for (pt_slot_cursor cursor = {.site.rest = layout.sites}; pt_next_slots(&cursor, layout);) {
        const pt_value_count *slots = (const pt_value_count *)(slotted + cursor.offset);
        pt_value_count *list = begin_site(&writer, &cursor.site);
        unsigned size = 0;
        for (unsigned i = 0; i < cursor.size; i++) {
            uint64_t count = pt_load_word(&slots[i].count);
            if (count)
                list[size++] = (pt_value_count){value_in(&cursor, slots, i), count};
        }
        end_site(&writer, &cursor.site, keep_most_frequent(list, size, cursor.size));
    }
    pt_os_shrink(packed, (uintptr_t)writer.at - (uintptr_t)packed->begin);
    return PT_OK;
}

static void add_to_site(const pt_slot_cursor *cursor, pt_value_count *slots, pt_value_count item) {
    if (holds_sizes(&cursor->site)) {
        pt_add_to_word(&slots[pt_size_class(item.value)].count, item.count);
        return;
    }
    for (bool is_done = !item.value; !is_done;) {
        pt_value_count *slot = pt_find_slot(slots, cursor->size, item.value);
        pt_value_count seen = {pt_load_word(&slot->value), pt_load_word(&slot->count)};
        pt_value_count sum = {item.value, pt_saturating_sum(seen.count, item.count)};
        is_done = seen.value == item.value
                      ? pt_exchange_slot(slot, seen, sum)
                      : seen.count >= item.count || pt_exchange_slot(slot, seen, item);
    }
}

typedef void site_change(const pt_slot_cursor *cursor, pt_value_count *slots, pt_value_count item);

// NOLINTNEXTLINE(readability-non-const-parameter): `change` writes there
static void change_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values,
                         site_change *change) {
    pt_slot_cursor to = {.site.rest = layout.sites};
    pt_site_cursor from = {.rest = values};
    while (pt_next_slots(&to, layout) && pt_next_site(&from))
        for (unsigned i = 0; i < from.size; i++)
            if (from.tallies[i].count)
                change(&to, (pt_value_count *)(slotted + to.offset), from.tallies[i]);
}

void pt_add_to_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values) {
    change_slots(layout, slotted, values, add_to_site);
}

static void take_from_site(const pt_slot_cursor *cursor, pt_value_count *slots,
                           pt_value_count item) {
    for (unsigned i = 0; i < cursor->size && item.count; i++) {
        if (value_in(cursor, slots, i) != item.value)
            continue;
        uint64_t count;
        uint64_t taken;
        do {
            count = pt_load_word(&slots[i].count);
            taken = count < item.count ? count : item.count;
        } while (!pt_exchange_word(&slots[i].count, count, count - taken));
        item.count -= taken;
    }
}

void pt_take_from_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values) {
    change_slots(layout, slotted, values, take_from_site);
}

/* The values keep their slots: a thread may be about to count one. */
void pt_restore_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values) {
    pt_site_cursor wanted = {.rest = values};
    for (pt_slot_cursor cursor = {.site.rest = layout.sites}; pt_next_slots(&cursor, layout);) {
        pt_value_count *slots = (pt_value_count *)(slotted + cursor.offset);
        unsigned size = pt_next_site(&wanted) ? wanted.size : 0;
        for (unsigned i = 0; i < cursor.size; i++) {
            if (!pt_load_word(&slots[i].count))
                continue;
            const pt_value_count *same =
                find_value(wanted.tallies, size, value_in(&cursor, slots, i));
            pt_store_word(&slots[i].count, same ? same->count : 0);
        }
    }
}
