/* Finds the one path of a source that binaries and other inputs may spell in several ways. */
#ifndef PT_COVERAGE_SELECT_LOCATE_H
#define PT_COVERAGE_SELECT_LOCATE_H

#include "base/map.h"
#include "coverage/select/project.h"
#include "os/system/lock.h"

typedef struct {
    pt_map index; /* by a hash of the key */
    pt_words values;
} pt_path_cache;

typedef struct {
    const char *given;
    size_t answer; /* an index into `answers` */
} pt_path_guess;

typedef struct {
    const pt_project *project;
    pt_mutex lock;
    pt_path_cache answers, real_folders;
    pt_path_cache spellings; /* the first, of files that have no real path in the project */
    pt_path_cache by_name;   /* all files of the project, once they are needed */
    /* Absolute paths from elsewhere that were taken for files of the project. */
    PT_VECTOR(pt_path_guess) guesses;
    bool has_walked;
    bool has_local_source; /* some path led into the project as it stood */
    bool ignores_case;     /* paths in the project may have come from Windows */
    pt_arena arena;
} pt_locator;

static inline pt_locator pt_locator_of(const pt_project *project) {
    return (pt_locator){.project = project, .lock = PT_MUTEX_INITIALIZER};
}

/*
 * Follows links, and looks in the project for a path that leads nowhere, as after a prefix map or
 * from another machine. `*found` lasts as long as the locator. Thread-safe.
 */
pt_error *pt_locate_source(pt_locator *locator, const char *path, const char **found);

/* Appends the files whose paths in the project end with `tail`, as those paths. Not thread-safe. */
pt_error *pt_list_files_ending(pt_locator *locator, const char *tail, pt_words *paths);

/* Whether the next would find anything. */
bool pt_is_doubtful_guess(const pt_locator *locator, const char *path);

/*
 * In a project that was built in place, a path from elsewhere whose mapping does not fit `path` is
 * another project's file. True if one was taken for `path`, and no longer is.
 */
bool pt_withdraw_guesses(pt_locator *locator, const char *path);

void pt_locator_free(pt_locator *locator);

#endif
