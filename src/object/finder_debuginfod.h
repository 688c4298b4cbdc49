/* The debuginfod client. Its library takes 7 ms to load, so that waits until it is needed. */
#ifndef PT_OBJECT_FINDER_DEBUGINFOD_H
#define PT_OBJECT_FINDER_DEBUGINFOD_H

#include "base/bytes.h"
#include "base/error.h"

typedef struct pt_debuginfod pt_debuginfod;

typedef enum { PT_DEBUGINFOD_EXECUTABLE, PT_DEBUGINFOD_DEBUG_INFO } pt_debuginfod_artifact;

/* Whether the user has named a server. */
bool pt_debuginfod_is_configured(void);

/*
 * Downloads into debuginfod's cache. `*client` starts as NULL and is set on first use. `*path` is
 * NULL if no server knows the id; free it with free.
 */
pt_error *pt_debuginfod_fetch(pt_debuginfod **client, pt_bytes build_id,
                              pt_debuginfod_artifact artifact, char **path);

void pt_debuginfod_free(pt_debuginfod *client);

#endif
