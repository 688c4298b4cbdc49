/* What `show`, `overlap`, `order` and `check` print. */
#ifndef PT_REPORT_PROFILE_PROFILE_H
#define PT_REPORT_PROFILE_PROFILE_H

#include "base/messenger.h"
#include "profile/analysis/order.h"
#include "profile/analysis/overlap.h"
#include "profile/analysis/staleness.h"

typedef enum { PT_SHOW_TEXT, PT_SHOW_JSON, PT_SHOW_YAML } pt_show_format;

typedef PT_VECTOR(uint32_t) pt_cutoff_list;

typedef struct {
    /* Which functions. */
    bool all_functions;
    const char *function; /* part of a name; "" for none */
    bool context_sensitive;
    uint64_t value_cutoff;
    bool list_below_cutoff;
    bool covered;

    /* What about each. */
    bool as_text;
    bool counts;
    bool values[PT_VALUE_KIND_COUNT];

    /* What about the whole. */
    uint64_t top_count;
    bool hot_functions;
    uint64_t hot_cutoff;
    bool detailed_summary;
    pt_cutoff_list cutoffs; /* ascending; empty for the usual ones */
    bool binary_ids;
    bool version;
    bool traces;

    /* For debug info. */
    int format; /* a pt_show_format */
    bool symbol_list;
    uint64_t max_warnings;
} pt_show_settings;

pt_error *pt_show_profile(const pt_profile *profile, const pt_show_settings *settings,
                          pt_output *output);
pt_error *pt_show_debug_info(const char *path, const pt_show_settings *settings,
                             const pt_messenger *messenger, pt_output *output);

/* Suits pt_overlap_options.report. */
void pt_put_function_overlap(void *output, const pt_function *function, const pt_overlap *overlap);
void pt_put_program_overlap(pt_output *output, const pt_overlap *overlap, const char *base_path,
                            const char *test_path);

/* `page_fault_area` is NULL if no traces were held out. */
void pt_put_function_order(pt_output *output, const pt_profile *profile,
                           const pt_function_order *order, const uint64_t *page_fault_area);

/* Names the `top_count` hottest stale functions. */
void pt_put_staleness(pt_output *output, const char *path, const pt_staleness *found,
                      uint64_t top_count);

#endif
