#include "posix/fold.h"

#include "core/merge.h"
#include "posix/store.h"
#include "posix/system.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* One rewriting of a file. Its successor is renamed over it, so nothing is ever half merged. */
typedef struct {
    pt_store *store;
    const pt_counts *sets; /* to add to what the file has */
    size_t set_count;
    const pt_counts *droppable;
    pt_range contents;
    int output;
    size_t output_size;
} folding;

static int load(const pt_store *store, pt_range *contents) {
    void *mapped = mmap(NULL, store->end, PROT_READ, MAP_PRIVATE, store->descriptor, 0);
    if (mapped != MAP_FAILED) {
        *contents = (pt_range){mapped, store->end};
        return 0;
    }
    if (!pt_allocate(contents, store->end))
        return ENOMEM;
    return pt_read_at(store->descriptor, contents->begin, contents->size, 0);
}

/* The parts of the fold are numbered: first the file's segments, then the sets. */
static size_t part_count(const folding *fold) {
    return fold->store->segment_count + fold->set_count;
}

static uint64_t identity_of_part(const folding *fold, size_t part) {
    size_t segment_count = fold->store->segment_count;
    return part < segment_count ? pt_store_segments(fold->store)[part].tag.identity
                                : fold->sets[part - segment_count].identity;
}

static bool has_earlier_twin(const folding *fold, size_t part) {
    for (size_t earlier = 0; earlier < part; earlier++)
        if (identity_of_part(fold, earlier) == identity_of_part(fold, part))
            return true;
    return false;
}

static bool has_twins(const folding *fold) {
    for (size_t part = 1; part < part_count(fold); part++)
        if (has_earlier_twin(fold, part))
            return true;
    return false;
}

static int add_part(const folding *fold, size_t part, pt_counts *sum, bool *mappable) {
    pt_counts counts = {.identity = identity_of_part(fold, part)};
    if (part < fold->store->segment_count) {
        const pt_segment *segment = &pt_store_segments(fold->store)[part];
        pt_range bytes = {fold->contents.begin + segment->start, segment->end - segment->start};
        if (!pt_read_profile(bytes, &counts.module, &counts.values))
            return ENODATA;
        *mappable |= segment->mappable;
    } else {
        counts = fold->sets[part - fold->store->segment_count];
    }
    if (pt_counts_exist(sum) && !pt_same_functions(&sum->module, &counts.module))
        return ENODATA;
    return pt_counts_add(sum, &counts) ? 0 : ENOMEM;
}

static int write_binary(folding *fold, size_t first_part) {
    uint64_t identity = identity_of_part(fold, first_part);
    pt_counts sum = {0};
    bool mappable = false;
    int error = 0;
    for (size_t part = first_part; part < part_count(fold) && !error; part++)
        if (identity_of_part(fold, part) == identity)
            error = add_part(fold, part, &sum, &mappable);
    bool dropped = !error && fold->droppable && fold->droppable->identity == identity &&
                   pt_counts_are_blank(&sum);
    if (!error && !dropped) {
        /* Only a pool will be counted in again, so only there is alignment worth its padding. */
        pt_segment_style style = {.mappable = mappable && fold->store->destination->pooled,
                                  .owner = pt_store_owner(fold->store)};
        pt_segment written;
        error = pt_append_segment(fold->output, fold->output_size, &sum, style, &written);
        fold->output_size = written.end;
    }
    pt_counts_free(&sum);
    return error;
}

static int fold_file(folding *fold) {
    static pt_draft draft;
    const char *path = fold->store->destination->path;
    int error = pt_draft_create(&draft, path, &fold->store->status);
    if (error)
        return error;
    fold->output = draft.descriptor;
    fold->output_size = 0;
    error = load(fold->store, &fold->contents);
    for (size_t part = 0; part < part_count(fold) && !error; part++)
        if (!has_earlier_twin(fold, part))
            error = write_binary(fold, part);
    if (!error && fold->output_size)
        error = pt_draft_publish(&draft, path, true);
    else if (!error)
        unlink(path);
    pt_release(&fold->contents);
    pt_draft_forget(&draft);
    close(draft.descriptor);
    return error;
}

static bool can_fold(const pt_store *store) {
    return store->segment_count && !store->has_other_data && !pt_store_is_in_use(store);
}

static int add_sets(pt_store *store, void *context) {
    folding *fold = context;
    fold->store = store;
    if (has_twins(fold) && can_fold(store)) {
        int error = fold_file(fold);
        if (!error)
            return 0;
        if (error == ENODATA && store->destination->pooled)
            return PT_STORE_DAMAGED;
    }
    int error = 0;
    pt_segment written;
    for (size_t i = 0; i < fold->set_count && !error; i++)
        error = pt_store_append(store, &fold->sets[i], (pt_segment_style){0}, &written);
    return error;
}

int pt_add_to_file(pt_destination *destination, const pt_counts *sets, size_t set_count) {
    return pt_store_update(destination, add_sets, &(folding){.sets = sets, .set_count = set_count},
                           NULL);
}

static bool has_slots(const pt_store *store) {
    for (size_t i = 0; i < store->segment_count; i++)
        if (pt_store_segments(store)[i].slot_count)
            return true;
    return false;
}

static void tidy(pt_store *store, void *context) {
    const pt_tidying *tidying = context;
    folding fold = {.store = store, .droppable = tidying->drop_if_blank ? tidying->own : NULL};
    if (!store->segment_count || store->has_other_data)
        return;
    pt_store_trim(store);
    if (!fold.droppable && !has_twins(&fold) && !has_slots(store))
        return;
    tidying->let_go();
    if (!can_fold(store))
        return;
    pt_segment *first = pt_store_segments(store);
    bool only_needs_packing = !fold.droppable && store->segment_count == 1 && first->mappable &&
                              first->tag.identity == tidying->own->identity;
    if (!only_needs_packing ||
        pt_pack_segment(store->descriptor, first, &tidying->own->module, tidying->with_sites))
        fold_file(&fold);
}

void pt_tidy_file(pt_destination *destination, pt_tidying tidying) {
    pt_sweep_drafts(destination->path);
    pt_store_visit(destination, tidy, &tidying);
}
