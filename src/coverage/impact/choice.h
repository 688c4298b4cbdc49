/* Questions to an index of tests. Each adds the tests that answer it to a choice. */
#ifndef PT_COVERAGE_IMPACT_CHOICE_H
#define PT_COVERAGE_IMPACT_CHOICE_H

#include "coverage/select/changes.h"
#include "coverage/tests/index.h"

typedef struct {
    const pt_test_index *index;
    const char **reasons;       /* by test: why it was first chosen, or NULL */
    const char *reason_for_all; /* set if a change selects every test, known or not */
    pt_arena arena;
} pt_test_choice;

/* Free `choice`, which starts zeroed, after a failure too. */
pt_error *pt_choice_start(pt_test_choice *choice, const pt_test_index *index);

static inline void pt_choice_free(pt_test_choice *choice) { pt_arena_free(&choice->arena); }

static inline bool pt_is_chosen(const pt_test_choice *choice, size_t test) {
    return *choice->index->tests.items[test].name &&
           (choice->reason_for_all || choice->reasons[test]);
}

/* `reason` must last as long as the choice. */
void pt_choose_set(pt_test_choice *choice, pt_test_set tests, const char *reason);

/* The tests of the sites of one kind that touch the lines. Returns whether there is such a site. */
bool pt_choose_sites(pt_test_choice *choice, const pt_site_list *list, pt_site_kind kind,
                     pt_line_range lines, const char *reason);

/* Those that ran any of the lines, as the latest of the `count` versions numbers them. */
pt_error *pt_choose_lines(pt_test_choice *choice, const pt_tested_file *versions, size_t count,
                          pt_line_range lines, const char *reason, bool *has_code);

/* Those that the changes can affect, and those that failed or of which too little is known. */
typedef struct {
    const pt_changes *changes;
    const char *root;          /* where the index's relative paths lead now */
    const pt_words *ignored;   /* globs */
    const pt_words *own_files; /* such as the diff itself, which are no changes */
    bool is_working_tree;      /* the changes lead to the sources as they are now */
} pt_impact_options;

pt_error *pt_choose_affected(pt_test_choice *choice, const pt_impact_options *options);

typedef PT_VECTOR(uint32_t) pt_test_order;

/* Says whether a source's lines are to be covered. */
typedef bool pt_path_test(const void *context, const char *path);

/*
 * Appends, best first, a small and quick set of the chosen tests that covers all the lines and
 * branch outcomes that they do.
 */
pt_error *pt_find_minimal_tests(const pt_test_choice *choice, pt_path_test *counts,
                                const void *context, pt_test_order *order);

typedef struct {
    const char *path;
    pt_line_range lines;
} pt_source_range;

typedef PT_VECTOR(pt_source_range) pt_source_ranges;

/* Appends the lines that `test` ran and no other test did. */
pt_error *pt_find_unique_lines(const pt_test_index *index, uint32_t test, pt_source_ranges *ranges);

#endif
