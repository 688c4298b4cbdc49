#include "base/hash.h"
#include "coverage/tests/rows.h"
#include "os/parallel.h"

pt_error *pt_recorder_start(const pt_recorder_options *options, pt_test_recorder **recorder) {
    pt_test_recorder *self = *recorder = malloc(sizeof *self);
    PT_TRY_ALLOC(self);
    *self = (pt_test_recorder){.options = *options, .lock = PT_MUTEX_INITIALIZER};
    PT_SCOPED(pt_builder_free) pt_coverage_builder builder =
        pt_builder_start(&self->model, &self->options.model);
    PT_TRY(pt_add_mapped_files(options->mapping, &builder, &self->arena, &self->files));
    PT_TRY_ALLOC(self->workers = pt_new_workers(options->workers, sizeof *self->workers));
    for (pt_recording_worker *each = self->workers; each < self->workers + options->workers; each++)
        each->evaluator = (pt_evaluator){
            .files = self->files, .part_arena = &each->scratch, .arena = &each->scratch};
    return NULL;
}

void pt_recorder_free(pt_test_recorder **recorder) {
    pt_test_recorder *self = *recorder;
    if (!self)
        return;
    for (unsigned i = 0; self->workers && i < self->options.workers; i++) {
        pt_recording_worker *worker = &self->workers[i];
        pt_evaluator_free(&worker->evaluator);
        PT_VECTOR_FREE(&worker->rows);
        PT_VECTOR_FREE(&worker->counters);
        pt_map_free(&worker->seen);
        pt_framer_free(&worker->framer);
        pt_arena_free(&worker->arena);
        pt_arena_free(&worker->scratch);
    }
    for (size_t i = 0; i < self->layouts.count; i++) {
        pt_raw_layout *layout = self->layouts.items[i];
        pt_accumulator_free(&layout->accumulator);
        pt_profile_free(&layout->profile);
        PT_VECTOR_FREE(&layout->links);
        PT_VECTOR_FREE(&layout->tests);
    }
    free(self->workers);
    PT_VECTOR_FREE(&self->layouts);
    pt_map_free(&self->layout_index);
    pt_coverage_free(&self->model);
    pt_arena_free(&self->arena);
    free(self);
}

/* The caller holds the recorder's lock. */
static pt_error *find_layout(pt_test_recorder *self, const pt_raw_part *part, uint32_t test,
                             pt_raw_layout **found) {
    uint64_t key = pt_raw_part_key(part);
    pt_map_search search = pt_map_find(&self->layout_index, key);
    pt_raw_layout *layout = NULL;
    for (uint32_t i; !layout && pt_map_next(&search, &i);)
        if (pt_raw_parts_match(&self->layouts.items[i]->part, part))
            layout = self->layouts.items[i];
    if (!layout) {
        PT_TRY_ALLOC(layout = PT_ARENA_NEW(&self->arena, pt_raw_layout, 1));
        *layout = (pt_raw_layout){.lock = PT_MUTEX_INITIALIZER};
        PT_TRY_ALLOC(PT_PUSH(&self->layouts, layout) &&
                     pt_raw_part_keep(part, &self->arena, &layout->part) &&
                     pt_map_add(&self->layout_index, key, self->layouts.count - 1));
    }
    PT_TRY_ALLOC(PT_PUSH(&layout->tests, test));
    *found = layout;
    return NULL;
}

/* The caller holds the layout's lock. After a failure it has no links, so its tests are partial. */
static pt_error *decode_layout(const pt_test_recorder *self, pt_raw_layout *layout,
                               const pt_raw_part *part) {
    if (layout->is_decoded)
        return NULL;
    layout->is_decoded = true;
    PT_TRY(pt_accumulator_start(&layout->accumulator, part, self->options.correlator, 1,
                                &layout->profile));
    return part->version & PT_VARIANT_IR
               ? NULL
               : pt_link_functions(self->options.mapping, &layout->profile, &layout->links);
}

static void set_bit(uint64_t *bits, size_t probe, uint64_t count) {
    bits[probe / 64] |= (uint64_t)(count != 0) << probe % 64;
}

