/*
 * Finds a program that has no section bounds, from the calls that older compilers make in
 * constructors: one per record, and one per translation unit for its names.
 *
 * There is no heap and records may be in flash, so what is remembered is a few runs of adjacent
 * pieces. The calls may come in any order. When the runs do not suffice, the two closest are fused
 * and take in the gap between them, which later calls usually fill. If they do not, records are
 * told from the rest by where their counters lie; names cannot be, so the dump is refused.
 */
#include "core/write.h"
#include "freestanding/program.h"

/* Enough for as many translation units, if other data lies between their names. */
#ifndef PROFTALLY_REGISTERED_RUNS
#define PROFTALLY_REGISTERED_RUNS 64
#endif

extern int __llvm_profile_runtime;

typedef struct {
    uintptr_t start;
    uintptr_t stop;
} address_run;

typedef struct {
    address_run runs[PROFTALLY_REGISTERED_RUNS + 1]; /* in order, with one to spare */
    unsigned count;
    size_t unclaimed; /* bytes inside the runs that no call has named */
} run_set;

static run_set record_runs, name_runs;
static address_run counter_span; /* encloses every registered counter */

static uintptr_t gap_after(const address_run *run) { return run[1].start - run[0].stop; }

static void fuse_closest_runs(run_set *set) {
    while (set->count > 1) {
        address_run *closest = set->runs, *last = set->runs + set->count - 1;
        for (address_run *run = closest; run < last; run++)
            if (gap_after(run) < gap_after(closest))
                closest = run;
        if (gap_after(closest) && set->count <= PROFTALLY_REGISTERED_RUNS)
            return;
        set->unclaimed += gap_after(closest);
        /* Volatile, or the compiler would call memmove. */
        for (volatile address_run *run = closest; run < last; run++) {
            run->stop = run[1].stop;
            if (run != closest)
                run->start = run[1].start;
        }
        set->count--;
    }
}

static void add_run(run_set *set, uintptr_t start, size_t size) {
    volatile address_run *place = set->runs, *end = set->runs + set->count;
    while (place < end && place->stop <= start)
        place++;
    if (place < end && place->start <= start) { /* a repeated call, or it fills a gap */
        set->unclaimed -= size < set->unclaimed ? size : set->unclaimed;
        return;
    }
    for (; end > place; end--) {
        end->start = end[-1].start;
        end->stop = end[-1].stop;
    }
    place->start = start;
    place->stop = start + size;
    set->count++;
    fuse_closest_runs(set);
}

/* Sets `range` to what a pointer field and a count field of the part's one record describe. */
static void follow(const pt_module *part, uint8_t pointer, uint8_t count, pt_range *range) {
    uintptr_t record = (uintptr_t)part->records.begin;
    uintptr_t origin = part->format->relative ? record : 0;
    range->begin = (uint8_t *)(origin + *(const pt_any_address *)(record + pointer));
    range->size = count ? *(const pt_any_u32 *)(record + count) : 0;
}

static void set_part(pt_module *part, uintptr_t record) {
    part->records.begin = (uint8_t *)record;
    part->records.size = part->layout.size;
    follow(part, part->layout.counters, part->layout.counter_count, &part->counters);
    part->counters.size *= pt_counter_size(part);
    follow(part, part->layout.bitmap, part->layout.bitmap_size, &part->bitmaps);
}

static bool has_registered_counters(const pt_module *part) {
    uintptr_t start = (uintptr_t)part->counters.begin;
    return part->counters.size && counter_span.start <= start && start < counter_span.stop &&
           part->counters.size <= counter_span.stop - start;
}

/* Moves to the record after `part->records.begin`, or to the first if that is NULL. */
static bool next_registered_part(pt_module *part) {
    if (name_runs.unclaimed || !name_runs.count)
        return false;
    uintptr_t at = part->records.begin ? (uintptr_t)part->records.begin + part->layout.size : 0;
    for (address_run *run = record_runs.runs; run < record_runs.runs + record_runs.count; run++) {
        for (at = at < run->start ? run->start : at; at + part->layout.size <= run->stop; at += 8) {
            set_part(part, at);
            if (has_registered_counters(part))
                return true;
        }
    }
    return false;
}

