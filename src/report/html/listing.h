/* Source code in HTML, with what ran and what did not marked in place. */
#ifndef PT_REPORT_HTML_LISTING_H
#define PT_REPORT_HTML_LISTING_H

#include "coverage/source.h"
#include "coverage/totals.h"
#include "report/listing_options.h"

/* Macros that are nested deeper than this are not unfolded. */
enum { PT_HTML_DEPTH_LIMIT = 32 };

typedef enum {
    PT_LABEL_BRANCH,         /* the two outcomes, after the condition */
    PT_LABEL_MACRO_BRANCHES, /* how many outcomes inside one macro use were taken */
    PT_LABEL_CONDITION,      /* "C2", before a condition of an MC/DC decision */
} pt_html_label_kind;

/* A small note inside a line. */
typedef struct {
    pt_position at;
    pt_html_label_kind kind;
    bool missed;
    uint32_t order; /* keeps labels at one position in the order they were made */
    union {
        const pt_branch *branch;
        pt_ratio outcomes;
        uint32_t condition;
    };
} pt_html_label;

/* One listing: a file, a function or a macro's body. The lists are in order of position. */
typedef struct {
    const pt_source_text *source;
    pt_view view;
    pt_merged_branches branches;
    PT_VECTOR(pt_html_label) labels;
} pt_html_listing;

/* One thread's state. Set the first two fields and zero the rest; it is reused for each file. */
typedef struct {
    const pt_coverage *coverage;
    const pt_listing_options *options;

    pt_output *output;
    const pt_source_file *file;
    pt_string id_prefix; /* line 12 gets the id PREFIX12 */
    uint32_t last_id;    /* functions that are listed one by one may share lines */
    pt_output name;
    pt_source_text source;
    pt_html_listing listings[PT_HTML_DEPTH_LIMIT]; /* by depth of nesting */
} pt_html_writer;

/* file.c: everything on a file's page below the top bar. Also gives the file's totals. */
pt_error *pt_html_put_file(pt_html_writer *writer, const pt_source_file *file, pt_totals *totals);
void pt_html_writer_free(pt_html_writer *writer);

/* line.c */
void pt_html_put_count(pt_output *output, const pt_listing_options *options, uint64_t count);
void pt_html_put_line(pt_html_writer *writer, const pt_html_listing *listing, const pt_line *line,
                      const pt_html_label *labels, size_t label_count, bool has_id);

/*
 * labels.c: fills in a listing's branches and labels from its view, whose decisions it sorts.
 */
pt_error *pt_html_find_labels(pt_html_listing *listing, const pt_listing_options *options,
                              bool is_whole_file);

/*
 * decision.c. How many of `count` decisions are instantiations of the same one as the first.
 */
size_t pt_html_decision_run(const pt_decision_use *decisions, size_t count);

/* One condition over such a run: nothing to cover, not covered, or covered by any. */
pt_ratio pt_html_condition_ratio(const pt_decision_use *run, size_t count, uint32_t condition);

/* The test vectors of such a run, folded away. */
void pt_html_put_decision(pt_html_writer *writer, const pt_decision_use *run, size_t count);

/* line.c: the function's name for people, escaped. */
void pt_html_put_name(pt_html_writer *writer, const pt_coverage_function *function);

#endif
