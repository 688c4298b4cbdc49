/* What a source listing shows, in text or HTML. */
#ifndef PT_REPORT_LISTING_OPTIONS_H
#define PT_REPORT_LISTING_OPTIONS_H

#include "base/output.h"
#include "coverage/source.h"
#include "coverage/view.h"

typedef enum { PT_BRANCHES_HIDDEN, PT_BRANCHES_AS_COUNTS, PT_BRANCHES_AS_PERCENT } pt_branch_style;

typedef struct {
    bool line_counts, region_counts, expansions, instantiations, mcdc;
    bool unrun_vectors; /* MC/DC tables have a part for them, even if it is empty */
    pt_branch_style branches;
    bool explains_misses; /* text only: says what each branch and decision lacks */
    bool binary_counts;   /* 1 for every count above zero */
    bool only_functions;  /* a function filter is in force: list file->functions, not whole files */
    bool colors;          /* text only */

    /* The columns of summary tables. */
    bool region_summary, branch_summary, mcdc_summary, instantiation_summary;
    bool hides_function_summary;
    bool directory_coverage;

    unsigned tab_size;
    double high_watermark, low_watermark; /* percentages */
    const char *title;                    /* or NULL */
    const char *created_time;             /* "2027-01-31 23:59", or NULL */

    const struct pt_result *result; /* for the index of an HTML report; NULL for `cov` */

    /* Both are optional, and are called from many threads. */
    void *context;
    void (*put_name)(void *context, const pt_coverage_function *function, pt_output *output);
    /* A source file is missing or has changed; the listing goes on. Takes over `problem`. */
    void (*warn)(void *context, pt_error *problem);
} pt_listing_options;

/* The function's name for people, not escaped. */
static inline void pt_put_function_name(pt_output *output, const pt_listing_options *options,
                                        const pt_coverage_function *function) {
    if (options->put_name)
        options->put_name(options->context, function, output);
    else
        pt_put_string(output, function->name);
}

static inline void pt_listing_warn(const pt_listing_options *options, pt_error *problem) {
    if (options->warn)
        options->warn(options->context, problem);
    else
        pt_error_free(problem);
}

/*
 * Reads the source of the file in `view`, which holds its segments. Warns if the file no longer
 * fits its mapping; if it cannot be read, warns and returns false.
 */
bool pt_read_listed_source(const pt_listing_options *options, const pt_view *view,
                           pt_source_text *source);

/*
 * Where the page of a source file goes: "coverage/" and `source_path`, without "." and ".." parts
 * so that it cannot leave the output folder, and `extension`. Appends it to `output` with a NUL.
 */
void pt_put_page_path(pt_output *output, const char *source_path, const char *extension);

#endif
