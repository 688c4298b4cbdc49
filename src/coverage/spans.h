/* Ranges with counts, as they are gathered for one listing. Private to coverage and its exports. */
#ifndef PT_COVERAGE_SPANS_H
#define PT_COVERAGE_SPANS_H

#include "base/vector.h"

typedef struct {
    uint64_t start, end; /* pt_position_key */
    uint64_t count;
    uint32_t tag; /* the caller's */
    uint32_t kind;
} pt_span;

typedef PT_VECTOR(pt_span) pt_spans;

/*
 * A stable sort by start, then outermost first, then by kind. It takes linear time on spans that
 * are nearly in order, as those of source text are. False if out of memory.
 */
bool pt_sort_spans(pt_spans *spans, pt_spans *scratch);

#endif
