#include "hosted/file/fold.h"

#include "core/merge.h"
#include "hosted/file/flags.h"
#include "hosted/file/store.h"

/* The addends of a fold are numbered: first the file's segments, then the sets from memory. */
typedef struct {
    pt_store *store;
    const pt_counts *sets;
    size_t set_count;
    const pt_counts *droppable;
    pt_os_file output;
    size_t output_size;
} folding;

static size_t addend_count(const folding *fold) {
    return fold->store->segment_count + fold->set_count;
}

static uint64_t identity_of(const folding *fold, size_t addend) {
    size_t segment_count = fold->store->segment_count;
    return addend < segment_count ? fold->store->segments[addend].tag.identity
                                  : fold->sets[addend - segment_count].identity;
}

static bool is_first_of_binary(const folding *fold, size_t addend) {
    for (size_t earlier = 0; earlier < addend; earlier++)
        if (identity_of(fold, earlier) == identity_of(fold, addend))
            return false;
    return true;
}

static bool has_binary_twice(const folding *fold) {
    for (size_t addend = 1; addend < addend_count(fold); addend++)
        if (!is_first_of_binary(fold, addend))
            return true;
    return false;
}

/* The file is read and not mapped, as another program could truncate it. */
static pt_status load(const folding *fold, size_t addend, pt_range *buffer, pt_counts *counts) {
    if (addend >= fold->store->segment_count) {
        *counts = fold->sets[addend - fold->store->segment_count];
        return PT_OK;
    }
    const pt_segment *segment = &fold->store->segments[addend];
    size_t size = segment->end - segment->start;
    if (buffer->size < size) {
        pt_os_release(buffer);
        PT_CHECK(pt_os_allocate(buffer, pt_whole_pages(size + pt_os_page_size())));
        pt_os_will_write(*buffer);
    }
    PT_CHECK(pt_os_read(fold->store->file, buffer->begin, size, segment->start));
    *counts = (pt_counts){.identity = segment->tag.identity};
    return pt_read_profile((pt_range){buffer->begin, size}, &counts->module, &counts->values)
               ? PT_OK
               : PT_DAMAGED;
}

/* The sum keeps its records in `buffers[0]`. */
static pt_status sum_binary(const folding *fold, size_t first, pt_range buffers[2], pt_counts *sum,
                            bool *is_mappable) {
    for (size_t addend = first; addend < addend_count(fold); addend++) {
        if (identity_of(fold, addend) != identity_of(fold, first))
            continue;
        pt_counts counts;
        PT_CHECK(load(fold, addend, &buffers[addend != first], &counts));
        if (addend != first && !pt_same_functions(&sum->module, &counts.module))
            return PT_DAMAGED;
        PT_CHECK(pt_counts_add(sum, &counts));
        *is_mappable |=
            addend < fold->store->segment_count && fold->store->segments[addend].is_mappable;
    }
    return PT_OK;
}

static pt_status write_binary(folding *fold, size_t first) {
    pt_range buffers[2] = {{0}};
    pt_counts sum = {0};
    bool is_mappable = false;
    pt_status status = sum_binary(fold, first, buffers, &sum, &is_mappable);
    bool is_dropped = !status && fold->droppable && fold->droppable->identity == sum.identity &&
                      pt_counts_are_blank(&sum);
    if (!status && !is_dropped) {
        /* Only a pool will be counted in again, so only there is alignment worth its padding. */
        pt_segment_style style = {.is_mappable = is_mappable && fold->store->destination->is_pool,
                                  .lease = pt_store_lease(fold->store, 0)};
        pt_segment written;
        status = pt_append_segment(fold->output, fold->output_size, &sum, style, &written);
        fold->output_size = written.end;
    }
    pt_counts_free(&sum);
    pt_os_release(&buffers[0]);
    pt_os_release(&buffers[1]);
    return status;
}

static pt_status put_draft_in_place(const folding *fold, const char *draft, const char *path) {
    pt_store *store = fold->store;
    pt_status status = pt_os_rename(draft, path);
    if (status != ENOTSUP)
        return status;
    pt_os_file file;
    PT_CHECK(pt_store_trim(store));
    PT_CHECK(pt_os_open(draft, PT_OPEN_READ, &file));
    status = pt_replace_contents(store->file, store->end, store->destination->version, file,
                                 fold->output_size);
    pt_os_close(file);
    pt_os_remove(draft);
    return status;
}

static pt_status fold_file(folding *fold) {
    const char *path = pt_path_in_use(fold->store->destination);
    const char *draft;
    PT_CHECK(pt_clear_draft(fold->store, &draft));
    PT_CHECK(pt_os_open(draft, PT_OPEN_NEW, &fold->output));
    pt_os_copy_permissions(fold->output, &fold->store->info);
    pt_status status = PT_OK;
    for (size_t addend = 0; addend < addend_count(fold) && !status; addend++)
        if (is_first_of_binary(fold, addend))
            status = write_binary(fold, addend);
    pt_os_close(fold->output);
    if (!status)
        status = fold->output_size ? put_draft_in_place(fold, draft, path) : pt_os_remove(path);
    if (status || !fold->output_size)
        pt_os_remove(draft);
    return status;
}

