/*
 * Waste is judged as it happens, from the latest ranges of each mapping, so that memory does
 * not grow with the length of the run. Whatever cannot be known counts in the program's favour.
 *
 * A copy is wasted if the same range went between the same two places with the same content last
 * time, and its destination has not changed since; see confirm.h. A copy or allocation is unused if
 * no kernel that could reach it ran in its lifetime. A kernel can reach what has ever been passed
 * to one, since that may have stored the address, as well as globals, blocks, and whatever a
 * pointer on the device has been set to.
 */
#include "model/waste.h"

#include "model/timeline.h"

#include <string.h>

enum {
    /* Enough for an array that is sent in chunks, yet a bound on the search for each copy. */
    RANGE_LIMIT = 256,
    /* A small struct of pointers travels with its arrays, whether or not it has changed. */
    DESCRIPTOR_SIZE = 1024,
};

typedef struct pt_copied_range {
    struct pt_copied_range *next; /* the next older */
    pt_held held;
} pt_copied_range;

static pt_copied_range *spare;

static void mark(pt_variable_usage *usage, pt_waste_kind kind, pt_interval interval) {
    usage->counts->waste[kind].ticks += pt_interval_ticks(interval);
    if (pt_options & PT_MAPS_WITH_TIMELINE)
        pt_timeline_add_waste(usage, kind, interval);
}

static void blame(pt_variable_usage *usage, pt_waste_kind kind, uint64_t bytes,
                  pt_interval interval) {
    usage->counts->waste[kind].count++;
    usage->counts->waste[kind].bytes += bytes;
    mark(usage, kind, interval);
}

static void blame_copy(const pt_copy *copy, pt_waste_kind kind) {
    blame(copy->usage, kind, copy->size, copy->interval);
}

static void blame_stay(const pt_stay *stay, pt_waste_kind kind, pt_interval freeing) {
    blame(stay->owner, kind, stay->bytes,
          (pt_interval){stay->row.since, stay->row.since + stay->ticks});
    mark(stay->owner, kind, freeing);
}

static bool is_descriptor(const pt_mapping *mapping, uint64_t size) {
    return mapping->holds_pointers && size <= DESCRIPTOR_SIZE;
}

/* Whether anything may have used the mapping since the device's clocks had these values. */
static bool may_be_used(const pt_mapping *mapping, uint64_t kernel_clock, uint64_t fetch_clock) {
    const pt_stay *stay = &mapping->stay;
    if (stay->escaped || (stay->reachable && kernel_clock != mapping->device->kernel_clock))
        return true;
    /* A library such as cuBLAS may work on a block unseen, and then its results are fetched. */
    return stay->row.kind == PT_ROW_BLOCK && fetch_clock != mapping->device->fetch_clock;
}

/*
 * Whether anything but a copy may have written to the mapping since the kernel clock read `clock`.
 */
static bool may_be_changed(const pt_mapping *mapping, uint64_t clock) {
    const pt_stay *stay = &mapping->stay;
    return stay->escaped || stay->row.kind == PT_ROW_BLOCK ||
           (stay->reachable && clock != mapping->device->kernel_clock) ||
           pt_record->flags & PT_MAPS_FOREIGN_LAUNCH;
}

/*
 * A look at the device is good until the next kernel, even where a library could write at any time.
 */
static pt_device_state state_of(const pt_held *held) {
    const pt_mapping *mapping = held->copy.mapping;
    if (held->stale || held->state >= PT_CHANGED ||
        (held->state == PT_AS_READ_BACK && held->state_clock == mapping->device->kernel_clock))
        return held->state;
    return may_be_changed(mapping, held->state_clock) ? PT_UNKNOWABLE : held->state;
}

bool pt_waste_is_in_doubt(const pt_held *held) {
    return !held->stale && !is_descriptor(held->copy.mapping, held->copy.size) &&
           (held->state != PT_AS_COPIED || state_of(held) == PT_UNKNOWABLE);
}

