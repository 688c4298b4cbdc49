/* Where a module's counts go: a file name pattern, as in LLVM_PROFILE_FILE, once it is expanded. */
#ifndef PT_HOSTED_FILE_DESTINATION_H
#define PT_HOSTED_FILE_DESTINATION_H

#include "os/os.h"

#define PT_DEFAULT_PATTERN "default.profraw"

typedef struct {
    bool is_pool;            /* %m: runs add up */
    bool is_continuous;      /* %c */
    bool has_host_name;      /* %h */
    bool is_remote;          /* other machines may use the folder */
    uint64_t folder_device;  /* 0 if unknown */
    size_t name_at;          /* where the name starts in `path` as the pattern gives it */
    uint64_t version;        /* of the profiles that go there, with their variant flags */
    const pt_binary *binary; /* whose profiles they are; NULL for a device's */

    /* What this process has learnt by using the file. */
    bool is_joined;    /* what is there is not an earlier run's */
    bool is_impatient; /* the lock has been held for too long before */
    bool is_exclusive; /* no other process will change the file, so it needs no lock */
    bool is_aside;     /* `path` is unusable, so the counts are in `aside_path` */
    uint64_t start_time;
    pt_status last_fault;

    char path[PT_PATH_SIZE]; /* absolute, so that chdir changes nothing */
    char aside_path[PT_PATH_SIZE];
} pt_destination;

/*
 * ENAMETOOLONG if the result is too long; ENOENT if the pattern has %t and there is no such folder.
 * A binary without a build id has its identity for %b. In a remote folder %m differs by machine.
 */
PT_INTERNAL pt_status pt_expand_pattern(pt_destination *destination, const char *pattern,
                                        uint64_t identity, pt_range build_id);

/* Forgets what was learnt about the file. */
PT_INTERNAL void pt_destination_start_over(pt_destination *destination);

static inline const char *pt_path_in_use(const pt_destination *destination) {
    return destination->is_aside ? destination->aside_path : destination->path;
}

/* The device of the nearest folder on the way to the file that exists. 0 if that is unknown. */
PT_INTERNAL uint64_t pt_folder_device(const pt_destination *destination);

/* Says "cannot ACTION PATH: CAUSE; CONSEQUENCE", unless the last fault had the same cause. */
PT_INTERNAL void pt_report_fault(pt_destination *destination, const char *action, pt_status cause,
                                 const char *consequence);

/* Makes the missing folders on the way to `path`. */
PT_INTERNAL void pt_make_parent_folders(const char *path);
PT_INTERNAL_VARIABLE unsigned pt_folder_permissions;

#endif
