#include "hosted/session/counter_set.h"

#include "hosted/file/file_sink.h"
#include "hosted/support/memory.h"

pt_parts pt_live_parts(const pt_description *module, uintptr_t displacement) {
    pt_parts parts = module->live;
    for (pt_part part = 0; displacement && part < PT_PART_COUNT; part++)
        parts.of[part].begin = (uint8_t *)((uintptr_t)parts.of[part].begin + displacement);
    if (displacement)
        parts.of[PT_BITMAPS] = (pt_range){0};
    return parts;
}

static void copy_neighbours(const pt_description *module, const pt_parts *parts) {
    for (pt_part part = 0; part < PT_VALUES; part++) {
        const pt_neighbour *neighbour = &module->neighbours[part];
        if (neighbour->bytes.size && parts->of[part].size)
            memcpy(parts->of[part].begin + neighbour->offset, neighbour->bytes.begin,
                   neighbour->bytes.size);
    }
}

/* For pages that are zeroed. */
static void make_blank(const pt_description *module, const pt_parts *parts) {
    if (pt_blank_counter_byte(&module->blank.module))
        memset(parts->of[PT_COUNTERS].begin, 0xff, parts->of[PT_COUNTERS].size);
    copy_neighbours(module, parts);
}

static void lay_out_view(pt_counter_set *set, const pt_description *module,
                         const size_t offsets[PT_PART_COUNT]) {
    for (pt_part part = 0; part < PT_PART_COUNT; part++)
        set->view.of[part] =
            (pt_range){set->mapping.begin + offsets[part], module->live.of[part].size};
}

/* Reading the file costs a third of what mapping its pages in does. */
static pt_status read_baseline(pt_baseline *baseline, const pt_description *module, pt_os_file file,
                               const pt_grant *grant) {
    const size_t in_file[] = {grant->segment.counters_at, grant->segment.bitmaps_at};
    pt_range buffer = pt_file_buffer();
    PT_CHECK(pt_duplicate(&baseline->values, grant->values));
    for (pt_part part = 0; part < PT_VALUES; part++) {
        size_t size = module->live.of[part].size;
        pt_baseline_builder builder = {.list = &baseline->words[part], .whole_size = size};
        for (size_t done = 0; done < size; done += buffer.size) {
            pt_range piece = {buffer.begin, size - done < buffer.size ? size - done : buffer.size};
            PT_CHECK(pt_os_read(file, piece.begin, piece.size, in_file[part] + done));
            PT_CHECK(pt_baseline_add(&builder, &module->blank.module, part, piece));
        }
    }
    return PT_OK;
}

static pt_status map_grant(pt_counter_set *set, const pt_description *module, pt_os_file file,
                           const pt_grant *grant) {
    const pt_segment *segment = &grant->segment;
    const size_t in_file[] = {segment->counters_at, segment->bitmaps_at, segment->values_at};
    size_t first = segment->counters_at - pt_os_page_size(); /* the tag's page */
    set->mapping =
        (pt_range){NULL, (segment->slot_count ? segment->end : segment->room_at) - first};
    PT_CHECK(pt_os_map_file(&set->mapping, file, first));
    lay_out_view(set, module,
                 (size_t[]){in_file[PT_COUNTERS] - first, in_file[PT_BITMAPS] - first,
                            segment->slot_count ? in_file[PT_VALUES] - first : 0});
    set->tag = (pt_tag *)set->view.of[PT_COUNTERS].begin - 1;
    set->holder = segment->tag.lease.holder;
    if (!grant->is_new)
        PT_CHECK(read_baseline(&set->baseline, module, file, grant));
    if (!set->displacement)
        copy_neighbours(module, &set->view);
    pt_parts live = pt_live_parts(module, set->displacement);
    for (pt_part part = 0; part < PT_PART_COUNT; part++)
        PT_CHECK(pt_os_map_file(&live.of[part], file, in_file[part]));
    return PT_OK;
}

pt_status pt_set_open_in_file(pt_counter_set *set, const pt_description *module, pt_store *store,
                              bool must_be_blank) {
    PT_ASSERT(set->place == PT_NOWHERE && module->is_mappable);
    pt_grant grant;
    PT_CHECK(pt_take_lease(store, module, must_be_blank, &grant));
    pt_status status = map_grant(set, module, store->file, &grant);
    if (status) {
        pt_set_abandon(set);
        pt_cancel_lease(store, &grant);
    } else {
        set->file = store->info.id;
        set->end = grant.segment.end;
        set->last_run_time = grant.last_run_time;
        set->is_tidy = store->segment_count == 1 &&
                       (!grant.segment.slot_count || pt_keeps_slots(store, &grant.segment));
        set->place = PT_IN_FILE;
    }
    pt_os_release(&grant.values);
    return status;
}

