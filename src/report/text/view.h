/* The listing of one file, with what is nested under its lines. Private to the text report. */
#ifndef PT_REPORT_TEXT_VIEW_H
#define PT_REPORT_TEXT_VIEW_H

#include "os/parallel.h"
#include "report/listing_options.h"
#include "report/missing.h"

/* One per thread. Set the first two fields and zero the rest. */
typedef struct {
    PT_CACHE_LINE_GAP;
    const pt_coverage *coverage;
    const pt_listing_options *options;
    pt_output *output;
    pt_source_text source;
    PT_VECTOR(struct pt_text_level *) levels; /* scratch space for each depth of nesting */
    pt_output name, clean_name;
    pt_merged_branches branches; /* of the file, to explain its misses */
    pt_placed_decisions decisions;
    size_t next_branch, next_decision;
} pt_text_printer;

void pt_text_printer_free(pt_text_printer *printer);

/* Prepares to list `file`. `*is_listable` is false if it has no code or cannot be read. */
pt_error *pt_text_open_file(pt_text_printer *printer, const pt_source_file *file,
                            bool *is_listable);

/* Lists that file, or only its functions if the options say so. */
pt_error *pt_text_put_file(pt_text_printer *printer, bool with_path, pt_output *output);

/* The pieces of a listing, in details.c. */

enum { PT_SHORT_COUNT_SIZE = PT_U64_DIGITS };

/* A count in at most five characters, such as "12.3k". Returns the end. */
char *pt_format_short_count(char *at, uint64_t count);

static inline uint64_t pt_shown_count(const pt_text_printer *printer, uint64_t count) {
    return printer->options->binary_counts ? count != 0 : count;
}

/* The bars that start a line at some depth of nesting. */
void pt_text_put_margin(const pt_text_printer *printer, unsigned depth);
void pt_text_put_branch(const pt_text_printer *printer, const pt_branch *branch, unsigned depth);
void pt_text_put_decision(const pt_text_printer *printer, const pt_decision *decision,
                          unsigned depth);

/* Says what the branches and decisions of `line` lack. Lines come in order. */
pt_error *pt_text_explain_misses(pt_text_printer *printer, const pt_source_file *file,
                                 const pt_line *line);

#endif
