#ifndef PT_OS_CACHE_H
#define PT_OS_CACHE_H

#include "base/arena.h"
#include "base/error.h"

/* The absolute path of our folder in the user's cache. It may not exist yet. */
pt_error *pt_cache_folder(pt_arena *arena, const char **path);

#endif