static pt_error *evaluate_probes(const pt_test_recorder *self, pt_recording_worker *worker,
                                 const pt_raw_part *part, pt_bytes counters, pt_test_row *row) {
    size_t size = pt_counter_size(part), count = counters.size / size;
    PT_TRY_ALLOC(PT_RESERVE(&worker->counters, count));
    for (size_t i = 0; i < count; i++)
        worker->counters.items[i] = size == 1
                                        ? counters.data[i] == 0
                                        : pt_load64(counters.data + i * 8, part->reader.big_endian);
    pt_arena_reset(&worker->scratch);
    pt_coverage_function function;
    PT_TRY(pt_evaluate_single(
        self->options.mapping, row->function,
        &(pt_function_counts){.counters = worker->counters.items, .counter_count = count},
        &worker->evaluator, &function));
    uint64_t *bits = PT_ARENA_NEW(&worker->arena, uint64_t, pt_probe_count(&function) / 64 + 1);
    PT_TRY_ALLOC(row->bits = bits);
    set_bit(bits, 0, 1);
    for (size_t i = 0; i < function.region_count; i++)
        set_bit(bits, pt_region_probe(i), function.regions[i].count);
    for (size_t i = 0; i < function.branch_count; i++) {
        set_bit(bits, pt_branch_probe(&function, i), function.branches[i].true_count);
        set_bit(bits, pt_branch_probe(&function, i) + 1, function.branches[i].false_count);
    }
    return NULL;
}

/* Where a function's counters are in the part. Empty for one that the linker discarded. */
static pt_bytes counters_of(const pt_raw_layout *layout, const pt_raw_part *part,
                            const pt_function *function) {
    size_t first = ((uintptr_t)function->counters - (uintptr_t)layout->accumulator.counters) / 8;
    size_t size = pt_counter_size(part);
    return first < part->counter_count
               ? (pt_bytes){part->counters.data + first * size, function->counter_count * size}
               : (pt_bytes){0};
}

static bool has_run(const pt_raw_part *part, pt_bytes counters) {
    if (!counters.size)
        return false;
    if (pt_counter_size(part) == 1)
        return memchr(counters.data, 0, counters.size) != NULL;
    return pt_load64(counters.data, false) ||
           memcmp(counters.data, counters.data + 8, counters.size - 8) != 0;
}

pt_error *pt_record_part(pt_test_recorder *recorder, unsigned worker_index, uint32_t test,
                         const pt_raw_part *part, bool *is_known) {
    pt_recording_worker *worker = &recorder->workers[worker_index];
    pt_raw_layout *layout = NULL;
    pt_mutex_lock(&recorder->lock);
    pt_error *error = find_layout(recorder, part, test, &layout);
    pt_mutex_unlock(&recorder->lock);
    PT_TRY(error);
    pt_mutex_lock(&layout->lock);
    error = decode_layout(recorder, layout, part);
    pt_mutex_unlock(&layout->lock);
    PT_TRY(error);
    *is_known |= layout->links.count > 0;
    for (size_t i = 0; i < layout->links.count; i++) {
        pt_function_link link = layout->links.items[i];
        pt_bytes counters = link.counts ? counters_of(layout, part, link.counts) : (pt_bytes){0};
        if (!has_run(part, counters))
            continue;
        pt_test_row row = {link.function, test, NULL};
        uint64_t key = pt_hash_pair(pt_hash(counters.data, counters.size), link.function);
        pt_map_search search = pt_map_find(&worker->seen, key);
        for (uint32_t earlier; !row.bits && pt_map_next(&search, &earlier);)
            if (worker->rows.items[earlier].function == link.function)
                row.bits = worker->rows.items[earlier].bits;
        if (!row.bits) {
            PT_TRY(evaluate_probes(recorder, worker, part, counters, &row));
            PT_TRY_ALLOC(pt_map_add(&worker->seen, key, worker->rows.count));
        }
        PT_TRY_ALLOC(PT_PUSH(&worker->rows, row));
    }
    return NULL;
}
