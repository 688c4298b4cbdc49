/* Source code in HTML, with what ran and what did not marked in place. */
#ifndef PT_REPORT_HTML_LISTING_H
#define PT_REPORT_HTML_LISTING_H

#include "base/map.h"
#include "coverage/totals.h"
#include "report/missing.h"
#include "report/result.h"

/* Macros that are nested deeper than this are not unfolded. */
enum { PT_HTML_DEPTH_LIMIT = 32 };

typedef enum {
    PT_LABEL_BRANCH,         /* the two outcomes, after the condition */
    PT_LABEL_MACRO_BRANCHES, /* how many outcomes inside one macro use were taken */
    PT_LABEL_CONDITION,      /* "C2", before a condition of an MC/DC decision */
    PT_LABEL_MACRO,          /* opens the fold of a macro use */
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
        uint32_t use_column;
    };
} pt_html_label;

/* A part of a function with all the macros in it, as a fold shows it. */
typedef struct {
    const pt_coverage_function *function;
    uint32_t part;
    uint64_t key; /* equal if the listings are */
    bool has_miss;
    bool has_flow; /* it is more than straight code */
} pt_html_fold;

typedef struct {
    const pt_region *use;
    pt_html_fold fold;
    bool is_one_of_several; /* other instantiations have this use too */
} pt_html_macro;

/* One listing: a file, a function or a macro's body. The lists are in order of position. */
typedef struct {
    const pt_source_text *source;
    const pt_coverage_function *function; /* NULL for a file */
    uint32_t part;
    pt_view view;
    pt_merged_branches branches;
    pt_placed_decisions decisions;
    PT_VECTOR(pt_html_macro) macros;
    PT_VECTOR(pt_html_label) labels;
    pt_arena arena;
} pt_html_listing;

/* One thread's state. Set the first two fields and zero the rest; it is reused for each file. */
typedef struct {
    const pt_coverage *coverage;
    const pt_listing_options *options;

    pt_output *output;
    pt_output *search_rows; /* receives a JSON array for each function, unless it is NULL */
    const pt_source_file *file;
    const pt_file_change *change; /* against the baseline, or NULL */
    pt_string id_prefix;          /* line 12 gets the id PREFIX12 */
    uint32_t last_id;             /* functions that are listed one by one may share lines */
    pt_map bodies;                /* the number of each fold's listing that the file has written */
    pt_map seen;                  /* scratch space */
    PT_VECTOR(pt_function_group) groups; /* those of `file`, with the instantiations to list */
    PT_VECTOR(const pt_coverage_function *) instantiations;
    pt_output name;
    pt_source_text source;
    pt_html_listing listings[PT_HTML_DEPTH_LIMIT]; /* by depth of nesting */
} pt_html_writer;

/* Writes the listing of a function's part, at some depth of nesting. */
typedef pt_error *pt_html_part_writer(pt_html_writer *writer, unsigned depth,
                                      const pt_coverage_function *function, uint32_t part);

/* How far each list of a listing has been written. */
typedef struct {
    pt_html_writer *writer;
    unsigned depth;
    pt_html_listing *listing;
    pt_html_part_writer *put_part; /* for the folds */
    pt_line_walk lines;
    size_t label, branch, decision, macro, group, exclusion;
    uint32_t next_details; /* nothing stands under the lines before this one */
} pt_html_walk;

static inline pt_explainer pt_html_explainer(const pt_html_walk *walk) {
    return (pt_explainer){walk->writer->output, walk->listing->view.file, walk->listing->source,
                          true, walk->listing->part != PT_MAIN_PART};
}

/* `report` lets every instantiation be opened. In `cov`, an option decides. */
static inline bool pt_html_has_instantiations(const pt_listing_options *options) {
    return options->instantiations || options->result;
}

static inline void pt_html_prefetch_name(const pt_coverage_function *function) {
    for (size_t at = 0; at < function->name.size; at += 64)
        pt_prefetch(function->name.data + at);
    if (function->name.size)
        pt_prefetch(function->name.data + function->name.size - 1);
}

/* file.c: everything on a file's page below the top bar. Also gives the file's totals. */
pt_error *pt_html_put_file(pt_html_writer *writer, const pt_source_file *file, pt_totals *totals);
void pt_html_writer_free(pt_html_writer *writer);

/* functions.c. A name lasts until the next is asked for. */
pt_string pt_html_name_of(pt_html_writer *writer, const pt_coverage_function *function);
void pt_html_put_name(pt_html_writer *writer, const pt_coverage_function *function);
size_t pt_html_count_that_ran(const pt_function_group *group);
void pt_html_put_function_list(pt_html_writer *writer, const pt_totals *totals);

/* instantiations.c: fills in the groups from the file. */
pt_error *pt_html_find_instantiations(pt_html_writer *writer);

/* line.c */
void pt_html_put_count(pt_output *output, const pt_listing_options *options, uint64_t count);
void pt_html_put_line(pt_html_writer *writer, const pt_html_listing *listing, const pt_line *line,
                      const pt_html_label *labels, size_t label_count, bool has_id);

/* labels.c: fills in a listing's branches, decisions and labels, from its view and macros. */
pt_error *pt_html_find_labels(pt_html_listing *listing, const pt_listing_options *options);

/* folds.c: fills in a listing's macros from its view. */
pt_error *pt_html_find_macros(pt_html_writer *writer, pt_html_listing *listing);

/* What stands under a line, from notes.c, decision.c and folds.c. */
pt_error *pt_html_put_notes(pt_html_walk *walk, const pt_line *line);
pt_error *pt_html_put_decisions(pt_html_walk *walk, const pt_line *line);
pt_error *pt_html_put_folds(pt_html_walk *walk, uint32_t line);

#endif
