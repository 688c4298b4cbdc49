#include "expand.h"

#include "format/offload_bundle.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Each says whether the stream filled `to` exactly. */
typedef bool expander(void *function, void *to, size_t size, const void *from, size_t from_size);

static bool call_zlib(void *function, void *to, size_t size, const void *from, size_t from_size) {
    int (*uncompress)(void *, unsigned long *, const void *, unsigned long);
    memcpy((void *)&uncompress, (const void *)&function, sizeof function);
    unsigned long filled = size;
    return uncompress(to, &filled, from, from_size) == 0 && filled == size;
}

static bool call_zstd(void *function, void *to, size_t size, const void *from, size_t from_size) {
    size_t (*decompress)(void *, size_t, const void *, size_t);
    memcpy((void *)&decompress, (const void *)&function, sizeof function);
    return decompress(to, size, from, from_size) == size;
}

static const struct {
    const char *library, *function;
    expander *call;
    uint64_t best_ratio; /* that the format allows */
    const char *absence;
} methods[] = {
    [PT_BUNDLE_ZLIB] = {"libz.so.1", "uncompress", call_zlib, 1032,
                        "its device code is compressed, and libz.so.1 is not installed"},
    [PT_BUNDLE_ZSTD] = {"libzstd.so.1", "ZSTD_decompress", call_zstd, 32768,
                        "its device code is compressed, and libzstd.so.1 is not installed"},
};

const char *pt_expand_bundle(const void *image, size_t size, void **expanded,
                             size_t *expanded_size) {
    static const char broken[] = "its compressed device code is damaged, or of an unknown version";
    pt_compressed_bundle bundle;
    if (!pt_read_compressed_bundle(image, size, &bundle) || bundle.total_size > size ||
        !bundle.expanded_size ||
        bundle.expanded_size / methods[bundle.method].best_ratio >= bundle.total_size)
        return broken;
    *expanded_size = bundle.expanded_size;
    if (!(*expanded = malloc(*expanded_size)))
        return "out of memory";

    void *library = dlopen(methods[bundle.method].library, RTLD_LAZY);
    void *function = library ? dlsym(library, methods[bundle.method].function) : NULL;
    bool filled = function && methods[bundle.method].call(function, *expanded, *expanded_size,
                                                          (const char *)image + bundle.header_size,
                                                          bundle.total_size - bundle.header_size);
    if (library)
        dlclose(library);
    dlerror(); /* the program must not find our failures there */
    if (!function)
        return methods[bundle.method].absence;
    return filled ? NULL : broken;
}
