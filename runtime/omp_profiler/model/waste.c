/*
 * Waste is judged as it happens, from a few remembered ranges for each mapping, so that memory does
 * not grow with the length of the run. Whatever cannot be known counts in the program's favour.
 *
 * A copy is wasted if the same range went between the same two places with the same content last
 * time. A copy or allocation is unused if no kernel that could reach it ran in its lifetime. A
 * kernel can reach what has ever been passed to one, since that may have stored the address, as
 * well as globals, blocks, and whatever a pointer on the device has been set to.
 */
#include "model/waste.h"

#include "support/state.h"

#include <string.h>

enum {
    RANGE_LIMIT = 16,
    /* A small struct of pointers travels with its arrays, whether or not it has changed. */
    DESCRIPTOR_SIZE = 1024,
};

typedef struct pt_copied_range {
    struct pt_copied_range *next; /* the next older */
    pt_held held;
} pt_copied_range;

static pt_copied_range *spare;

static void blame(const pt_variable_usage *usage, pt_waste_kind kind, uint64_t bytes,
                  uint64_t ticks) {
    pt_maps_amount *waste = &usage->counts->waste[kind];
    waste->count++;
    waste->bytes += bytes;
    waste->ticks += ticks;
}

static bool is_too_small(const pt_mapping *mapping, uint64_t size) {
    return size <= (mapping->holds_pointers ? DESCRIPTOR_SIZE : PT_SCALAR_SIZE);
}

/* Whether anything may have used the mapping since the device's clocks had these values. */
static bool may_be_used(const pt_mapping *mapping, uint64_t kernel_clock, uint64_t fetch_clock) {
    const pt_stay *stay = &mapping->stay;
    if (stay->escaped || (stay->reachable && kernel_clock != mapping->device->kernel_clock))
        return true;
    /* A library such as cuBLAS may work on a block unseen, and then its results are fetched. */
    return stay->row.kind == PT_ROW_BLOCK && fetch_clock != mapping->device->fetch_clock;
}

static void judge_unread(const pt_mapping *mapping, pt_held *held) {
    if (held->unread && !is_too_small(mapping, held->copy.size) &&
        !may_be_used(mapping, held->kernel_clock, held->fetch_clock))
        blame(held->copy.usage, PT_WASTE_UNREAD_TRANSFER, held->copy.size, held->copy.ticks);
    held->unread = false;
}

static void drop_range(pt_copied_range **link) {
    pt_copied_range *range = *link;
    *link = range->next;
    range->next = spare;
    spare = range;
}

static void add_range(pt_mapping *mapping, pt_held held) {
    pt_copied_range **link = &mapping->ranges;
    for (int count = 1; *link && count < RANGE_LIMIT; count++)
        link = &(*link)->next;
    if (*link)
        drop_range(link);

    pt_copied_range *range = spare ? spare : pt_new(sizeof *range);
    if (!range)
        return;
    spare = range->next;
    held.kernel_clock = mapping->device->kernel_clock;
    held.fetch_clock = mapping->device->fetch_clock;
    *range = (pt_copied_range){mapping->ranges, held};
    mapping->ranges = range;
}

