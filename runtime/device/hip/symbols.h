/*
 * Lists the profile's variables in the AMD GPU code object that HIP would load from an image. HIP
 * aborts the process when it is asked for a registered variable that the code object lacks, so the
 * runtime asks only for names from this list.
 */
#ifndef PT_HIP_SYMBOLS_H
#define PT_HIP_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **names; /* sorted copies: an image may not outlive its load */
    size_t count;
    size_t capacity;
} pt_symbols;

/*
 * Fills a zeroed `symbols` from a code object or a bundle, which may be compressed. `target` is the
 * device's, such as "gfx90a:sramecc+:xnack-". `size` is SIZE_MAX for an image that HIP has accepted
 * without one. Returns NULL, or else the cause of the failure and an empty list.
 */
const char *pt_list_symbols(const void *image, size_t size, const char *target,
                            pt_symbols *symbols);

bool pt_has_symbol(const pt_symbols *symbols, const char *name);
void pt_free_symbols(pt_symbols *symbols);

/* Whether the compiler, or the device half, gives such a name to a part of the profile. */
bool pt_is_profile_name(const char *name);
bool pt_is_table_name(const char *name);

#endif
