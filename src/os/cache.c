#include "os/cache.h"

#include "base/path.h"

pt_error *pt_cache_folder(pt_arena *arena, const char **path) {
    const struct {
        const char *variable, *below;
    } places[] = {
        {"PROFTALLY_CACHE", ""},
        {"XDG_CACHE_HOME", "/proftally"},
        {pt_system.is_windows ? "LOCALAPPDATA" : "HOME", pt_system.cache_folder},
    };
    /* Builds ask from many folders, so a relative path would name another cache in each. */
    const char *chosen = getenv(places[0].variable);
    if (chosen && *chosen && !pt_is_rooted(chosen))
        return pt_error_new(PT_ERROR_USAGE, "PROFTALLY_CACHE must be an absolute path, not '%s'",
                            chosen);
    for (size_t i = 0; i < PT_COUNT_OF(places); i++) {
        const char *folder = getenv(places[i].variable);
        if (!folder || !pt_is_rooted(folder))
            continue;
        char *joined = pt_arena_format(arena, "%s%s", folder, places[i].below);
        PT_TRY_ALLOC(joined);
        pt_use_forward_slashes(joined);
        *path = joined;
        return NULL;
    }
    return pt_error_advise(pt_error_new(PT_ERROR_NOT_FOUND, "found no folder for a cache"),
                           "Set PROFTALLY_CACHE to an absolute path");
}
