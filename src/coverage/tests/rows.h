/* What recorder.c collects and sites.c turns into an index. */
#ifndef PT_COVERAGE_TESTS_ROWS_H
#define PT_COVERAGE_TESTS_ROWS_H

#include "coverage/llvm/single.h"
#include "coverage/tests/recorder.h"
#include "os/parallel.h"
#include "os/system/lock.h"
#include "profile/raw/accumulator.h"

/* One run of a function. Its probes are its entry, its regions, and each branch's two outcomes. */
typedef struct {
    uint32_t function, test;
    const uint64_t *bits; /* one for each probe */
} pt_test_row;

static inline size_t pt_region_probe(size_t region) { return 1 + region; }

static inline size_t pt_branch_probe(const pt_coverage_function *function, size_t branch) {
    return pt_region_probe(function->region_count) + 2 * branch;
}

static inline size_t pt_probe_count(const pt_coverage_function *function) {
    return pt_branch_probe(function, function->branch_count);
}

/* What all raw profiles of one binary share. */
typedef struct {
    pt_raw_part part;
    pt_mutex lock; /* guards the decoding, which fills the next four */
    bool is_decoded;
    pt_profile profile; /* without counts */
    pt_raw_accumulator accumulator;
    pt_function_links links;
    PT_VECTOR(uint32_t) tests; /* those that ran the binary */
} pt_raw_layout;

typedef struct {
    PT_CACHE_LINE_GAP;
    pt_evaluator evaluator;
    PT_VECTOR(pt_test_row) rows;
    PT_VECTOR(uint64_t) counters;
    pt_map seen; /* from a hash of a function and its counters to a row */
    pt_framer framer;
    pt_arena arena, scratch;
} pt_recording_worker;

struct pt_test_recorder {
    pt_recorder_options options;
    pt_coverage model; /* only its files */
    pt_source_file **files;
    pt_recording_worker *workers;

    pt_mutex lock; /* guards the rest */
    PT_VECTOR(pt_raw_layout *) layouts;
    pt_map layout_index;
    pt_arena arena;
};

#endif
