#include "profile/merge/trace_sample.h"

#include <assert.h>

/* Unlike pt_hash, this is fixed for all time and all machines, since it shapes the output. */
static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    state = (state ^ state >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    return state ^ state >> 29;
}

static pt_error *set_priority(pt_trace_sample *sample, pt_sampled_trace *sampled) {
    assert(sampled->stands_for > 0);
    const pt_trace *trace = &sampled->trace;
    uint64_t hash = mix(trace->length, trace->weight) + sample->seed;
    for (size_t i = 0; i < trace->length; i++)
        hash = mix(hash, trace->name_md5s[i]);
    /* Equal traces that stand for different numbers of runs are counted apart. */
    if (sampled->stands_for > 1)
        hash = mix(hash, sampled->stands_for);
    uint32_t index = (uint32_t)sample->copies.count;
    if (!pt_map_get(&sample->copies_index, hash, &index))
        PT_TRY_ALLOC(PT_PUSH(&sample->copies, 0) && pt_map_add(&sample->copies_index, hash, index));
    sampled->priority = mix(hash, ++sample->copies.items[index]) / sampled->stands_for;
    return NULL;
}

static int compare_priorities(const void *a, const void *b) {
    return PT_COMPARE(((const pt_sampled_trace *)a)->priority,
                      ((const pt_sampled_trace *)b)->priority);
}

static int compare_arrivals(const void *a, const void *b) {
    return PT_COMPARE(((const pt_sampled_trace *)a)->arrival,
                      ((const pt_sampled_trace *)b)->arrival);
}

static void keep_lowest(pt_trace_sample *sample, uint64_t count) {
    PT_SORT(&sample->kept, compare_priorities);
    while (sample->kept.count > count)
        free(sample->kept.items[--sample->kept.count].trace.name_md5s);
}

static pt_error *add_trace(pt_trace_sample *sample, pt_trace trace, uint64_t stands_for) {
    pt_sampled_trace sampled = {trace, PT_MAX(stands_for, UINT64_C(1)),
                                .arrival = sample->arrivals++};
    PT_TRY(set_priority(sample, &sampled));
    PT_TRY_ALLOC(PT_RESERVE(&sample->kept, sample->kept.count + 1));
    PT_TRY_ALLOC(sampled.trace.name_md5s = malloc(trace.length * sizeof(uint64_t)));
    memcpy(sampled.trace.name_md5s, trace.name_md5s, trace.length * sizeof(uint64_t));
    sample->kept.items[sample->kept.count++] = sampled;
    if (sample->kept.count / 2 > sample->limits.max_count)
        keep_lowest(sample, sample->limits.max_count);
    return NULL;
}

pt_error *pt_trace_sample_add(pt_trace_sample *sample, pt_profile *source) {
    size_t count = source->traces.count;
    uint64_t seen = PT_MAX(source->traces_seen, (uint64_t)count);
    size_t source_count = source->trace_source_count ? source->trace_source_count : count > 0;
    source->traces.count = source->trace_source_count = 0;
    source->traces_seen = 0;
    if (source_count == 0)
        return NULL;
    sample->source_count += source_count;
    /* A source that is itself a sample has traces that each stand for several. */
    uint64_t each = count ? seen / count : 0;
    for (size_t i = 0; i < count; i++) {
        pt_trace trace = source->traces.items[i];
        trace.length = (size_t)PT_MIN((uint64_t)trace.length, sample->limits.max_length);
        uint64_t stands_for = source->traces_stand_for ? source->traces_stand_for[i] : each;
        if (trace.length)
            PT_TRY(add_trace(sample, trace, stands_for));
        else
            seen--;
    }
    sample->seen = pt_saturating_add(sample->seen, seen);
    return NULL;
}

pt_error *pt_trace_sample_store(pt_trace_sample *sample, pt_profile *profile) {
    keep_lowest(sample, sample->limits.max_count);
    if (sample->source_count == 1)
        PT_SORT(&sample->kept, compare_arrivals);
    PT_TRY_ALLOC(profile->traces_stand_for =
                     PT_ARENA_NEW(&profile->arena, uint64_t, sample->kept.count));
    for (size_t i = 0; i < sample->kept.count; i++) {
        profile->traces_stand_for[i] = sample->kept.items[i].stands_for;
        pt_trace trace = sample->kept.items[i].trace;
        trace.name_md5s =
            pt_arena_copy(&profile->arena, trace.name_md5s, trace.length * sizeof(uint64_t));
        PT_TRY_ALLOC(trace.name_md5s && PT_PUSH(&profile->traces, trace));
    }
    profile->traces_seen = sample->seen;
    profile->trace_source_count = sample->source_count;
    return NULL;
}

void pt_trace_sample_free(pt_trace_sample *sample) {
    keep_lowest(sample, 0);
    PT_VECTOR_FREE(&sample->kept);
    PT_VECTOR_FREE(&sample->copies);
    pt_map_free(&sample->copies_index);
}
