#include "hosted/file/lease.h"

#include "hosted/file/flags.h"
#include "hosted/support/memory.h"

static bool is_last(const pt_store *store, const pt_segment *segment) {
    return segment->end == store->end && store->after == PT_FOUND_END;
}

static bool can_have_slots(const pt_store *store, const pt_segment *segment,
                           const pt_description *module) {
    unsigned slot_count = segment->slot_count ? segment->slot_count : segment->parked_slot_count;
    return !module->slots.slot_count ||
           (slot_count ? slot_count == module->slots.slot_count : is_last(store, segment));
}

static pt_status is_blank(const pt_store *store, const pt_segment *segment,
                          const pt_description *module, bool *blank) {
    pt_range bytes;
    PT_CHECK(pt_os_allocate(&bytes, segment->room_at - segment->counters_at));
    pt_status status = pt_os_read(store->file, bytes.begin, bytes.size, segment->counters_at);
    pt_counts counts = module->blank;
    counts.module.counters.begin = bytes.begin;
    counts.module.bitmaps.begin = bytes.begin + (segment->bitmaps_at - segment->counters_at);
    *blank = !status && pt_counts_are_blank(&counts);
    pt_os_release(&bytes);
    return status;
}

/* A segment that this run has used was checked then. */
static pt_status prepare_segment(pt_store *store, pt_segment *segment, const pt_description *module,
                                 pt_range *values) {
    if (segment->tag.lease.holder.program != store->self->program)
        PT_CHECK(
            pt_check_segment(store->file, segment, &module->blank, (size_t)store->self->number));
    if (!module->slots.slot_count)
        return segment->end == segment->values_at ? PT_OK : PT_DAMAGED;
    return pt_read_values(store->file, segment, &module->with_sites, values);
}

/* Leaves `*found` NULL if there is none. A failure is one to read. */
static pt_status find_segment(pt_store *store, const pt_description *module, bool must_be_blank,
                              pt_segment **found, pt_range *values) {
    *found = NULL;
    const pt_segment *keeper = NULL;
    for (pt_segment *at = store->segments; at < store->segments + store->segment_count; at++) {
        if (!pt_is_segment_for(at, &module->blank) || !pt_segment_is_free(store, at))
            continue;
        bool is_usable = can_have_slots(store, at, module);
        if (is_usable && must_be_blank)
            PT_CHECK(is_blank(store, at, module, &is_usable));
        pt_status status =
            is_usable ? pt_hand_over_flags(store->file, at, keeper, &module->blank.module) : EEXIST;
        if (status != EEXIST) {
            *found = at;
            return status ? status : prepare_segment(store, at, module, values);
        }
        keeper = keeper ? keeper : at;
    }
    return PT_OK;
}

static pt_status take_over(pt_store *store, pt_segment *segment, const pt_description *module,
                           pt_grant *grant) {
    if (segment->parked_slot_count) {
        PT_CHECK(pt_unpark_slots(store->file, segment, &module->blank.module));
    } else if (segment->slot_count != module->slots.slot_count) {
        PT_CHECK(pt_store_trim(store));
        PT_CHECK(pt_unpack_segment(store->file, segment, &module->blank.module, grant->values,
                                   module->slots.slot_count));
        store->info.size = store->end = segment->end;
    }
    grant->segment = *segment;
    grant->last_run_time = segment->tag.lease.run_time;
    return PT_OK;
}

static pt_status choose_segment(pt_store *store, const pt_description *module, bool must_be_blank,
                                pt_grant *grant) {
    pt_segment *found;
    pt_status status = find_segment(store, module, must_be_blank, &found, &grant->values);
    if (status && status != ENOMEM) {
        PT_CHECK(pt_store_replace(store, status));
        status = find_segment(store, module, must_be_blank, &found, &grant->values);
    }
    PT_CHECK(status);
    if (found)
        return take_over(store, found, module, grant);
    grant->is_new = true;
    pt_segment_style style = {.is_mappable = true,
                              .slot_count = module->slots.slot_count,
                              .is_blank = true,
                              .lease = pt_store_lease(store, 0)};
    return pt_store_append(store, &module->blank, style, &grant->segment);
}

pt_status pt_take_lease(pt_store *store, const pt_description *module, bool must_be_blank,
                        pt_grant *grant) {
    *grant = (pt_grant){0};
    pt_status status = choose_segment(store, module, must_be_blank, grant);
    if (!status) {
        bool is_marked =
            store->is_locked && pt_os_set_mark(store->file, pt_mark_of(&grant->segment));
        grant->segment.tag.lease = pt_store_lease(
            store, PT_LEASE_HELD | (is_marked && store->marks_last ? PT_LEASE_MARK_LASTS : 0));
        status = pt_write_tag(store->file, &grant->segment);
    }
    if (status)
        pt_os_release(&grant->values);
    return status;
}

void pt_cancel_lease(pt_store *store, pt_grant *grant) {
    grant->segment.tag.lease.flags = 0;
    pt_write_tag(store->file, &grant->segment);
}

/* No lock is needed: what is asked of the header never changes. */
static bool read_first_segment(const char *path, pt_segment *segment) {
    pt_os_file file;
    if (pt_os_open(path, PT_OPEN_READ, &file))
        return false;
    pt_file_info info;
    pt_found found = PT_FOUND_END;
    bool is_read = !pt_os_describe_file(file, &info) && info.is_regular &&
                   !pt_read_segment(file, info.size, 0, segment, &found);
    pt_os_close(file);
    return is_read && found == PT_FOUND_SEGMENT;
}

bool pt_recall_survey(pt_description *module, const char *pool_path) {
    pt_segment segment;
    if (!read_first_segment(pool_path, &segment) || segment.tag.identity != module->blank.identity)
        return false;

    /* The deltas differ where the runtime has converted the records. */
    pt_module recalled = module->blank.module;
    if ((segment.stated.version ^ recalled.version) & ~PT_VERSION_MASK ||
        !pt_module_set_version(&recalled, segment.stated.version))
        return false;
    pt_module_set_deltas(&recalled);
    if (segment.stated.records_size != recalled.records.size ||
        segment.stated.counters_delta != recalled.counters_delta)
        return false;
    module->blank.module = recalled;
    module->survey = (pt_record_survey){.counters_used = segment.stated.counters_size,
                                        .bitmaps_used = segment.stated.bitmaps_size,
                                        .has_sites = segment.end != segment.values_at,
                                        .has_addresses = true}; /* which is safe to assume */
    return true;
}
