#ifndef PT_REPORT_LINE_RANGE_H
#define PT_REPORT_LINE_RANGE_H

#include "base/vector.h"

typedef struct {
    uint32_t first, last;
} pt_line_range;

typedef PT_VECTOR(pt_line_range) pt_line_ranges;

#endif
