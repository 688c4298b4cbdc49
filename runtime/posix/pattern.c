#include "posix/pattern.h"

#include "core/write.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

size_t pt_file_name_at(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static void put_text(pt_sink *sink, const char *text) { pt_sink_put(sink, text, strlen(text)); }

static void put_number(pt_sink *sink, uint64_t number, unsigned radix, unsigned least_digits) {
    char digits[20];
    size_t size = 0;
    for (; number || size < least_digits; number /= radix)
        digits[sizeof digits - ++size] = "0123456789abcdef"[number % radix];
    pt_sink_put(sink, digits + sizeof digits - size, size);
}

static void put_build_id(pt_sink *sink, pt_range build_id, uint64_t identity) {
    for (size_t i = 0; i < build_id.size; i++)
        put_number(sink, build_id.begin[i], 16, 2);
    if (!build_id.size)
        put_number(sink, identity, 16, 16);
}

/* Steps over "m" or "12m", and returns the number of files. 0 if neither is there. */
static uint64_t take_pool_size(const char **pattern) {
    uint64_t size = 0;
    const char *at = *pattern;
    for (; *at >= '0' && *at <= '9' && size <= UINT32_MAX; at++)
        size = 10 * size + (uint64_t)(*at - '0');
    if (*at != 'm')
        return 0;
    size = at == *pattern ? 1 : size;
    *pattern = at;
    return size;
}

static int put_expansion(pt_sink *sink, pt_destination *destination, const char *pattern,
                         uint64_t identity, pt_range build_id) {
    for (const char *at = pattern; *at; at++) {
        if (*at != '%') {
            pt_sink_put(sink, at, 1);
            continue;
        }
        if (!*++at)
            break;
        uint64_t pool_size = take_pool_size(&at);
        struct utsname host;
        if (pool_size) {
            destination->pooled = true;
            put_number(sink, identity, 10, 1);
            put_text(sink, "_");
            put_number(sink, (uint64_t)getpid() % pool_size, 10, 1);
        } else if (*at == 'p') {
            put_number(sink, (uint64_t)getpid(), 10, 1);
        } else if (*at == 'h' && uname(&host) == 0) {
            put_text(sink, host.nodename);
        } else if (*at == 'b') {
            put_build_id(sink, build_id, identity);
        } else if (*at == 't') {
            const char *folder = getenv("TMPDIR");
            if (!folder)
                return ENOENT;
            put_text(sink, folder);
            put_text(sink, "/");
        }
        /* As in LLVM's runtime, any other letter is dropped. */
        destination->continuous |= *at == 'c';
    }
    return 0;
}

int pt_expand_pattern(pt_destination *destination, const char *pattern, uint64_t identity,
                      pt_range build_id) {
    static char name[PATH_MAX];
    destination->pooled = destination->continuous = false;
    destination->joined = destination->impatient = false;
    pt_range room = {(uint8_t *)name, sizeof name};
    pt_sink sink = {.put = pt_put_in_range, .context = &room};
    int error = put_expansion(&sink, destination, pattern, identity, build_id);
    pt_sink_put(&sink, "", 1);
    if (error || sink.status)
        return error ? error : ENAMETOOLONG;

    /* Where the current folder has no usable name, the path stays relative. */
    char *path = destination->path;
    size_t at = 0;
    if (name[0] != '/' && getcwd(path, PATH_MAX - sink.size) && path[0] == '/') {
        at = strlen(path);
        if (path[at - 1] != '/')
            path[at++] = '/';
    }
    memcpy(path + at, name, sink.size);
    destination->name_at = at;
    return 0;
}