static bool overlaps(const pt_copy *a, const pt_copy *b) {
    return a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

static bool covers(const pt_copy *outer, const pt_copy *inner) {
    return outer->offset <= inner->offset &&
           inner->offset + inner->size <= outer->offset + outer->size;
}

static bool same_route(const pt_copy *a, const pt_copy *b) {
    return a->offset == b->offset && a->size == b->size && a->host == b->host;
}

static bool same_content(pt_content a, pt_content b) {
    return a.known && b.known && a.hash == b.hash;
}

/*
 * Uniform data is alike by chance in the halos of a grid that is still cold, and in a new variable
 * that got a freed one's address.
 */
static bool is_chance(const pt_copy *copy, const pt_held *before, bool whole) {
    return before->content.uniform &&
           (!whole || copy->usage->identity != before->copy.usage->identity);
}

void pt_waste_sent(const pt_copy *copy, pt_content content) {
    pt_mapping *mapping = copy->mapping;
    pt_held now = {
        .copy = *copy, .content = content, .to_device = true, .sent = true, .unread = true};
    for (pt_copied_range **link = &mapping->ranges; *link;) {
        pt_held *before = &(*link)->held;
        if (!overlaps(copy, &before->copy)) {
            link = &(*link)->next;
            continue;
        }
        if (before->copy.call == copy->call) {
            /* The runtime may copy a member twice for one construct; the program cannot help it. */
        } else if (same_route(copy, &before->copy) && same_content(content, before->content)) {
            now.made_on_device = before->made_on_device;
            if (!is_too_small(mapping, copy->size) &&
                !is_chance(copy, before, copy->size == mapping->stay.row.size))
                blame(copy->usage, before->sent ? PT_WASTE_SENT_AGAIN : PT_WASTE_SENT_BACK,
                      copy->size, copy->ticks);
        } else if (covers(copy, &before->copy) && mapping->stay.row.kind != PT_ROW_BLOCK) {
            judge_unread(mapping, before);
        }
        drop_range(link);
    }
    if (content.known)
        add_range(mapping, now);
}

pt_fetch pt_waste_fetching(const pt_copy *copy) {
    pt_mapping *mapping = copy->mapping;
    pt_fetch fetch = {.copy = *copy,
                      .serial = mapping->serial,
                      .whole = copy->size == mapping->stay.row.size,
                      .is_descriptor = is_too_small(mapping, copy->size)};
    for (pt_copied_range **link = &mapping->ranges; *link;) {
        pt_held *before = &(*link)->held;
        if (!overlaps(copy, &before->copy)) {
            link = &(*link)->next;
            continue;
        }
        if (same_route(copy, &before->copy)) {
            fetch.before = *before;
            fetch.kernel_between = before->kernel_clock != mapping->device->kernel_clock;
        }
        drop_range(link);
    }
    return fetch;
}

static void judge_fetch(const pt_fetch *fetch) {
    const pt_copy *copy = &fetch->copy;
    const pt_held *before = &fetch->before;
    if (fetch->is_descriptor || is_chance(copy, before, fetch->whole) ||
        (before->copy.call == copy->call && !before->to_device))
        return;
    if (before->to_device)
        blame(copy->usage, PT_WASTE_FETCHED_BACK, copy->size, copy->ticks);
    else if (!(before->made_on_device && fetch->kernel_between && before->content.uniform))
        blame(copy->usage, PT_WASTE_FETCHED_AGAIN, copy->size, copy->ticks);
}

void pt_waste_fetched(const pt_fetch *fetch, pt_content content) {
    pt_held now = {.copy = fetch->copy, .content = content, .made_on_device = true};
    const pt_held *before = &fetch->before;
    /* What the host sent in an earlier stay is gone, so a kernel has made it anew. */
    if (same_content(content, before->content) &&
        (!before->stale || (before->made_on_device && !before->to_device))) {
        judge_fetch(fetch);
        now.made_on_device = before->made_on_device;
        now.sent = before->sent;
    }
    if (content.known && fetch->copy.mapping->serial == fetch->serial)
        add_range(fetch->copy.mapping, now);
}

void pt_waste_allocated(pt_mapping *mapping) {
    if (mapping->stay.row.size <= PT_SCALAR_SIZE)
        return;
    for (pt_copied_range *range = mapping->ranges; range; range = range->next)
        range->held.stale = true;

    /* The address alone would not do: malloc gives it to the next variable of the same size. */
    uint64_t identity = mapping->stay.owner->identity, *known = mapping->identities;
    for (size_t i = 0; i < PT_REMEMBERED_IDENTITIES; i++)
        mapping->stay.repeated |= known[i] == identity;
    if (!mapping->stay.repeated) {
        memmove(known + 1, known, sizeof mapping->identities - sizeof *known);
        known[0] = identity;
    }
}

void pt_waste_settle_transfers(pt_mapping *mapping) {
    for (pt_copied_range *range = mapping->ranges; range; range = range->next)
        judge_unread(mapping, &range->held);
}

void pt_waste_freed(pt_mapping *mapping, uint64_t ticks) {
    const pt_stay *stay = &mapping->stay;
    pt_waste_settle_transfers(mapping);
    if (!stay->owner || stay->inherited || is_too_small(mapping, stay->row.size))
        return;
    if (stay->repeated)
        blame(stay->owner, PT_WASTE_ALLOCATED_AGAIN, stay->bytes, stay->ticks + ticks);
    if (!may_be_used(mapping, stay->kernel_clock, stay->fetch_clock))
        blame(stay->owner, PT_WASTE_UNUSED_ALLOCATION, stay->bytes, stay->ticks + ticks);
}

void pt_waste_forget(pt_mapping *mapping) {
    while (mapping->ranges)
        drop_range(&mapping->ranges);
    memset(mapping->identities, 0, sizeof mapping->identities);
}
