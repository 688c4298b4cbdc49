/* Questions to the index of tests that a snapshot holds, or that the runs in a folder have left. */
#ifndef PT_WORKFLOW_TESTS_H
#define PT_WORKFLOW_TESTS_H

#include "coverage/impact/choice.h"
#include "workflow/report/settings.h"

/* Zero is the default for everything. With no question, all tests answer. */
typedef struct {
    pt_words snapshots; /* later ones replace the tests of earlier ones; none for the last run */
    pt_words places;    /* FILE, FILE:LINE or FILE:FIRST-LAST */
    pt_words functions;
    bool minimal;
    const pt_changes *changes; /* those that the settings ask for, if they are loaded already */
} pt_test_question;

typedef struct {
    pt_test_index index;
    pt_test_choice choice;
    pt_test_order order; /* the tests that answer */
    pt_project project;
    const char *root;   /* where the index's relative paths lead now */
    bool is_of_changes; /* so tests that the index lacks belong to the answer too */
} pt_test_answer;

void pt_test_answer_free(pt_test_answer *answer);

/* Fills in the index and the project of a zeroed `answer`. Free it after a failure too. */
pt_error *pt_load_tests(const pt_words *snapshots, const pt_report_settings *settings,
                        pt_test_answer *answer);

/* Then fills in the rest. Of `settings`, the diff and the choice of sources apply. */
pt_error *pt_ask_tests(const pt_test_question *question, const pt_report_settings *settings,
                       const pt_messenger *messenger, pt_test_answer *answer);

/* Or appends the lines that only `test` ran. No other question may go with that. */
pt_error *pt_ask_for_unique_lines(const pt_test_question *question,
                                  const pt_report_settings *settings, const pt_test_index *index,
                                  const char *test, pt_source_ranges *ranges);

/* Where a run's folder keeps the index of all its runs. NULL if out of memory. */
const char *pt_kept_tests_path(const char *folder, pt_arena *arena);

/* Adds `tests` to that index, and uses them up. */
pt_error *pt_keep_tests(const char *folder, pt_test_index *tests, const pt_messenger *messenger);

#endif
