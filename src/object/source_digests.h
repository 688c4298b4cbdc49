/* The MD5 digests of source files that DWARF 5 keeps in its line tables. */
#ifndef PT_OBJECT_SOURCE_DIGESTS_H
#define PT_OBJECT_SOURCE_DIGESTS_H

#include "base/bytes.h"
#include "base/error.h"

/* `digest` is as pt_md5 gives it. `path` lasts until the call returns. */
typedef pt_error *pt_digest_visitor(void *context, pt_string path, uint64_t digest);

/* Visits each unit's files. A binary without such tables, or with damaged ones, has none. */
pt_error *pt_visit_source_digests(const char *binary, pt_digest_visitor *visit, void *context);

/* The same for the contents of .debug_line and .debug_line_str. */
pt_error *pt_parse_source_digests(pt_bytes tables, pt_bytes strings, bool big_endian,
                                  pt_digest_visitor *visit, void *context);

#endif
