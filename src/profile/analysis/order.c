#include "profile/analysis/order.h"

#include "profile/analysis/order_layout.h"

enum {
    /* More traces than this barely change the result, so the rest only add their new functions. */
    MAX_SAMPLED_TRACES = 256,
    /* Half of a cell's range pays for the fault itself, and half for how early it comes. */
    FAULT_COST = 128,
    TRACES_PER_TIME_COLUMN = 4, /* at least */
    /* A trace counts for at least this fraction of the heaviest one. */
    WEIGHT_RANGE = 16,
};

_Static_assert(MAX_SAMPLED_TRACES + MAX_SAMPLED_TRACES / TRACES_PER_TIME_COLUMN <=
                   PT_COST_MAX_WIDTH,
               "a row must hold every column");

typedef struct {
    uint64_t name_md5;
    double earliness_sum; /* from 1 for a trace's first call, down to 0 */
    uint32_t trace_count;
} traced_function;

typedef struct {
    PT_VECTOR(traced_function) functions; /* in order of discovery */
    pt_map index;
    PT_VECTOR(uint32_t) calls; /* the sampled traces, end to end, as positions in `functions` */
    const pt_trace *sample[MAX_SAMPLED_TRACES];
    size_t sample_size;
} census;

static void census_free(census *seen) {
    PT_VECTOR_FREE(&seen->functions);
    PT_VECTOR_FREE(&seen->calls);
    pt_map_free(&seen->index);
}

static bool find_or_add(census *seen, uint64_t name_md5, uint32_t *position) {
    if (pt_map_get(&seen->index, name_md5, position))
        return true;
    *position = (uint32_t)seen->functions.count;
    return pt_map_add(&seen->index, name_md5, *position) &&
           PT_PUSH(&seen->functions, (traced_function){.name_md5 = name_md5});
}

static double earliness(const pt_trace *trace, size_t step) {
    return (double)(trace->length - step) / (double)trace->length;
}

static pt_error *sample_traces(census *seen, const pt_trace *traces, size_t trace_count) {
    seen->sample_size = PT_MIN(trace_count, (size_t)MAX_SAMPLED_TRACES);
    for (size_t column = 0; column < seen->sample_size; column++) {
        const pt_trace *trace = &traces[column * trace_count / seen->sample_size];
        seen->sample[column] = trace;
        for (size_t step = 0; step < trace->length; step++) {
            uint32_t position;
            PT_TRY_ALLOC(find_or_add(seen, trace->name_md5s[step], &position) &&
                         PT_PUSH(&seen->calls, position));
            seen->functions.items[position].earliness_sum += earliness(trace, step);
            seen->functions.items[position].trace_count++;
        }
    }
    return NULL;
}

static double usual_earliness(const traced_function *function) {
    return function->earliness_sum / function->trace_count;
}

/*
 * Functions coincide in a few traces by chance. Extra columns that hold each one's usual time of
 * first call keep such accidents from putting a late function among early ones. They must not
 * outweigh the traces that a typical function is in.
 */
static size_t count_time_columns(const census *seen) {
    size_t mean_trace_count = seen->calls.count / seen->functions.count;
    return PT_MIN(mean_trace_count * 2 / 3, seen->sample_size / TRACES_PER_TIME_COLUMN);
}