static bool can_fold(const pt_store *store) {
    return store->segment_count && store->after == PT_FOUND_END && pt_store_is_free(store);
}

static pt_status add_sets(folding *fold) {
    pt_store *store = fold->store;
    if (has_binary_twice(fold) && can_fold(store)) {
        pt_status status = fold_file(fold);
        if (!status)
            return PT_OK;
        if (status == PT_DAMAGED)
            PT_CHECK(pt_store_replace(store, status));
    }
    pt_segment written;
    for (size_t i = 0; i < fold->set_count; i++)
        PT_CHECK(pt_store_append(store, &fold->sets[i],
                                 (pt_segment_style){.lease = pt_store_lease(store, 0)}, &written));
    return PT_OK;
}

pt_status pt_add_to_file(pt_destination *destination, const pt_process_id *self,
                         const pt_counts *sets, size_t set_count) {
    pt_store store;
    PT_CHECK(pt_store_open(&store, destination, self, PT_STORE_CREATE));
    pt_status status = add_sets(&(folding){.store = &store, .sets = sets, .set_count = set_count});
    pt_store_close(&store);
    return status;
}

static bool has_slots(const pt_store *store) {
    for (size_t i = 0; i < store->segment_count; i++)
        if (store->segments[i].slot_count)
            return true;
    return false;
}

static pt_status pack_values(const pt_store *store, pt_segment *segment,
                             const pt_description *module, bool may_cut) {
    if (!pt_is_segment_for(segment, &module->blank) || !segment->slot_count)
        return ENOTSUP;
    pt_range values;
    PT_CHECK(pt_read_values(store->file, segment, &module->with_sites, &values));
    bool parks = !may_cut || pt_keeps_slots(store, segment);
    pt_status status = (parks ? pt_park_slots : pt_pack_segment)(store->file, segment,
                                                                 &module->blank.module, values);
    pt_os_release(&values);
    return status;
}

/* This spares a short run rewriting all the records. */
static pt_status pack_only_segment(pt_store *store, const pt_description *module, bool may_cut) {
    return store->segment_count == 1 ? pack_values(store, store->segments, module, may_cut)
                                     : ENOTSUP;
}

pt_status pt_park_own_slots(pt_destination *destination, const pt_process_id *self,
                            const pt_description *module, pt_file_id file) {
    pt_store store;
    PT_CHECK(pt_store_open(&store, destination, self, PT_STORE_EXISTING));
    pt_clear_draft(&store, &(const char *){0});
    pt_status status =
        pt_is_same_file(store.info.id, file) ? pack_only_segment(&store, module, false) : ENOTSUP;
    pt_store_close(&store);
    return status;
}

/* A process that has finished keeps its mark for a moment, and will not come back to fold. */
static void park_free_slots(pt_store *store, const pt_description *module) {
    for (size_t i = 0; i < store->segment_count; i++)
        if (pt_segment_is_free(store, &store->segments[i]))
            pack_values(store, &store->segments[i], module, false);
}

/* A pool keeps a second segment without flags, which the next run would have to append. */
static pt_status keep_spare_segment(const pt_store *store, const pt_description *module) {
    const pt_segment *segments = store->segments;
    if (!store->destination->is_pool || !pt_has_flags(&module->blank.module) ||
        store->segment_count != 2 || has_slots(store) ||
        !pt_is_segment_for(&segments[0], &module->blank) ||
        !pt_is_segment_for(&segments[1], &module->blank))
        return ENOTSUP;
    return pt_hand_over_flags(store->file, &segments[1], &segments[0], &module->blank.module);
}

void pt_tidy_file(pt_destination *destination, const pt_process_id *self,
                  const pt_description *module, bool drop_if_blank) {
    pt_store store;
    if (!destination->is_joined || pt_store_open(&store, destination, self, PT_STORE_EXISTING))
        return;
    folding fold = {.store = &store, .droppable = drop_if_blank ? &module->blank : NULL};
    if (store.segment_count)
        pt_store_trim(&store);
    bool is_untidy = drop_if_blank || has_binary_twice(&fold) || has_slots(&store);
    pt_clear_draft(&store, &(const char *){0});
    if (is_untidy && can_fold(&store)) {
        if (drop_if_blank ||
            (pack_only_segment(&store, module, true) && keep_spare_segment(&store, module)))
            fold_file(&fold);
    } else if (has_slots(&store) && pt_leases_have_ended(&store)) {
        park_free_slots(&store, module);
    }
    pt_store_close(&store);
}

pt_status pt_touch_file(pt_destination *destination, const pt_process_id *self,
                        const pt_module *module) {
    pt_store store;
    PT_CHECK(pt_store_open(&store, destination, self, PT_STORE_CREATE));
    pt_status status = store.info.size ? PT_OK : pt_write_empty_profile(store.file, module);
    store.info.size += !status;
    pt_store_close(&store);
    return status;
}
