/*
 * Most-significant-digit radix sorts, which are stable. Numbers are dealt into 256 piles by their
 * highest differing byte, and short piles are finished by insertion. Texts are sorted seven bytes
 * at a time: those bytes become a number, and each run of equal numbers is then sorted by its next
 * seven.
 */
#include "base/sort.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

enum { INSERTION_LIMIT = 24, TEXT_BYTES_PER_KEY = 7 };

static void insertion_sort(pt_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        pt_keyed item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* Deals the items out by the highest eight bits in which they differ, then sorts each pile. */
static void radix_sort(pt_keyed *items, pt_keyed *spare, size_t count) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    if (!differing)
        return;
    int shift = PT_MAX(56 - __builtin_clzll(differing), 0);

    size_t ends[257] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(items[i].key >> shift & 255) + 1]++;
    for (size_t pile = 1; pile < 256; pile++)
        ends[pile] += ends[pile - 1];
    for (size_t i = 0; i < count; i++)
        spare[ends[items[i].key >> shift & 255]++] = items[i];
    memcpy(items, spare, count * sizeof *items);

    for (size_t pile = 0, start = 0; shift && pile < 256; start = ends[pile++])
        if (ends[pile] - start > 1)
            radix_sort(items + start, spare, ends[pile] - start);
}

bool pt_sort_keyed(pt_keyed *items, size_t count) {
    if (count <= INSERTION_LIMIT) {
        insertion_sort(items, count);
        return true;
    }
    PT_SCOPED(pt_free_pointer) pt_keyed *spare = pt_alloc_large(count * sizeof *spare);
    if (spare)
        radix_sort(items, spare, count);
    return spare != NULL;
}

/* Seven bytes of text, then how many of them exist; 8 there means that more text follows. */
static uint64_t text_key(pt_string text, size_t depth) {
    size_t left = text.size - depth;
    if (left > TEXT_BYTES_PER_KEY)
        return (pt_load64(text.data + depth, true) & ~UINT64_C(255)) | 8;
    uint8_t key[8] = {[TEXT_BYTES_PER_KEY] = (uint8_t)left};
    if (left)
        memcpy(key, text.data + depth, left);
    return pt_load64(key, true);
}

/* Items whose texts agree in their first `depth` bytes. */
typedef struct {
    size_t start;
    size_t count;
    size_t depth;
} tied_range;

/* The length of the prefix that the texts share beyond `depth`. Mangled names share long ones. */
static size_t shared_length(const pt_keyed *items, size_t count, size_t depth, pt_text_of *text_of,
                            const void *context) {
    pt_string first = text_of(context, items[0].value);
    size_t end = first.size;
    for (size_t i = 1; i < count && end > depth; i++) {
        pt_string text = text_of(context, items[i].value);
        size_t at = depth;
        while (at + 8 <= PT_MIN(end, text.size) && memcmp(first.data + at, text.data + at, 8) == 0)
            at += 8;
        end = at;
    }
    return end - depth;
}

/* Whether one of `cuts` lies inside the range, rather than at an end of it. */
static bool is_cut(tied_range range, const size_t *cuts, size_t cut_count) {
    for (size_t i = 0; i < cut_count; i++)
        if (range.start < cuts[i] && cuts[i] < range.start + range.count)
            return true;
    return false;
}

/* With NULL `cuts`, sorts in full. */
static bool sort_by_text(pt_keyed *items, size_t count, const size_t *cuts, size_t cut_count,
                         pt_text_of *text_of, const void *context) {
    PT_SCOPED(pt_free_pointer) pt_keyed *spare = pt_alloc_large(count * sizeof *spare);
    PT_SCOPED(pt_vector_release) PT_VECTOR(tied_range) pending = {0};
    if (!spare || !PT_PUSH(&pending, (tied_range){0, count, 0}))
        return false;

    while (count && pending.count) {
        tied_range range = pending.items[--pending.count];
        pt_keyed *tied = items + range.start;
        range.depth += shared_length(tied, range.count, range.depth, text_of, context);
        for (size_t i = 0; i < range.count; i++)
            tied[i].key = text_key(text_of(context, tied[i].value), range.depth);
        radix_sort(tied, spare, range.count);

        for (size_t start = 0, end = 1; start < range.count; start = end++) {
            while (end < range.count && tied[end].key == tied[start].key)
                end++;
            tied_range inner = {range.start + start, end - start, range.depth + TEXT_BYTES_PER_KEY};
            bool more_text = (tied[start].key & 255) > TEXT_BYTES_PER_KEY;
            if (inner.count > 1 && more_text && (!cuts || is_cut(inner, cuts, cut_count)) &&
                !PT_PUSH(&pending, inner))
                return false;
        }
    }
    return true;
}

bool pt_sort_by_text(pt_keyed *items, size_t count, pt_text_of *text_of, const void *context) {
    return sort_by_text(items, count, NULL, 0, text_of, context);
}

bool pt_partition_by_text(pt_keyed *items, size_t count, const size_t *cuts, size_t cut_count,
                          pt_text_of *text_of, const void *context) {
    return sort_by_text(items, count, cuts, cut_count, text_of, context);
}
