/* Compressed bundles. The runtime links libc alone, so libzstd or zlib is loaded for the job. */
#ifndef PT_HIP_EXPAND_H
#define PT_HIP_EXPAND_H

#include <stddef.h>

/* Returns NULL, or the cause of the failure. `*expanded` must be freed either way. */
const char *pt_expand_bundle(const void *image, size_t size, void **expanded,
                             size_t *expanded_size);

#endif
