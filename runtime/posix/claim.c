#include "posix/claim.h"

#include "posix/self.h"
#include "posix/system.h"
#include "posix/values.h"

#include <errno.h>
#include <unistd.h>

enum { UNSUITABLE = -3 };

typedef struct {
    bool must_be_blank;
    bool verify; /* not again for each thread and child */
    pt_claim *claim;
} request;

static int check_slots(const pt_store *store, const pt_segment *segment) {
    pt_range values;
    int error = pt_read_values(store->descriptor, segment, &pt_self.with_sites, &values);
    if (!error && !pt_is_slotted(values, pt_self.slot_count))
        error = ENODATA;
    pt_release(&values);
    return error;
}

/* Readies a segment whose lock we have just taken. */
static int take_over(pt_store *store, pt_segment *segment, bool verify) {
    const pt_module *module = &pt_self.sections.module;
    if (verify && !pt_segment_matches(store->descriptor, segment, module, (size_t)getpid()))
        return ENODATA;
    int error = 0;
    if (segment->slot_count) {
        error = verify ? check_slots(store, segment) : 0;
    } else if (pt_self.empty_values.size) {
        error = pt_store_trim(store);
        if (!error)
            error = pt_unpack_segment(store->descriptor, segment, module, &pt_self.with_sites,
                                      pt_self.slot_count);
    }
    if (!error && segment->tag.owner != pt_store_owner(store)) {
        segment->tag.owner = pt_store_owner(store);
        error = pt_write_tag(store->descriptor, segment);
    }
    return error;
}

static bool is_suitable(const pt_store *store, const pt_segment *segment) {
    if (segment->tag.identity != pt_self.sections.identity || !segment->mappable)
        return false;
    if (!pt_self.empty_values.size)
        return true;
    if (!segment->slot_count) /* only the last segment has space to grow into */
        return segment->end == store->end;
    return segment->slot_count == pt_self.slot_count && segment->values_at % pt_page_size() == 0;
}

static int take_idle_segment(pt_store *store, const request *wanted) {
    for (size_t i = 0; i < store->segment_count; i++) {
        pt_segment *segment = &pt_store_segments(store)[i];
        if (!is_suitable(store, segment) ||
            pt_try_lock(store->descriptor, pt_segment_lock(segment)) != 0)
            continue;
        int error = take_over(store, segment, wanted->verify);
        wanted->claim->segment = *segment;
        if (error != ENODATA)
            return error;
        if (store->destination->pooled)
            return PT_STORE_DAMAGED;
        pt_unlock(store->descriptor, pt_segment_lock(segment));
    }
    return UNSUITABLE;
}

static int claim_in(pt_store *store, void *context) {
    const request *wanted = context;
    pt_claim *claim = wanted->claim;
    *claim = (pt_claim){
        .is_aside = store->is_aside, .device = store->status.st_dev, .inode = store->status.st_ino};
    int error = wanted->must_be_blank ? UNSUITABLE : take_idle_segment(store, wanted);
    if (error != UNSUITABLE)
        return error;

    pt_counts empty = pt_self.sections;
    empty.values = pt_self.empty_values;
    pt_segment_style style = {.mappable = true, .slot_count = pt_self.slot_count, .blank = true};
    claim->is_blank = true;
    error = pt_store_append(store, &empty, style, &claim->segment);
    if (error)
        return error;
    error = pt_try_lock(store->descriptor, pt_segment_lock(&claim->segment));
    return error == ENOLCK ? 0 : error; /* without locks, nobody takes over a segment */
}

int pt_claim_segment(pt_destination *destination, bool must_be_blank, pt_claim *claim) {
    request wanted = {must_be_blank, !destination->joined, claim};
    int descriptor = -1;
    int error = pt_store_update(destination, claim_in, &wanted, &descriptor);
    claim->descriptor = descriptor;
    return error;
}