static pt_error *tabulate_costs(const census *seen, pt_page_costs *costs) {
    size_t time_columns = count_time_columns(seen);
    costs->blocks_per_row =
        (size_t)pt_align_up(seen->sample_size + time_columns, PT_COST_BLOCK) / PT_COST_BLOCK;
    PT_TRY_ALLOC(costs->cells =
                     calloc(seen->functions.count, costs->blocks_per_row * PT_COST_BLOCK));

    uint64_t heaviest = 1;
    for (size_t column = 0; column < seen->sample_size; column++)
        heaviest = PT_MAX(heaviest, seen->sample[column]->weight);

    const uint32_t *call = seen->calls.items;
    double mean_weight = 0;
    for (size_t column = 0; column < seen->sample_size; column++) {
        const pt_trace *trace = seen->sample[column];
        double weight = PT_MAX((double)trace->weight / (double)heaviest, 1 / (double)WEIGHT_RANGE);
        mean_weight += weight / (double)seen->sample_size;
        for (size_t step = 0; step < trace->length; step++) {
            uint8_t *cell = pt_page_cost_row(costs, *call++) + column;
            double cost = (double)FAULT_COST + (UINT8_MAX - FAULT_COST) * earliness(trace, step);
            *cell = *cell ? *cell : (uint8_t)(cost * weight);
        }
    }
    for (size_t i = 0; i < seen->functions.count; i++)
        memset(pt_page_cost_row(costs, i) + seen->sample_size,
               (int)(UINT8_MAX * usual_earliness(&seen->functions.items[i]) * mean_weight),
               time_columns);
    return NULL;
}

static int compare_earliest_first(const void *left, const void *right, void *functions) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    const traced_function *all = functions;
    int order = PT_COMPARE(usual_earliness(&all[b]), usual_earliness(&all[a]));
    return order ? order : PT_COMPARE(a, b);
}

static pt_error *order_sampled_functions(const census *seen, pt_function_order *order) {
    size_t count = seen->functions.count;
    if (count == 0)
        return NULL;
    PT_SCOPED(pt_free_pointer) uint32_t *positions = calloc(count, sizeof *positions);
    PT_TRY_ALLOC(positions && PT_RESERVE(order, count));
    for (size_t i = 0; i < count; i++)
        positions[i] = (uint32_t)i;
    pt_qsort_r(positions, count, sizeof *positions, compare_earliest_first, seen->functions.items);

    pt_page_costs costs = {0};
    PT_TRY(tabulate_costs(seen, &costs));
    pt_error *error = pt_lay_out_functions(&costs, positions, count);
    free(costs.cells);
    for (size_t i = 0; i < count; i++)
        order->items[order->count++] = seen->functions.items[positions[i]].name_md5;
    return error;
}

pt_error *pt_order_functions(const pt_trace *traces, size_t trace_count, pt_function_order *order) {
    PT_SCOPED(census_free) census seen = {0};
    PT_TRY(sample_traces(&seen, traces, trace_count));
    PT_TRY(order_sampled_functions(&seen, order));
    if (seen.sample_size == trace_count)
        return NULL;

    /* What no sampled trace calls is rare. It goes last, beside the rest of its own trace. */
    for (const pt_trace *trace = traces; trace < traces + trace_count; trace++) {
        for (size_t step = 0; step < trace->length; step++) {
            uint32_t position;
            PT_TRY_ALLOC(find_or_add(&seen, trace->name_md5s[step], &position));
            if (position == order->count)
                PT_TRY_ALLOC(PT_PUSH(order, trace->name_md5s[step]));
        }
    }
    return NULL;
}

pt_error *pt_page_fault_area(const pt_function_order *order, const pt_trace *traces,
                             size_t trace_count, uint64_t *area) {
    PT_SCOPED(pt_map_free) pt_map page_of = {0};
    for (size_t i = 0; i < order->count; i++)
        PT_TRY_ALLOC(pt_map_add(&page_of, order->items[i], i / PT_FUNCTIONS_PER_PAGE));
    /* For each page, the number from 1 of the last trace that touched it. */
    PT_SCOPED(pt_free_pointer) size_t *last_touch =
        calloc(order->count / PT_FUNCTIONS_PER_PAGE + 1, sizeof *last_touch);
    PT_TRY_ALLOC(last_touch);

    *area = 0;
    for (size_t number = 1; number <= trace_count; number++) {
        const pt_trace *trace = &traces[number - 1];
        uint64_t faults = 0;
        for (size_t step = 0; step < trace->length; step++) {
            uint32_t page;
            if (!pt_map_get(&page_of, trace->name_md5s[step], &page))
                continue;
            faults += last_touch[page] != number;
            last_touch[page] = number;
            *area += faults;
        }
    }
    return NULL;
}
