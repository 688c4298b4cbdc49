/* A cover is an empty profile whose padding hides unfinished bytes from readers. */
#ifndef PT_POSIX_COVER_H
#define PT_POSIX_COVER_H

#include "core/module.h"

/* No cover is larger, nor any header. */
enum { PT_COVER_SIZE = 256 };

/*
 * Makes a cover, in the module's version, that spans `span` bytes from its own start.
 * Returns the number of bytes to write there.
 */
size_t pt_make_cover(uint8_t bytes[PT_COVER_SIZE], const pt_module *module, size_t span);

/* The span of a cover whose first PT_COVER_SIZE bytes were read at `start`; 0 for other profiles.
 */
size_t pt_cover_span(const pt_module *profile, const uint8_t *start, pt_range after_names);

#endif
