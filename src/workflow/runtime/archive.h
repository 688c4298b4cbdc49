/* Writes a static library, since a machine that has a cross compiler may lack its `ar`. */
#ifndef PT_WORKFLOW_RUNTIME_ARCHIVE_H
#define PT_WORKFLOW_RUNTIME_ARCHIVE_H

#include "base/output.h"

typedef struct {
    char name[16];
    char symbol[32]; /* that makes a link take it */
    pt_bytes object;
} pt_archive_member;

/* Apple's linker needs the BSD kind of index. All others read the System V kind. */
void pt_put_archive(pt_output *output, const pt_archive_member *members, size_t count, bool is_bsd);

#endif
