/* Bringing a file back to one segment per binary, with packed values. */
#ifndef PT_POSIX_FOLD_H
#define PT_POSIX_FOLD_H

#include "posix/counts.h"
#include "posix/pattern.h"

/* Adds counts that were kept in memory: all of each set, or after a kill or a fault none of it. */
int pt_add_to_file(pt_destination *destination, const pt_counts *sets, size_t set_count);

typedef struct {
    const pt_counts *own;
    const pt_module *with_sites; /* its records that have value sites */
    bool drop_if_blank;   /* this module's part, and then the file if nothing else is in it */
    void (*let_go)(void); /* called if there is work to do: unmaps this process's segments */
} pt_tidying;

/* Folds the file if nobody counts in it. If that fails the file is still valid, only larger. */
void pt_tidy_file(pt_destination *destination, pt_tidying tidying);

#endif