static void judge_unread(const pt_mapping *mapping, pt_held *held) {
    if (held->unread && !is_descriptor(mapping, held->copy.size) &&
        !may_be_used(mapping, held->kernel_clock, held->fetch_clock))
        blame_copy(&held->copy, PT_WASTE_UNREAD_TRANSFER);
    held->unread = false;
}

static void drop_range(pt_copied_range **link) {
    pt_copied_range *range = *link;
    *link = range->next;
    range->next = spare;
    spare = range;
}

static void add_range(pt_mapping *mapping, const pt_held *held) {
    pt_copied_range **link = &mapping->ranges;
    for (int count = 1; *link && count < RANGE_LIMIT; count++)
        link = &(*link)->next;
    if (*link)
        drop_range(link);

    pt_copied_range *range = spare ? spare : pt_new(sizeof *range);
    if (!range)
        return;
    spare = range->next;
    range->next = mapping->ranges;
    range->held = *held;
    range->held.kernel_clock = mapping->device->kernel_clock;
    range->held.fetch_clock = mapping->device->fetch_clock;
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

pt_held *pt_waste_find(const pt_mapping *mapping, const pt_copy *route) {
    pt_copied_range *range = mapping->ranges;
    while (range && !same_route(route, &range->held.copy))
        range = range->next;
    return range ? &range->held : NULL;
}

const pt_held *pt_waste_range(const pt_mapping *mapping, size_t index) {
    const pt_copied_range *range = mapping->ranges;
    while (range && index--)
        range = range->next;
    return range ? &range->held : NULL;
}

void pt_waste_saw_device(const pt_copy *copy, pt_content content, uint64_t clock, uint64_t call) {
    pt_held *held = pt_waste_find(copy->mapping, copy);
    if (held && held->copy.call == copy->call) {
        held->state = pt_same_content(content, held->content) ? PT_AS_READ_BACK : PT_CHANGED;
        held->state_clock = clock;
        held->seen_by = call;
    }
}

/*
 * Uniform data is alike by chance in the halos of a grid that is still cold. So is it, and so are
 * scalars, in a new variable that got a freed one's address.
 */
static bool is_chance(const pt_copy *copy, const pt_held *before, bool whole) {
    if (copy->usage->identity != before->copy.usage->identity)
        return before->content.uniform || copy->size <= PT_SCALAR_SIZE;
    return before->content.uniform && !whole;
}

static void judge_send(const pt_copy *copy, const pt_held *before) {
    pt_maps_evidence *evidence = &copy->usage->counts->evidence[PT_ACTIVITY_TO_DEVICE];
    /* Only other threads' kernels can have run since this call looked, and not on its data. */
    pt_device_state state = before->seen_by == copy->call ? before->state : state_of(before);
    if (state == PT_CHANGED) {
        evidence->refuted++;
        return;
    }
    evidence->presumed += state == PT_UNKNOWABLE;
    evidence->confirmed += state == PT_AS_READ_BACK;
    copy->mapping->device->has_large_repeats |= copy->size >= PT_LARGE_COPY;
    blame_copy(copy, before->sent ? PT_WASTE_SENT_AGAIN : PT_WASTE_SENT_BACK);
    copy->mapping->stay.resent = true;
}

void pt_waste_sent(const pt_copy *copy, pt_content content) {
    pt_mapping *mapping = copy->mapping;
    pt_held now = {.copy = *copy,
                   .content = content,
                   .state_clock = mapping->device->kernel_clock,
                   .to_device = true,
                   .sent = true,
                   .unread = true};
    for (pt_copied_range **link = &mapping->ranges; *link;) {
        pt_held *before = &(*link)->held;
        if (!overlaps(copy, &before->copy)) {
            link = &(*link)->next;
            continue;
        }
        if (before->copy.call == copy->call) {
            /* The runtime may copy a member twice for one construct; the program cannot help it. */
        } else if (same_route(copy, &before->copy) && pt_same_content(content, before->content)) {
            now.made_on_device = before->made_on_device;
            now.repeated = true;
            if (!is_descriptor(mapping, copy->size) &&
                !is_chance(copy, before, copy->size == mapping->stay.row.size))
                judge_send(copy, before);
        } else if (covers(copy, &before->copy) && mapping->stay.row.kind != PT_ROW_BLOCK) {
            judge_unread(mapping, before);
        }
        drop_range(link);
    }
    if (content.known)
        add_range(mapping, &now);
}

pt_fetch pt_waste_fetching(const pt_copy *copy) {
    pt_mapping *mapping = copy->mapping;
    pt_fetch fetch = {.copy = *copy,
                      .serial = mapping->serial,
                      .kernel_clock = mapping->device->kernel_clock,
                      .whole = copy->size == mapping->stay.row.size,
                      .is_descriptor = is_descriptor(mapping, copy->size)};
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
    if (!before->to_device && before->made_on_device && fetch->kernel_between &&
        before->content.uniform)
        return;
    /* The host cannot change its copy within one construct. */
    if (before->copy.call != copy->call) {
        pt_maps_evidence *evidence = &copy->usage->counts->evidence[PT_ACTIVITY_FROM_DEVICE];
        bool seen = before->seen_by == copy->call;
        if (seen && before->host_changed) {
            evidence->refuted++;
            return;
        }
        ++*(seen ? &evidence->confirmed : &evidence->presumed);
        copy->mapping->device->has_large_repeats |= copy->size >= PT_LARGE_COPY;
    }
    blame_copy(copy, before->to_device ? PT_WASTE_FETCHED_BACK : PT_WASTE_FETCHED_AGAIN);
}

void pt_waste_fetched(const pt_fetch *fetch, pt_content content) {
    pt_held now = {.copy = fetch->copy,
                   .content = content,
                   .state_clock = fetch->kernel_clock,
                   .made_on_device = true};
    const pt_held *before = &fetch->before;
    /* What the host sent in an earlier stay is gone, so a kernel has made it anew. */
    if (pt_same_content(content, before->content) &&
        (!before->stale || (before->made_on_device && !before->to_device))) {
        judge_fetch(fetch);
        now.made_on_device = before->made_on_device;
        now.sent = before->sent;
        now.repeated = true;
    }
    if (content.known && fetch->copy.mapping->serial == fetch->serial)
        add_range(fetch->copy.mapping, &now);
}

void pt_waste_allocated(pt_mapping *mapping) {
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

void pt_waste_freed(pt_mapping *mapping, pt_interval interval) {
    const pt_stay *stay = &mapping->stay;
    bool used = may_be_used(mapping, stay->kernel_clock, stay->fetch_clock);
    for (pt_copied_range **link = &mapping->ranges; *link;) {
        pt_held *held = &(*link)->held;
        if (held->stale && used) { /* a kernel has had this memory, for some other content */
            drop_range(link);
            continue;
        }
        judge_unread(mapping, held);
        held->state = (uint8_t)state_of(held);
        link = &(*link)->next;
    }
    if (!stay->owner || stay->inherited || is_descriptor(mapping, stay->row.size))
        return;
    /* A scalar that carries a value to or from each kernel, as in a reduction, is no fault. */
    if (stay->repeated && (stay->row.size > PT_SCALAR_SIZE || stay->resent))
        blame_stay(stay, PT_WASTE_ALLOCATED_AGAIN, interval);
    if (!used)
        blame_stay(stay, PT_WASTE_UNUSED_ALLOCATION, interval);
}

void pt_waste_restore(pt_mapping *mapping, const pt_held *range) {
    while (mapping->ranges)
        drop_range(&mapping->ranges);
    if (range)
        add_range(mapping, range);
}

void pt_waste_forget(pt_mapping *mapping) {
    pt_waste_restore(mapping, NULL);
    memset(mapping->identities, 0, sizeof mapping->identities);
}
