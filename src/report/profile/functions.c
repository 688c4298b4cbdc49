#include "report/profile/functions.h"

#include "os/parallel.h"
#include "profile/text/text.h"
#include "profile/uniformity.h"

#include <inttypes.h>

enum { FUNCTIONS_PER_TASK = 1024, COUNTERS_PER_BATCH = 256 };

static const struct {
    pt_value_kind kind;
    const char *site_count_label;
    const char *values_heading;
    const char *statistics_heading;
} value_kinds[PT_VALUE_KIND_COUNT] = {
    {PT_VALUE_CALL_TARGET, "    Indirect Call Site Count: ", "    Indirect Target Results:\n",
     "Statistics for indirect call sites profile:\n"},
    {PT_VALUE_VTABLE, "    Number of instrumented vtables: ", "    VTable Results:\n",
     "Statistics for vtable profile:\n"},
    {PT_VALUE_MEMORY_SIZE,
     "    Number of Memory Intrinsics Calls: ", "    Memory Intrinsic Size Results:\n",
     "Statistics for memory intrinsic calls sizes profile:\n"},
};

uint64_t pt_largest_count(const pt_function *function) {
    uint64_t largest = 0;
    for (size_t i = 0; i < function->counter_count; i++)
        largest = PT_MAX(largest, function->counters[i]);
    return largest;
}

static void put_labelled(pt_output *output, const char *label, uint64_t number) {
    pt_put(output, label);
    pt_put_u64(output, number);
    pt_put_char(output, '\n');
}

static void put_hash(pt_output *output, uint64_t hash) {
    char digits[16];
    for (size_t i = sizeof digits; i-- > 0; hash >>= 4)
        digits[i] = "0123456789abcdef"[hash & 15];
    pt_put_bytes(output, digits, sizeof digits);
}

static void put_heading(pt_output *output, const pt_function *function) {
    pt_put(output, "  ");
    pt_put_string(output, function->name);
    pt_put(output, ":\n    Hash: 0x");
    put_hash(output, function->hash);
    pt_put(output, "\n    Counters: ");
    pt_put_u64(output, function->counter_count);
}

/* Most of a listing is written here, so room is asked for once per batch of counters. */
static void put_block_counts(pt_output *output, const pt_function *function, size_t first) {
    pt_put(output, "    Block counts: [");
    const uint64_t *counters = function->counters;
    for (size_t i = first, count = function->counter_count; i < count;) {
        size_t end = PT_MIN(count, i + COUNTERS_PER_BATCH);
        char *at = pt_output_room(output, (end - i) * (PT_U64_DIGITS + 2));
        if (!at)
            return;
        for (; i < end; i++) {
            if (counters[i] < 10)
                *at++ = (char)('0' + counters[i]);
            else
                at = pt_format_u64(at, counters[i]);
            *at++ = ',';
            *at++ = ' ';
        }
        output->size = (size_t)(at - output->data) - (i == count ? 2 : 0);
    }
    pt_put(output, "]\n");
}

/* U if a GPU wave's lanes ran the block together, D if they diverged. */
static void put_uniformity(pt_output *output, const pt_function *function, size_t first) {
    size_t size = function->uniformity ? pt_uniformity_size(function) : 0;
    if (size == 0)
        return;
    pt_put(output, "    Block uniformity: [");
    for (size_t i = first; i < function->counter_count; i++) {
        bool diverged = i / 8 < size && !(pt_uniformity_byte(function, i / 8) >> i % 8 & 1);
        pt_put(output, i > first ? ", " : "");
        pt_put_char(output, diverged ? 'D' : 'U');
    }
    pt_put(output, "]\n");
}

static void put_values(pt_output *output, const pt_profile *profile, const pt_function *function,
                       pt_value_kind kind) {
    for (unsigned number = 0; number < function->site_counts[kind]; number++) {
        const pt_value_site *site = pt_function_sites(function, kind) + number;
        uint64_t total = 0;
        for (size_t i = 0; i < site->count; i++)
            total = pt_saturating_add(total, site->values[i].count);
        for (size_t i = 0; i < site->count; i++) {
            pt_value value = site->values[i];
            pt_putf(output, "\t[ %2u, ", number);
            if (kind == PT_VALUE_MEMORY_SIZE)
                pt_putf(output, "%4" PRIu64, value.value);
            else
                pt_put_string(output, pt_profile_name(profile, value.value));
            pt_putf(output, ", %10" PRIu64 " ] (%.2f%%)\n", value.count,
                    total ? (double)value.count * 100 / (double)total : 0);
        }
    }
}

static bool shows_values(const pt_function_list *listing, const pt_function *function,
                         pt_value_kind kind) {
    return listing->with_values[kind] &&
           (kind != PT_VALUE_MEMORY_SIZE || function->site_counts[kind]);
}

