/* The arrangement step of `order`, which sees each function only as a row of numbers. */
#ifndef PT_PROFILE_ANALYSIS_ORDER_LAYOUT_H
#define PT_PROFILE_ANALYSIS_ORDER_LAYOUT_H

#include "base/bytes.h"
#include "base/error.h"

/* Rows are whole blocks, so that loops over them compile to vector code without a remainder. */
enum { PT_COST_BLOCK = 16, PT_COST_MAX_WIDTH = 320 };

/* One row per function. A cell is what it costs one trace to load that function's page. */
typedef struct {
    uint8_t *cells;
    size_t blocks_per_row;
} pt_page_costs;

static inline uint8_t *pt_page_cost_row(const pt_page_costs *costs, size_t function) {
    return costs->cells + function * costs->blocks_per_row * PT_COST_BLOCK;
}

/* Rearranges `functions`, which are row numbers. Equal rows tend to keep their order. */
pt_error *pt_lay_out_functions(const pt_page_costs *costs, uint32_t *functions, size_t count);

#endif
