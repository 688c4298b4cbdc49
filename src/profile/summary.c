#include "profile/summary.h"

const uint32_t pt_default_cutoffs[PT_DEFAULT_CUTOFF_COUNT] = {
    10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
    800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999,
};

bool pt_summary_add(pt_summary *summary, const pt_function *function) {
    if (function->counter_count == 0 || pt_function_is_pseudo(function))
        return true;
    summary->function_count++;
    summary->counter_count += function->counter_count;
    for (uint32_t i = 0; i < function->counter_count; i++) {
        uint64_t count = function->counters[i];
        if (count == 0)
            continue;
        uint64_t *max = i == 0 ? &summary->max_function_count : &summary->max_internal_count;
        *max = PT_MAX(*max, count);
        summary->max_count = PT_MAX(summary->max_count, count);
        summary->total = pt_saturating_add(summary->total, count);
        if (!PT_PUSH(&summary->nonzero_counts, (pt_keyed){.key = count}))
            return false;
    }
    return true;
}

/* total * cutoff / PT_CUTOFF_SCALE, without overflow in the product. */
static uint64_t share_of(uint64_t total, uint32_t cutoff) {
    uint64_t share;
    if (__builtin_mul_overflow(total / PT_CUTOFF_SCALE, (uint64_t)cutoff, &share))
        return UINT64_MAX;
    return pt_saturating_add(share, total % PT_CUTOFF_SCALE * cutoff / PT_CUTOFF_SCALE);
}

pt_error *pt_summary_cutoffs(pt_summary *summary, const uint32_t *cutoffs, size_t cutoff_count,
                             pt_cutoff *results) {
    const pt_keyed *counts = summary->nonzero_counts.items;
    size_t left = summary->nonzero_counts.count;
    PT_TRY_ALLOC(pt_sort_keyed(summary->nonzero_counts.items, left));

    uint64_t sum = 0;
    pt_cutoff reached = {0};
    for (size_t i = 0; i < cutoff_count; i++) {
        uint64_t wanted = share_of(summary->total, cutoffs[i]);
        /* Counters of equal value fall on the same side of a cutoff. */
        while (left > 0 && (sum < wanted || counts[left - 1].key == reached.min_count)) {
            reached.min_count = counts[--left].key;
            reached.counter_count++;
            sum = pt_saturating_add(sum, reached.min_count);
        }
        if (sum < wanted && reached.counter_count < summary->counter_count)
            reached = (pt_cutoff){.counter_count = summary->counter_count};
        reached.cutoff = cutoffs[i];
        results[i] = reached;
    }
    return NULL;
}

void pt_summary_free(pt_summary *summary) { PT_VECTOR_FREE(&summary->nonzero_counts); }
