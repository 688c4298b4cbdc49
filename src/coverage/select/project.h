/* Where the user's project is, and which sources are its own. */
#ifndef PT_COVERAGE_SELECT_PROJECT_H
#define PT_COVERAGE_SELECT_PROJECT_H

#include "coverage/coverage.h"

/* Folders are absolute and end with a slash. */
typedef struct {
    const char *current_folder;
    const char *root;      /* as the shell spells it, like compilers do */
    const char *real_root; /* without symbolic links */
    bool root_is_known;    /* otherwise it is just the current folder */
    pt_arena arena;
} pt_project;

/* With a NULL `root`, the project is the checkout that holds the current folder. */
pt_error *pt_project_locate(pt_project *project, const char *root);
void pt_project_free(pt_project *project);

bool pt_project_contains(const pt_project *project, const char *path);

/* Whether `path` belongs to the system, a toolchain, a package manager or a vendored library. */
bool pt_is_dependency(const pt_project *project, const char *path);

/* Whether it is such a file, but kept in the project. */
bool pt_is_vendored(const pt_project *project, const char *path);

/* The folder that a report's paths are relative to. NULL if out of memory. */
const char *pt_project_base(pt_project *project, const pt_coverage *coverage);

#endif
