#include "base/text.h"
#include "profile/summary.h"
#include "report/profile/functions.h"
#include "report/profile/profile.h"

#include <inttypes.h>

typedef struct {
    const pt_function *function;
    uint64_t largest_count;
} ranked_function;

/* What one pass over the functions gathers. */
typedef struct {
    pt_function_list listing;
    pt_summary summary;
    PT_VECTOR(ranked_function) ranking;
    size_t shown_count;
    size_t below_cutoff_count;
} survey;

static void survey_free(survey *found) {
    PT_VECTOR_FREE(&found->listing.entries);
    PT_VECTOR_FREE(&found->ranking);
    pt_summary_free(&found->summary);
}

static bool list(survey *found, const pt_function *function, pt_function_style style) {
    found->shown_count += style == PT_LIST_DETAILS;
    return PT_PUSH(&found->listing.entries, (pt_listed_function){function, style});
}

/* False if out of memory. */
static bool survey_function(survey *found, const pt_show_settings *settings,
                            const pt_function *function) {
    bool selected =
        settings->all_functions ||
        (*settings->function && pt_contains(function->name, pt_string_of(settings->function)));
    if (selected && settings->as_text)
        return list(found, function, PT_LIST_AS_TEXT);
    if (settings->covered)
        return !pt_largest_count(function) || list(found, function, PT_LIST_NAME);
    if (!pt_summary_add(&found->summary, function))
        return false;

    if (!pt_function_is_pseudo(function)) {
        if (settings->value_cutoff && pt_largest_count(function) < settings->value_cutoff) {
            found->below_cutoff_count++;
            return !settings->list_below_cutoff || list(found, function, PT_LIST_BELOW_CUTOFF);
        }
        if (settings->list_below_cutoff)
            return true;
        if ((settings->top_count || settings->hot_functions) &&
            !PT_PUSH(&found->ranking, (ranked_function){function, pt_largest_count(function)}))
            return false;
    }
    return !selected || list(found, function, PT_LIST_DETAILS);
}

static void put_totals(pt_output *output, const survey *found, const pt_show_settings *settings) {
    uint64_t variant = found->listing.profile->variant;
    if (variant & PT_VARIANT_IR)
        pt_putf(output,
                "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
                (variant & PT_VARIANT_ENTRY_FIRST) != 0, (variant & PT_VARIANT_LOOP_ENTRIES) != 0);
    else
        pt_put(output, "Instrumentation level: Front-end\n");
    if (settings->all_functions || *settings->function)
        pt_putf(output, "Functions shown: %zu\n", found->shown_count);

    const pt_summary *summary = &found->summary;
    pt_putf(output, "Total functions: %" PRIu64 "\n", summary->function_count);
    pt_putf(output, "Maximum function count: %" PRIu64 "\n", summary->max_function_count);
    pt_putf(output, "Maximum internal block count: %" PRIu64 "\n", summary->max_internal_count);
    pt_putf(output, "Total number of blocks: %" PRIu64 "\n", summary->counter_count);
    pt_putf(output, "Total count: %" PRIu64 "\n", summary->total);
    if (settings->value_cutoff) {
        pt_putf(output, "Number of functions with maximum count (< %" PRIu64 "): %zu\n",
                settings->value_cutoff, found->below_cutoff_count);
        pt_putf(output, "Number of functions with maximum count (>= %" PRIu64 "): %" PRIu64 "\n",
                settings->value_cutoff, summary->function_count - found->below_cutoff_count);
    }
}

/* Equals stay in file order. */
static int compare_hottest_first(const void *left, const void *right) {
    const ranked_function *a = left;
    const ranked_function *b = right;
    int order = PT_COMPARE(b->largest_count, a->largest_count);
    return order ? order : PT_COMPARE(a->function, b->function);
}

static void put_top_functions(pt_output *output, const survey *found, uint64_t top_count) {
    pt_putf(output, "Top %" PRIu64 " functions with the largest internal block counts: \n",
            top_count);
    for (size_t i = 0; i < found->ranking.count && i < top_count; i++) {
        pt_put(output, "  ");
        pt_put_string(output, found->ranking.items[i].function->name);
        pt_put(output, ", max count = ");
        pt_put_u64(output, found->ranking.items[i].largest_count);
        pt_put_char(output, '\n');
    }
}

typedef struct {
    const uint32_t *items;
    size_t count;
} cutoff_range;

static cutoff_range cutoffs_of(const pt_show_settings *settings) {
    return settings->cutoffs.count
               ? (cutoff_range){settings->cutoffs.items, settings->cutoffs.count}
               : (cutoff_range){pt_default_cutoffs, PT_DEFAULT_CUTOFF_COUNT};
}

