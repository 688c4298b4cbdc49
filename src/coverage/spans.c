/*
 * A merge sort for input that is nearly in order. Two halves that are in order already cost one
 * comparison. Otherwise a binary search skips the start of the left half that stays where it is,
 * and only the rest is merged.
 */
#include "coverage/spans.h"

enum { SHORT_RUN = 16 };

static inline bool comes_before(const pt_span *a, const pt_span *b) {
    if (a->start != b->start)
        return a->start < b->start;
    return a->end != b->end ? a->end > b->end : a->kind < b->kind;
}

static void insertion_sort(pt_span *spans, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (!comes_before(&spans[i], &spans[i - 1]))
            continue;
        pt_span moving = spans[i];
        size_t place = i;
        do
            spans[place] = spans[place - 1];
        while (--place && comes_before(&moving, &spans[place - 1]));
        spans[place] = moving;
    }
}

/* Only the spans that are out of place move. */
static void merge(pt_span *spans, size_t middle, size_t count, pt_span *scratch) {
    if (!comes_before(&spans[middle], &spans[middle - 1]))
        return;
    size_t low = 0, high = middle - 1;
    while (low < high) {
        size_t probe = (low + high) / 2;
        if (comes_before(&spans[middle], &spans[probe]))
            high = probe;
        else
            low = probe + 1;
    }
    const pt_span *left = memcpy(scratch, spans + low, (middle - low) * sizeof *spans);
    const pt_span *left_end = left + (middle - low), *right = spans + middle;
    for (pt_span *out = spans + low; left != left_end; out++)
        *out = right != spans + count && comes_before(right, left) ? *right++ : *left++;
}

static void merge_sort(pt_span *spans, size_t count, pt_span *scratch) {
    if (count <= SHORT_RUN) {
        insertion_sort(spans, count);
        return;
    }
    size_t middle = count / 2;
    merge_sort(spans, middle, scratch);
    merge_sort(spans + middle, count - middle, scratch);
    merge(spans, middle, count, scratch);
}

bool pt_sort_spans(pt_spans *spans, pt_spans *scratch) {
    if (!PT_RESERVE(scratch, spans->count / 2))
        return false;
    merge_sort(spans->items, spans->count, scratch->items);
    return true;
}
