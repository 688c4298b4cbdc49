/* Which source files count, judged by their paths. */
#ifndef PT_COVERAGE_SELECT_SELECTION_H
#define PT_COVERAGE_SELECT_SELECTION_H

#include "base/pattern.h"
#include "coverage/select/project.h"
#include "coverage/select/rust_tests.h"

/* As the user gives them. Zero is the default for everything. */
typedef struct {
    pt_words included, excluded; /* globs */
    pt_words ignored;            /* regular expressions */
    bool all_sources;
} pt_selection_settings;

typedef struct {
    const pt_selection_settings *settings;
    const pt_project *project;
    bool include_tests;
    bool is_confined; /* to the project's folder */
    /* What the build system says, as globs over real paths. */
    pt_words generated, tests;

    pt_patterns ignored;
    pt_test_modules test_modules;
    pt_arena arena;
} pt_selection;

/* Compiles the expressions, once the first three fields are set. Free it after a failure too. */
pt_error *pt_selection_prepare(pt_selection *selection);
void pt_selection_free(pt_selection *selection);

typedef enum {
    PT_FILE_COUNTS,
    PT_FILE_IS_FOREIGN, /* a dependency's, or generated */
    PT_FILE_IS_OUTSIDE, /* the project */
    PT_FILE_IS_EXCLUDED,
} pt_file_verdict;

#define PT_TEST_TARGET_REASON "a test, bench, example or build script"

/* Thread-safe, unlike the next. */
bool pt_is_foreign(const pt_selection *selection, const char *path);

/*
 * `*reason` is set for PT_FILE_IS_EXCLUDED, and lasts as long as the selection. A file that
 * `was_judged` by an earlier report is left out only by the user's globs and expressions.
 */
pt_error *pt_judge_file(pt_selection *selection, const char *path, bool was_judged,
                        pt_file_verdict *verdict, const char **reason);

/* A relative glob is taken from the project's root and from the current folder. */
bool pt_project_glob_matches(const pt_project *project, const char *glob, const char *path);

#endif
