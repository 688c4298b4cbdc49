/* Gives each profile to the binary that wrote it, and tells which binaries are stale. */
#ifndef PT_COVERAGE_PAIRING_PAIRING_H
#define PT_COVERAGE_PAIRING_PAIRING_H

#include "coverage/llvm/mapping.h"
#include "object/finder.h"
#include "profile/merge/merge.h"

typedef struct {
    pt_binary binary;
    PT_VECTOR(const pt_profile_group *) groups; /* its profiles; none if it never ran */
    bool is_unlinked; /* an object file or archive member, with sources that no program has */
    pt_bytes member;  /* the contents, if it is a member */
    bool is_stale;
    bool is_for_other_target; /* if that is why: none of its format and machine ran */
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
    pt_words unreadable; /* why object files and archives could not be read, in order */
    size_t paired_count; /* binaries that have a profile */
    pt_map oldest_users; /* from a source's `path_hash` to the oldest binary that is not stale */
    pt_arena arena;
} pt_pairing;

/*
 * Fills a zeroed `pairing`, which borrows from `groups` and `finder`. Free it after a failure too.
 * Profiles of IR instrumentation say nothing about source lines, and so are orphans.
 */
pt_error *pt_pair_profiles(pt_pairing *pairing, const pt_profile_groups *groups, pt_finder *finder);

/*
 * Adds what `objects`, which are object files and archives, have and no binary links. Sets
 * `is_stale`, unless `all_are_current`. `options` locates sources, and its `keep_file` says which
 * belong to the project; both must be thread-safe.
 */
pt_error *pt_survey_binaries(pt_pairing *pairing, const pt_words *objects, bool all_are_current,
                             const pt_coverage_options *options);

/* After that: the oldest binary in use that has the source. */
const pt_binary *pt_oldest_user(const pt_pairing *pairing, const pt_source_file *file);

typedef PT_VECTOR(pt_profiled_binary) pt_profiled_binaries;

/*
 * Adds the binaries that are not stale to an empty `mapping`, and lists each with each of its
 * profiles.
 */
pt_error *pt_load_paired_binaries(const pt_pairing *pairing, pt_coverage_mapping *mapping,
                                  pt_profiled_binaries *profiled);

void pt_pairing_free(pt_pairing *pairing);

#endif