static void put_details(pt_output *output, const pt_function_list *listing,
                        const pt_function *function) {
    put_heading(output, function);
    if (pt_function_is_pseudo(function)) {
        pt_put(output, function->counters[0] == PT_COUNT_PSEUDO_HOT ? "    <PseudoHot>\n"
                                                                    : "    <PseudoWarm>\n");
        return;
    }
    pt_put_char(output, '\n');

    /* Only a front-end function is sure to count its entries in its first counter. */
    bool counts_entries = !(listing->profile->variant & PT_VARIANT_IR) && function->counter_count;
    if (counts_entries)
        put_labelled(output, "    Function count: ", function->counters[0]);
    for (size_t i = 0; i < PT_VALUE_KIND_COUNT; i++)
        if (shows_values(listing, function, value_kinds[i].kind))
            put_labelled(output, value_kinds[i].site_count_label,
                         function->site_counts[value_kinds[i].kind]);
    if (listing->with_counts) {
        put_block_counts(output, function, counts_entries);
        put_uniformity(output, function, counts_entries);
    }
    for (size_t i = 0; i < PT_VALUE_KIND_COUNT; i++) {
        if (shows_values(listing, function, value_kinds[i].kind)) {
            pt_put(output, value_kinds[i].values_heading);
            put_values(output, listing->profile, function, value_kinds[i].kind);
        }
    }
}

static void put_below_cutoff(pt_output *output, const pt_function *function) {
    uint64_t sum = 0;
    for (size_t i = 0; i < function->counter_count; i++)
        sum = pt_saturating_add(sum, function->counters[i]);
    pt_put(output, "  ");
    pt_put_string(output, function->name);
    pt_put(output, ": (Max = ");
    pt_put_u64(output, pt_largest_count(function));
    pt_put(output, " Sum = ");
    pt_put_u64(output, sum);
    pt_put(output, ")\n");
}

typedef struct {
    const pt_function_list *listing;
    size_t first_detailed;
} rendering;

static pt_error *render_entries(void *context, size_t task, unsigned worker, pt_output *output) {
    (void)worker;
    const rendering *job = context;
    const pt_function_list *listing = job->listing;
    size_t start = task * FUNCTIONS_PER_TASK;
    size_t end = PT_MIN(start + FUNCTIONS_PER_TASK, listing->entries.count);
    for (size_t i = start; i < end; i++) {
        const pt_function *function = listing->entries.items[i].function;
        if (i == job->first_detailed)
            pt_put(output, "Counters:\n");
        switch (listing->entries.items[i].style) {
        case PT_LIST_DETAILS:
            put_details(output, listing, function);
            break;
        case PT_LIST_AS_TEXT:
            pt_write_text_function(listing->profile, function, output);
            break;
        case PT_LIST_NAME:
            pt_put_string(output, function->name);
            pt_put_char(output, '\n');
            break;
        case PT_LIST_BELOW_CUTOFF:
            put_below_cutoff(output, function);
            break;
        }
    }
    return NULL;
}

pt_error *pt_write_function_list(const pt_function_list *listing, pt_output *output) {
    size_t count = listing->entries.count;
    rendering job = {listing, 0};
    while (job.first_detailed < count &&
           listing->entries.items[job.first_detailed].style != PT_LIST_DETAILS)
        job.first_detailed++;
    return pt_parallel_render(0, (count + FUNCTIONS_PER_TASK - 1) / FUNCTIONS_PER_TASK,
                              render_entries, &job, output);
}

static pt_error *put_statistics(pt_output *output, const pt_function_list *listing,
                                pt_value_kind kind) {
    /* How many sites have each number of values. */
    PT_SCOPED(pt_vector_release) PT_VECTOR(uint64_t) histogram = {0};
    uint64_t site_count = 0;
    uint64_t value_count = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        const pt_function *function = listing->entries.items[i].function;
        if (listing->entries.items[i].style != PT_LIST_DETAILS || pt_function_is_pseudo(function))
            continue;
        for (size_t site = 0; site < function->site_counts[kind]; site++) {
            size_t values = pt_function_sites(function, kind)[site].count;
            while (histogram.count <= values)
                PT_TRY_ALLOC(PT_PUSH(&histogram, 0));
            histogram.items[values]++;
            site_count++;
            value_count += values;
        }
    }
    put_labelled(output, "  Total number of sites: ", site_count);
    put_labelled(output, "  Total number of sites with values: ",
                 histogram.count ? site_count - histogram.items[0] : 0);
    put_labelled(output, "  Total number of profiled values: ", value_count);
    pt_put(output, "  Value sites histogram:\n\tNumTargets, SiteCount\n");
    for (size_t values = 1; values < histogram.count; values++)
        if (histogram.items[values])
            pt_putf(output, "\t%zu, %" PRIu64 "\n", values, histogram.items[values]);
    return NULL;
}

pt_error *pt_write_site_statistics(const pt_function_list *listing, pt_output *output) {
    for (size_t i = 0; i < PT_VALUE_KIND_COUNT; i++) {
        if (listing->with_values[value_kinds[i].kind]) {
            pt_put(output, value_kinds[i].statistics_heading);
            PT_TRY(put_statistics(output, listing, value_kinds[i].kind));
        }
    }
    return NULL;
}
