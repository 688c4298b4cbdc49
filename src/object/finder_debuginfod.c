#include "object/finder_debuginfod.h"

#include "base/text.h"
#include "os/file.h"

#include <errno.h>

#define LIBRARY "libdebuginfod.so.1"

/* Declared here, so that building needs no debuginfod headers. */
typedef int find_function(void *session, const unsigned char *id, int id_size, char **path);

struct pt_debuginfod {
    void *(*begin)(void);
    void (*end)(void *session);
    find_function *find[2]; /* by pt_debuginfod_artifact */
    void *session;
};

bool pt_debuginfod_is_configured(void) {
    const char *urls = getenv("DEBUGINFOD_URLS");
    return urls && pt_trim(pt_string_of(urls)).size;
}

/* ISO C has no cast from an object's address to a function pointer. */
static bool bind(void *library, const char *name, void *function_pointer) {
    void *address = pt_find_symbol(library, name);
    memcpy(function_pointer, (void *)&address, sizeof address);
    return address;
}

/* The library is never unloaded: it and libcurl leave exit handlers behind. */
static pt_error *start(pt_debuginfod *client) {
    void *library = pt_load_library(LIBRARY);
    if (!library || !bind(library, "debuginfod_begin", (void *)&client->begin) ||
        !bind(library, "debuginfod_end", (void *)&client->end) ||
        !bind(library, "debuginfod_find_executable",
              (void *)&client->find[PT_DEBUGINFOD_EXECUTABLE]) ||
        !bind(library, "debuginfod_find_debuginfo",
              (void *)&client->find[PT_DEBUGINFOD_DEBUG_INFO]))
        return pt_error_new(PT_ERROR_SYSTEM,
                            "DEBUGINFOD_URLS is set, but " LIBRARY " cannot be loaded; "
                            "install it (on Debian, libdebuginfod1); the static and Windows "
                            "programs cannot load it");
    PT_TRY_ALLOC(client->session = client->begin());
    return NULL;
}

pt_error *pt_debuginfod_fetch(pt_debuginfod **client, pt_bytes build_id,
                              pt_debuginfod_artifact artifact, char **path) {
    *path = NULL;
    if (!*client)
        PT_TRY_ALLOC(*client = calloc(1, sizeof **client));
    if (!(*client)->session)
        PT_TRY(start(*client));
    int result =
        (*client)->find[artifact]((*client)->session, build_id.data, (int)build_id.size, path);
    if (result >= 0)
        pt_close(result);
    else if (result != -ENOENT)
        return pt_error_system(-result, "debuginfod");
    return NULL;
}

void pt_debuginfod_free(pt_debuginfod *client) {
    if (client && client->session)
        client->end(client->session);
    free(client);
}