static pt_error *put_hot_functions(pt_output *output, survey *found,
                                   const pt_show_settings *settings) {
    /* As in a compiler, the threshold comes from the summary's first cutoff that is high enough. */
    cutoff_range cutoffs = cutoffs_of(settings);
    size_t first = 0;
    while (first < cutoffs.count && cutoffs.items[first] < settings->hot_cutoff)
        first++;
    uint32_t cutoff = first < cutoffs.count ? cutoffs.items[first] : (uint32_t)settings->hot_cutoff;
    pt_cutoff hot;
    PT_TRY(pt_summary_cutoffs(&found->summary, &cutoff, 1, &hot));

    pt_putf(output, "# Hot count threshold: %" PRIu64 "\n", hot.min_count);
    for (size_t i = 0; i < found->ranking.count; i++) {
        if (found->ranking.items[i].largest_count < hot.min_count)
            break;
        pt_put_string(output, found->ranking.items[i].function->name);
        pt_put_char(output, '\n');
    }
    return NULL;
}

static pt_error *put_detailed_summary(pt_output *output, pt_summary *summary,
                                      cutoff_range cutoffs) {
    PT_SCOPED(pt_free_pointer) pt_cutoff *rows = calloc(cutoffs.count, sizeof *rows);
    PT_TRY_ALLOC(rows);
    PT_TRY(pt_summary_cutoffs(summary, cutoffs.items, cutoffs.count, rows));
    pt_put(output, "Detailed summary:\n");
    for (const pt_cutoff *row = rows; row < rows + cutoffs.count; row++) {
        /* Single precision, because that decides llvm-profdata's last digits. */
        float of_blocks =
            100.0F * (float)row->counter_count / (float)PT_MAX(summary->counter_count, 1);
        float of_total = 100.0F * (float)row->cutoff / (float)PT_CUTOFF_SCALE;
        pt_putf(output,
                "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
                " account for %g%% of the total counts.\n",
                row->counter_count, (double)of_blocks, row->min_count, (double)of_total);
    }
    return NULL;
}

static void put_binary_ids(pt_output *output, const pt_profile *profile) {
    if (profile->binary_ids.count || profile->form == PT_FORM_INDEXED)
        pt_put(output, "Binary IDs: \n");
    for (size_t i = 0; i < profile->binary_ids.count; i++) {
        pt_put_hex(output, profile->binary_ids.items[i]);
        pt_put_char(output, '\n');
    }
}

static void put_traces(pt_output *output, const pt_profile *profile) {
    pt_putf(output, "Temporal Profile Traces (samples=%zu seen=%" PRIu64 "):\n",
            profile->traces.count, profile->traces_seen);
    for (size_t i = 0; i < profile->traces.count; i++) {
        const pt_trace *trace = &profile->traces.items[i];
        pt_putf(output, "  Temporal Profile Trace %zu (weight=%" PRIu64 " count=%zu):\n", i,
                trace->weight, trace->length);
        for (size_t step = 0; step < trace->length; step++) {
            pt_put(output, "    ");
            pt_put_string(output, pt_profile_name(profile, trace->name_md5s[step]));
            pt_put_char(output, '\n');
        }
    }
}

static pt_error *put_whole(pt_output *output, survey *found, const pt_show_settings *settings) {
    const pt_profile *profile = found->listing.profile;
    put_totals(output, found, settings);
    PT_SORT(&found->ranking, compare_hottest_first);
    if (settings->top_count)
        put_top_functions(output, found, settings->top_count);
    if (settings->hot_functions)
        PT_TRY(put_hot_functions(output, found, settings));
    if (found->shown_count)
        PT_TRY(pt_write_site_statistics(&found->listing, output));
    if (settings->detailed_summary)
        PT_TRY(put_detailed_summary(output, &found->summary, cutoffs_of(settings)));
    if (settings->binary_ids)
        put_binary_ids(output, profile);
    /* For a raw profile, llvm-profdata prints the whole version word with its flags. */
    if (settings->version)
        pt_putf(output, "Profile version: %" PRIu64 "\n",
                profile->version | (profile->form == PT_FORM_RAW ? profile->variant : 0));
    if (settings->traces)
        put_traces(output, profile);
    return NULL;
}

pt_error *pt_show_profile(const pt_profile *profile, const pt_show_settings *settings,
                          pt_output *output) {

    bool is_ir = profile->variant & PT_VARIANT_IR;

    PT_SCOPED(survey_free) survey found = {
        .listing = {.profile = profile, .with_counts = settings->counts}};
    memcpy(found.listing.with_values, settings->values, sizeof settings->values);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (!is_ir ||
            pt_function_is_context_sensitive(profile, function) == settings->context_sensitive)
            PT_TRY_ALLOC(survey_function(&found, settings, function));
    }

    if (settings->list_below_cutoff && !settings->as_text)
        pt_putf(output, "The list of functions with the maximum counter less than %" PRIu64 ":\n",
                settings->value_cutoff);
    if (settings->as_text && is_ir)
        pt_put(output, ":ir\n");
    PT_TRY(pt_write_function_list(&found.listing, output));
    return settings->as_text || settings->covered ? NULL : put_whole(output, &found, settings);
}