typedef struct {
    size_t records;
    size_t counters;
    size_t bitmaps;
} part_offsets;

/* The profile packs the parts together, so each record is made to point at the new places. */
static void put_packed_record(const pt_module *part, const part_offsets *at, pt_sink *sink) {
    uint8_t record[UINT8_MAX / 2];
    pt_firmware_copy(record, part->records.begin, part->layout.size);
    uintptr_t origin = part->format->relative ? at->records : 0;
    *(pt_any_address *)(record + part->layout.counters) =
        part->counters_delta + at->counters - origin;
    if (part->layout.bitmap)
        *(pt_any_address *)(record + part->layout.bitmap) =
            part->bitmaps_delta + at->bitmaps - origin;
    pt_sink_put(sink, record, part->layout.size);
}

/* Adds up the parts' sizes, and puts their records if there is a sink. */
static void pack_records(pt_module *part, part_offsets *at, pt_sink *sink) {
    at->records = at->counters = at->bitmaps = 0;
    for (part->records.begin = NULL; next_registered_part(part);) {
        if (sink)
            put_packed_record(part, at, sink);
        at->records += part->records.size;
        at->counters += part->counters.size;
        at->bitmaps += part->bitmaps.size;
    }
}

/* `range` is a member of `part`. */
static void put_from_every_part(pt_module *part, const pt_range *range, pt_sink *sink) {
    for (part->records.begin = NULL; next_registered_part(part);)
        pt_sink_put(sink, range->begin, range->size);
    pt_sink_put_zeros(sink, pt_padding(sink->size, 8));
}

static void write_registered_parts(pt_module *part, pt_sink *sink) {
    const address_run *names_end = name_runs.runs + name_runs.count;
    part_offsets total;
    pack_records(part, &total, NULL);
    part->records.size = part->counters_delta = part->bitmaps_delta = total.records;
    part->counters.size = total.counters;
    part->bitmaps.size = total.bitmaps;
    part->names.size = part->vtables.size = part->vtable_names.size = 0;
    for (const address_run *run = name_runs.runs; run < names_end; run++)
        part->names.size += run->stop - run->start;

    pt_paddings paddings = {0, pt_padding(total.counters, 8), pt_padding(total.bitmaps, 8)};
    pt_write_header(part, &paddings, sink);
    pt_write_build_id(part, sink);
    pack_records(part, &total, sink);
    put_from_every_part(part, &part->counters, sink);
    put_from_every_part(part, &part->bitmaps, sink);
    for (const address_run *run = name_runs.runs; run < names_end; run++)
        pt_sink_put(sink, (const void *)run->start, run->stop - run->start);
    pt_sink_put_zeros(sink, pt_padding(sink->size, 8));
    for (part->records.begin = NULL; next_registered_part(part);)
        (part->write_values ? part->write_values : pt_write_empty_values)(part, sink);
}

#ifdef PROFTALLY_NO_REGISTRATION
enum { REGISTRATION_WANTED = false };
#else
enum { REGISTRATION_WANTED = true };
#endif

void __llvm_profile_register_function(void *record) {
    /* Clang 13 to 17 pass this variable along with the records. */
    if (!REGISTRATION_WANTED || record == &__llvm_profile_runtime)
        return;
    pt_module *part = pt_firmware_format();
    set_part(part, (uintptr_t)record);
    add_run(&record_runs, (uintptr_t)record, part->layout.size);

    uintptr_t start = (uintptr_t)part->counters.begin, stop = start + part->counters.size;
    if (!counter_span.stop || start < counter_span.start)
        counter_span.start = start;
    if (stop > counter_span.stop)
        counter_span.stop = stop;
    pt_firmware.next_registered = next_registered_part;
    pt_firmware.write_registered = write_registered_parts;
}

void __llvm_profile_register_names_function(void *names, uint64_t size) {
    if (REGISTRATION_WANTED && size)
        add_run(&name_runs, (uintptr_t)names, (size_t)size);
}
