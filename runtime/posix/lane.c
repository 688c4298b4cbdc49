#include "posix/lane.h"

#include "posix/claim.h"
#include "posix/hooks.h"
#include "posix/self.h"
#include "posix/system.h"
#include "posix/values.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COUNTERS, BITMAPS, VALUES, PART_COUNT };

static pt_range *part_of(pt_counts *counts, int part) {
    return part == COUNTERS  ? &counts->module.counters
           : part == BITMAPS ? &counts->module.bitmaps
                             : &counts->values;
}

pt_lane *pt_lane_create(void) {
    pt_counts live = pt_self.sections;
    size_t size = pt_whole_pages(sizeof(pt_lane));
    for (int part = 0; part < PART_COUNT; part++)
        size += pt_whole_pages(part_of(&live, part)->size);
    pt_range memory;
    if (!pt_allocate(&memory, size))
        return NULL;
    uint8_t *at = memory.begin + pt_whole_pages(sizeof(pt_lane));
    for (int part = 0; part < PART_COUNT; part++) {
        part_of(&live, part)->begin = at;
        at += pt_whole_pages(part_of(&live, part)->size);
    }
    pt_lane *lane = (pt_lane *)memory.begin;
    *lane = (pt_lane){.live = live, .state = PT_LANE_VACANT, .mappable = true};
    return lane;
}

/* Maps pages like a lane's at a free address: those of a claimed segment, or zeros. */
static int map_pages(pt_counts *pages, const pt_claim *claim) {
    *pages = pt_self.sections;
    int error = 0;
    for (int part = 0; part < PART_COUNT; part++) {
        pt_range *range = part_of(pages, part);
        size_t size = range->size;
        *range = (pt_range){0};
        if (error || !size)
            continue;
        if (!claim) {
            error = pt_allocate(range, size) ? 0 : ENOMEM;
            continue;
        }
        size_t offsets[] = {claim->segment.counters_at, claim->segment.bitmaps_at,
                            claim->segment.values_at};
        void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, claim->descriptor,
                            (off_t)offsets[part]);
        if (mapped == MAP_FAILED)
            error = errno;
        else
            *range = (pt_range){mapped, size};
    }
    if (error)
        pt_counts_free(pages);
    return error;
}

/* A section's last page may also hold the start of the next one, which must stay readable. */
static void copy_neighbour(pt_range to, pt_range from, pt_range section) {
    size_t size = pt_padding(section.size, pt_page_size());
    if (to.begin && from.begin == section.begin && size)
        memcpy(to.begin + section.size, section.begin + section.size, size);
}

/* Each part changes in one step, so threads that are running always find memory there. */
static void switch_pages(pt_lane *lane, pt_counts *pages) {
    copy_neighbour(pages->module.counters, lane->live.module.counters, pt_self.counter_section);
    copy_neighbour(pages->module.bitmaps, lane->live.module.bitmaps, pt_self.bitmap_section);
    for (int part = 0; part < PART_COUNT; part++) {
        pt_range *from = part_of(pages, part);
        size_t size = pt_whole_pages(from->size);
        if (size && mremap(from->begin, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                           part_of(&lane->live, part)->begin) == MAP_FAILED) {
            pt_report_fault("move", "the counters", errno, "the profile may be incomplete");
            pt_release(from);
        }
    }
    pt_lane_free_floor(lane);
}

pt_counts *pt_lane_floor(pt_lane *lane) {
    if (lane->baseline.words.size && !pt_baseline_expand(&lane->baseline, &lane->floor))
        return NULL;
    return &lane->floor;
}

void pt_lane_free_floor(pt_lane *lane) {
    pt_counts_free(&lane->floor);
    pt_baseline_free(&lane->baseline);
}

bool pt_lane_add_new_counts(pt_lane *lane, pt_counts *sum) {
    if (!pt_lane_floor(lane))
        return false;
    if (lane->state == PT_LANE_VACANT ||
        (!pt_counts_exist(&lane->floor) && pt_counts_are_blank(&lane->live)))
        return true;
    pt_counts counts;
    if (!pt_counts_copy(&counts, &lane->live))
        return false;
    bool added = pt_counts_subtract(&counts, &lane->floor) && pt_counts_add(sum, &counts);
    pt_counts_free(&counts);
    return added;
}

static bool carry_counts(pt_lane *lane, const pt_counts *pages) {
    pt_counts carried = {0};
    if (!pt_lane_add_new_counts(lane, &carried))
        return false;
    pt_counts_add_live(pages, &carried);
    if (lane->state == PT_LANE_IN_FILE)
        pt_counts_set_live(&lane->live, &lane->floor);
    pt_counts_free(&carried);
    return true;
}

int pt_lane_move_to_file(pt_lane *lane, pt_destination *destination, pt_lane_move move) {
    pt_claim claim;
    int error = pt_claim_segment(destination, move == PT_FORGET_ALL, &claim);
    if (error)
        return error;
    pt_counts pages;
    error = map_pages(&pages, &claim);
    pt_baseline baseline = {0};
    if (!error && !claim.is_blank)
        error = pt_baseline_read(&baseline, &claim, &pages);
    close(claim.descriptor);
    if (!error && move == PT_KEEP_COUNTS && !carry_counts(lane, &pages))
        error = ENOMEM;
    if (error) {
        pt_baseline_free(&baseline);
        pt_counts_free(&pages);
        return error;
    }
    pt_continue_clock_after(pt_counts_latest_time(&pages));
    switch_pages(lane, &pages);
    lane->baseline = baseline;
    lane->state = PT_LANE_IN_FILE;
    lane->is_aside = claim.is_aside;
    lane->device = claim.device;
    lane->inode = claim.inode;
    lane->segment_at = claim.segment.start;
    return 0;
}

void pt_lane_move_to_memory(pt_lane *lane, pt_lane_move move) {
    if (lane->state == PT_LANE_IN_MEMORY) {
        if (move != PT_KEEP_COUNTS) {
            pt_lane_free_floor(lane);
            pt_counts_set_live(&lane->live, &lane->floor);
        }
        return;
    }
    pt_counts pages;
    if (map_pages(&pages, NULL) != 0)
        return;
    if (pages.module.counters.begin && pt_blank_counter_byte(&pages.module))
        memset(pages.module.counters.begin, 0xff, pages.module.counters.size);
    pt_make_slots(pages.values.begin, pt_self.empty_values, pt_self.slot_count);
    if (move == PT_KEEP_COUNTS)
        carry_counts(lane, &pages);
    switch_pages(lane, &pages);
    lane->state = PT_LANE_IN_MEMORY;
}

void pt_lane_vacate(pt_lane *lane) {
    pt_counts pages;
    if (lane->mappable && lane->state != PT_LANE_VACANT && map_pages(&pages, NULL) == 0) {
        switch_pages(lane, &pages);
        lane->state = PT_LANE_VACANT;
    }
    pt_lane_free_floor(lane);
}
