#include "replay.h"

#include "model/table.h"

#include <string.h>
#include <sys/single_threaded.h>

enum {
    MOST_ITEMS = PT_INLINE_ITEMS,
    MOST_ADDITIONS = 16 * MOST_ITEMS,
    TOTALS = sizeof(pt_maps_usage_counts) / sizeof(uint64_t),
    /* A construct whose situation keeps changing is recorded only so often between timed runs. */
    ATTEMPTS = 2,
};

#define PLAIN_TYPES (PT_MAP_TO | PT_MAP_FROM | PT_MAP_PARAMETER | PT_MAP_IMPLICIT)

/* All that decides what a run does with one item. It has no padding, so that it can be compared. */
typedef struct {
    uint64_t type;
    uintptr_t begin;
    uint64_t size;
    pt_mapping *mapping;                /* live, or else retired and about to return */
    const pt_variable *variable;        /* of a live one */
    const pt_variable_usage *last_user; /* that last copied to or from it */
    uint64_t identities;
    uint64_t traits;
} situation;

typedef struct {
    situation before;
    bool returns; /* its mapping lasts for this run only */
    pt_variable_usage *usage;
    pt_maps_row_state row; /* as the kernel starts */
    bool leaves_range, fetches;
    pt_held range;
    pt_fetch fetch;

    /* Of the run under way. */
    pt_content content; /* that is sent, or else that was last copied */
    pt_row *slot;
} step;

typedef struct {
    uint64_t *total;
    uint64_t amount;
} addition;

typedef struct pt_recording {
    bool complete;
    unsigned attempts;
    uint32_t record_flags;
    uint64_t device_bytes;
    size_t step_count, next_allocation;
    size_t addition_count, additions_before_kernel;
    step steps[MOST_ITEMS];
    addition additions[MOST_ADDITIONS];
} pt_recording;

/* The totals of each item's usage, when they were last looked at. */
static uint64_t last_totals[MOST_ITEMS][TOTALS];

/* Adds the past of a retired mapping to its situation. False if that is not a simple one. */
static bool assess_past(situation *now, pt_content *content) {
    const pt_mapping *mapping = now->mapping;
    const pt_held *held = pt_waste_range(mapping, 0);
    if (mapping->holds_pointers || pt_waste_range(mapping, 1) ||
        (held && held->copy.size != now->size))
        return false;
    *content = held ? held->content : (pt_content){0};
    for (size_t i = 0; i < PT_REMEMBERED_IDENTITIES; i++)
        now->identities += mapping->identities[i];
    if (now->type & PT_MAP_TO)
        *content = pt_content_of(now->begin, (size_t)now->size);
    now->traits = 1U | (unsigned)content->known << 1 | (unsigned)content->uniform << 2;
    if (held) {
        now->last_user = held->copy.usage;
        now->traits |= (unsigned)pt_same_content(*content, held->content) << 3 |
                       (unsigned)held->to_device << 4 | (unsigned)held->sent << 5 |
                       (unsigned)held->made_on_device << 6 | (unsigned)held->state << 7;
    }
    return true;
}

/* False if the item is not plain, or if the model has not met its data before. */
static bool assess(const pt_device *device, const pt_omp_items *list, size_t i, situation *now,
                   pt_content *content) {
    *now = (situation){.type = (uint64_t)list->types[i]};
    if (list->mappers && list->mappers[i])
        return false;
    if (now->type == PT_MAP_ATTACH) /* which does nothing unless the pointer itself is mapped */
        return !pt_table_find(device, (uintptr_t)list->bases[i], sizeof(void *), true);
    if (now->type & ~(PLAIN_TYPES | PT_MAP_LITERAL))
        return false;
    if (now->type & PT_MAP_LITERAL) /* which could give a block its name */
        return !device->block_count;
    now->begin = (uintptr_t)list->begins[i];
    now->size = (uint64_t)list->sizes[i];
    if ((now->mapping = pt_table_find(device, now->begin, now->size, true))) {
        now->variable = now->mapping->variable;
        return now->mapping->stay.reachable;
    }
    now->mapping = pt_table_find_retired(device, now->begin, now->size);
    return now->mapping && assess_past(now, content);
}

static bool is_as_recorded(const pt_call *call, const pt_construct *construct,
                           pt_recording *recording) {
    if (!recording->complete || construct->count != recording->step_count ||
        call->device->bytes > recording->device_bytes ||
        pt_record->flags != recording->record_flags)
        return false;
    for (size_t i = 0; i < construct->count; i++) {
        step *item = &recording->steps[i];
        situation now;
        if (!assess(call->device, construct->items, i, &now, &item->content) ||
            memcmp(&now, &item->before, sizeof now) != 0)
            return false;
    }
    return true;
}

PT_COLD static bool start_recording(const pt_call *call, const pt_construct *construct,
                                    pt_recording *recording) {
    recording->attempts++;
    recording->complete = false;
    recording->record_flags = pt_record->flags;
    recording->device_bytes = call->device->bytes;
    recording->step_count = construct->count;
    recording->addition_count = 0;
    for (size_t i = 0; i < construct->count; i++) {
        step *item = &recording->steps[i];
        if (!assess(call->device, construct->items, i, &item->before, &item->content))
            return false;
        item->returns = item->before.traits != 0;
    }
    return true;
}

