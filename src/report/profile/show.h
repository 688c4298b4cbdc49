/* The two things that `show` can describe: a profile, or the instrumentation in debug info. */
#ifndef PT_REPORT_PROFILE_SHOW_H
#define PT_REPORT_PROFILE_SHOW_H

#include "base/output.h"
#include "base/vector.h"
#include "format/variant.h"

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

pt_error *pt_show_profile(const char *path, const pt_show_settings *settings, pt_output *output);
pt_error *pt_show_debug_info(const char *path, const pt_show_settings *settings, pt_output *output);

#endif
