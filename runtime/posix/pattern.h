/* File name patterns, as in LLVM_PROFILE_FILE. */
#ifndef PT_POSIX_PATTERN_H
#define PT_POSIX_PATTERN_H

#include "core/module.h"

#include <limits.h>
#include <sys/types.h>

typedef struct {
    char path[PATH_MAX]; /* absolute, so that chdir changes nothing */
    size_t name_at;      /* where the name starts as the pattern gives it */
    bool pooled;         /* %m: runs add up */
    bool continuous;     /* %c */

    bool joined;    /* this process has used the file, so what is there is not an earlier run's */
    bool impatient; /* its lock has been held for too long before */

    /* If set, a segment that this process has mapped. Earlier ones are not looked at. */
    ino_t resume_inode;
    size_t resume_at;
} pt_destination;

/*
 * ENAMETOOLONG if the result is too long; ENOENT if the pattern has %t and TMPDIR is not set.
 * A binary without a build id has its identity for %b.
 */
int pt_expand_pattern(pt_destination *destination, const char *pattern, uint64_t identity,
                      pt_range build_id);

/* Where the last part of a path starts. */
size_t pt_file_name_at(const char *path);

#endif
