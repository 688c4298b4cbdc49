/* What `show` prints about single functions. */
#ifndef PT_REPORT_PROFILE_FUNCTIONS_H
#define PT_REPORT_PROFILE_FUNCTIONS_H

#include "base/output.h"
#include "profile/profile.h"

typedef enum {
    PT_LIST_DETAILS,
    PT_LIST_AS_TEXT,      /* in the text profile format */
    PT_LIST_NAME,         /* for --covered */
    PT_LIST_BELOW_CUTOFF, /* with its largest count and its sum */
} pt_function_style;

typedef struct {
    const pt_function *function;
    pt_function_style style;
} pt_listed_function;

typedef struct {
    const pt_profile *profile;
    PT_VECTOR(pt_listed_function) entries;
    /* What the details include. */
    bool with_counts;
    bool with_values[PT_VALUE_KIND_COUNT];
} pt_function_list;

pt_error *pt_write_function_list(const pt_function_list *listing, pt_output *output);

/* Counts the value sites of the functions that were listed in detail. */
pt_error *pt_write_site_statistics(const pt_function_list *listing, pt_output *output);

uint64_t pt_largest_count(const pt_function *function);

#endif