pt_status pt_set_open_in_memory(pt_counter_set *set, const pt_description *module) {
    PT_ASSERT(set->place == PT_NOWHERE && module->is_mappable);
    size_t offsets[PT_PART_COUNT + 1] = {0};
    for (pt_part part = 0; part < PT_PART_COUNT; part++)
        offsets[part + 1] = offsets[part] + pt_whole_pages(module->live.of[part].size);
    PT_CHECK(pt_os_allocate_shared(&set->mapping, offsets[PT_PART_COUNT]));
    lay_out_view(set, module, offsets);
    make_blank(module, &set->view);
    pt_parts live = pt_live_parts(module, set->displacement);
    pt_status status = PT_OK;
    for (pt_part part = 0; part < PT_PART_COUNT && !status; part++)
        status = pt_os_map_again(live.of[part], set->view.of[part].begin);
    pt_os_finish_sharing();
    set->place = PT_IN_MEMORY;
    if (status)
        pt_set_abandon(set);
    return status;
}

pt_status pt_set_open_in_own_set(pt_counter_set *set, const pt_description *module,
                                 const pt_counter_set *own) {
    PT_ASSERT(set->place == PT_NOWHERE && own->place == PT_IN_FILE);
    pt_parts live = pt_live_parts(module, set->displacement);
    for (pt_part part = 0; part < PT_PART_COUNT; part++)
        PT_CHECK(pt_os_map_again(live.of[part], own->view.of[part].begin));
    set->place = PT_IN_OWN_SET;
    return PT_OK;
}

void pt_set_open_in_place(pt_counter_set *set, const pt_description *module) {
    set->view = pt_live_parts(module, set->displacement);
    set->place = PT_IN_PLACE;
    if (!module->is_mappable) {
        pt_move_counts(module, &(pt_baseline){0}, &set->view, NULL);
        return;
    }
    for (pt_part part = 0; part < PT_PART_COUNT; part++)
        pt_os_map_zeros(set->view.of[part]);
    make_blank(module, &set->view);
}

void pt_set_abandon(pt_counter_set *set) {
    pt_counter_set old = *set;
    *set = (pt_counter_set){.displacement = old.displacement};
    pt_os_release(&old.mapping);
    pt_baseline_free(&old.baseline);
}

bool pt_set_is_intact(const pt_counter_set *set) {
    if (set->place != PT_IN_FILE)
        return true;
    /* The lease is written next as a rule, and writing first saves a page fault. */
    __atomic_fetch_or(&set->tag->lease.flags, 0, __ATOMIC_RELAXED);
    return memcmp(&set->tag->lease.holder, &set->holder, sizeof set->holder) == 0;
}

void pt_set_end_lease(pt_counter_set *set) {
    if (set->place != PT_IN_FILE || !pt_set_is_intact(set))
        return;
    set->tag->lease.run_time = pt_os_processor_time();
    __atomic_fetch_and(&set->tag->lease.flags, ~(uint64_t)PT_LEASE_HELD, __ATOMIC_RELEASE);
}

void pt_set_close(pt_counter_set *set) {
    pt_set_end_lease(set);
    pt_set_abandon(set);
}

void pt_set_share(pt_counter_set *set) {
    if (set->place == PT_IN_FILE && pt_set_is_intact(set))
        __atomic_fetch_or(&set->tag->lease.flags, PT_LEASE_SHARED, __ATOMIC_RELEASE);
}

bool pt_set_is_shared(const pt_counter_set *set) {
    return set->place == PT_IN_FILE && pt_load_word(&set->tag->lease.flags) & PT_LEASE_SHARED;
}

bool pt_set_has_address(const pt_counter_set *set, const pt_description *module,
                        uintptr_t address) {
    pt_parts live = pt_live_parts(module, set->displacement);
    bool has = false;
    for (pt_part part = 0; part < PT_PART_COUNT; part++)
        has |= address - (uintptr_t)live.of[part].begin < pt_whole_pages(live.of[part].size);
    return set->place != PT_NOWHERE &&
           (has || address - (uintptr_t)set->mapping.begin < pt_whole_pages(set->mapping.size));
}

/* The runtime may be in the midst of using the view and the baseline, so neither is freed. */
void pt_set_lose_file(pt_counter_set *set, const pt_description *module) {
    pt_os_map_zeros(set->mapping);
    pt_set_open_in_place(set, module);
    set->baseline = (pt_baseline){0};
}

pt_status pt_set_read(const pt_counter_set *set, const pt_description *module,
                      pt_counts *snapshot) {
    pt_counts live = pt_counts_in(module, &set->view);
    PT_CHECK(pt_read_slots(&live.values, module->slots, set->view.of[PT_VALUES].begin));
    pt_status status = pt_counts_copy(snapshot, &live);
    pt_os_release(&live.values);
    return status;
}