static void add(const pt_recording *recording, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        *recording->additions[i].total += recording->additions[i].amount;
}

static void change_references(pt_mapping *mapping, int change) {
    if (mapping->stay.row.dynamic_count != PT_MAPS_INFINITE) {
        mapping->stay.row.dynamic_count += (uint32_t)change;
        pt_table_publish(mapping);
    }
}

/* The record shows what it would during the kernel, in case that crashes. */
static void enter(pt_call *call, pt_recording *recording) {
    for (step *item = recording->steps; item < recording->steps + recording->step_count; item++) {
        if (item->returns)
            item->slot = pt_table_show_row(call->device, &item->row);
        else if (item->before.mapping)
            change_references(item->before.mapping, 1);
    }
    recording->next_allocation = 0;
    add(recording, 0, recording->additions_before_kernel);
    call->site->record->counts.launches++;
    call->device->kernel_clock++;
}

bool pt_replay_begin(pt_call *call, const pt_construct *construct) {
    pt_recording *recording = call->site->recording;
    if (call->step_weight || call->examines) {
        if (recording)
            recording->attempts = 0;
        return false;
    }
    if (!__libc_single_threaded || call->outer || construct->nowait ||
        construct->count > MOST_ITEMS ||
        (!recording && !(recording = call->site->recording = pt_new(sizeof *recording))))
        return false;
    if (is_as_recorded(call, construct, recording)) {
        enter(call, recording);
        return true;
    }
    call->recording = recording->attempts < ATTEMPTS && start_recording(call, construct, recording);
    return false;
}

void pt_replay_allocated(pt_call *call, uintptr_t address) {
    pt_recording *recording = call->site->recording;
    while (recording->next_allocation < recording->step_count) {
        const step *item = &recording->steps[recording->next_allocation++];
        if (item->returns && item->slot) {
            item->slot->record->now.address = address;
            return;
        }
    }
}

void pt_replay_end(pt_call *call) {
    pt_recording *recording = call->site->recording;
    call->device->kernel_clock++;
    add(recording, recording->additions_before_kernel, recording->addition_count);
    for (step *item = recording->steps; item < recording->steps + recording->step_count; item++) {
        pt_mapping *mapping = item->before.mapping;
        if (!item->returns) {
            if (mapping)
                change_references(mapping, -1);
            continue;
        }
        if (item->slot)
            pt_table_hide_row(call->device, item->slot);
        item->range.content = item->fetch.before.content = item->content;
        pt_waste_restore(mapping, item->leaves_range ? &item->range : NULL);
        if (item->fetches) {
            call->device->fetch_clock++;
            item->fetch.serial = mapping->serial;
            pt_waste_fetched(&item->fetch,
                             pt_content_of(item->before.begin, (size_t)item->before.size));
        }
    }
}

/* Notes what the totals have gained since they were last looked at. False if there is no room. */
static bool note_additions(pt_recording *recording) {
    for (size_t i = 0; i < recording->step_count; i++) {
        const pt_variable_usage *usage = recording->steps[i].usage;
        for (size_t j = 0; usage && j < TOTALS; j++) {
            uint64_t *total = (uint64_t *)usage->counts + j;
            if (*total == last_totals[i][j])
                continue;
            if (recording->addition_count == MOST_ADDITIONS)
                return false;
            recording->additions[recording->addition_count++] =
                (addition){total, *total - last_totals[i][j]};
            last_totals[i][j] = *total;
        }
    }
    return true;
}

PT_COLD void pt_recording_begin(pt_call *call) {
    pt_recording *recording = call->site->recording;
    call->recording = call->count == recording->step_count;
    for (size_t i = 0; call->recording && i < call->count; i++) {
        step *item = &recording->steps[i];
        item->usage = item->before.mapping ? pt_usage_of(call, &call->items[i]) : NULL;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (recording->steps[earlier].usage == item->usage)
                item->usage = NULL; /* or it would be added to twice */
        if (item->usage)
            memcpy(last_totals[i], item->usage->counts, sizeof last_totals[i]);
    }
}

/* The run must have gone as its situation foretold, which overlapping items would upset. */
PT_COLD void pt_recording_kernel(pt_call *call) {
    pt_recording *recording = call->site->recording;
    call->recording = note_additions(recording);
    recording->additions_before_kernel = recording->addition_count;
    for (size_t i = 0; call->recording && i < call->count; i++) {
        step *item = &recording->steps[i];
        const pt_mapping *made = call->items[i].made;
        call->recording = made == (item->returns ? item->before.mapping : NULL) &&
                          (!made || (made->stay.repeated && !made->holds_pointers));
        if (made)
            item->row = made->slot->record->now;
    }
}

PT_COLD void pt_recording_end(pt_call *call) {
    pt_recording *recording = call->site->recording;
    recording->complete =
        call->phase == PT_LEAVING && __libc_single_threaded && note_additions(recording);
    for (step *item = recording->steps; item < recording->steps + recording->step_count; item++) {
        if (!item->returns)
            continue;
        const pt_held *range = pt_waste_range(item->before.mapping, 0);
        item->leaves_range = range;
        if (range)
            item->range = *range;
        item->fetches = false;
        for (size_t i = 0; i < call->fetches.count; i++) {
            if (call->fetches.items[i].copy.mapping == item->before.mapping) {
                item->fetch = call->fetches.items[i];
                item->fetches = true;
            }
        }
    }
}
