/* Finds the one path of a source that binaries and other inputs may spell in several ways. */
#ifndef PT_COVERAGE_SELECT_LOCATE_H
#define PT_COVERAGE_SELECT_LOCATE_H

#include "base/map.h"
#include "coverage/select/project.h"

#include <pthread.h>

typedef struct {
    pt_map index; /* by a hash of the key */
    pt_words values;
} pt_path_cache;

typedef struct {
    const pt_project *project;
    pthread_mutex_t lock;
    pt_path_cache answers, real_folders;
    pt_path_cache spellings; /* the first, of files that have no real path in the project */
    pt_path_cache by_name;   /* all files of the project, once they are needed */
    bool has_walked;
    pt_arena arena;
} pt_locator;

static inline pt_locator pt_locator_of(const pt_project *project) {
    return (pt_locator){.project = project, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/*
 * Follows links, and looks in the project for a path that leads nowhere, as after a prefix map or
 * from another machine. `*found` lasts as long as the locator. Thread-safe.
 */
pt_error *pt_locate_source(pt_locator *locator, const char *path, const char **found);

void pt_locator_free(pt_locator *locator);

#endif
