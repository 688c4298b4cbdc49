/* A placeholder is an empty profile whose padding hides unfinished bytes from readers. */
#ifndef PT_HOSTED_FILE_PLACEHOLDER_H
#define PT_HOSTED_FILE_PLACEHOLDER_H

#include "core/module.h"

/* No placeholder is larger, nor any header. */
enum { PT_PLACEHOLDER_SIZE = 256 };

/*
 * Makes a placeholder, in the module's version, that spans `span` bytes from its own start.
 * Returns the number of bytes to write there.
 */
PT_INTERNAL size_t pt_make_placeholder(uint8_t bytes[PT_PLACEHOLDER_SIZE], const pt_module *module,
                                       size_t span);

/* The span of a placeholder whose first PT_PLACEHOLDER_SIZE bytes were read at `start`; 0 for other
 * profiles.
 */
PT_INTERNAL size_t pt_placeholder_span(const pt_module *profile, const uint8_t *start,
                                       pt_range after_names);

#endif
