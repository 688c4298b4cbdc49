/* Gives each profile to the binary that wrote it, and tells which binaries are stale. */
#ifndef PT_COVERAGE_PAIRING_PAIRING_H
#define PT_COVERAGE_PAIRING_PAIRING_H

#include "coverage/llvm/mapping.h"
#include "object/finder.h"
#include "profile/merge/merge.h"

typedef struct {
    pt_binary binary;
    PT_VECTOR(const pt_profile_group *) groups; /* its profiles; none if it never ran */
    bool is_stale;
    const char *newer_source; /* if that is why it is stale; otherwise another build replaces it */
} pt_paired_binary;

/* A profile, or one build id in it, that found no binary with a coverage mapping. */
typedef struct {
    const pt_profile_group *group;
    pt_bytes build_id;     /* empty if it has none */
    const char *unmapped;  /* its binary, if that exists but has no coverage mapping */
    const char *lookalike; /* a binary with much the same functions: probably a later build */
} pt_orphan;

typedef struct {
    PT_VECTOR(pt_paired_binary) binaries; /* each build id once */
    PT_VECTOR(pt_orphan) orphans;
    size_t paired_count; /* binaries that have a profile */
    pt_arena arena;
} pt_pairing;

/*
 * Fills a zeroed `pairing`, which borrows from `groups` and `finder`. Free it after a failure too.
 * Profiles of IR instrumentation say nothing about source lines, and so are orphans.
 */
pt_error *pt_pair_profiles(pt_pairing *pairing, const pt_profile_groups *groups, pt_finder *finder);

/*
 * Sets `is_stale`. `options` locates sources; its `keep_file`, which must be thread-safe, says
 * which of them belong to the project.
 */
pt_error *pt_find_stale_binaries(pt_pairing *pairing, const pt_coverage_options *options);

typedef PT_VECTOR(pt_profiled_binary) pt_profiled_binaries;

/*
 * Adds the binaries that are not stale to an empty `mapping`, and lists each with each of its
 * profiles.
 */
pt_error *pt_load_paired_binaries(const pt_pairing *pairing, pt_coverage_mapping *mapping,
                                  pt_profiled_binaries *profiled);

void pt_pairing_free(pt_pairing *pairing);

#endif
