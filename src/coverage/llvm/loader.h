/*
 * The stages of pt_coverage_load. Private to this folder.
 *
 *   scan.c     lists the functions of one image, still encoded, and looks them up in its profile
 *   collect.c  does so for all binaries, and keeps one record of each distinct function
 *   resolve.c  settles which records are shown and whose counts they get
 *   names.c    finds the names that no profile has
 *   decode.c   turns a record into regions with counts
 *   variants.c relates functions that share a name
 *   index.c    lists what lies in each source file
 */
#ifndef PT_COVERAGE_LLVM_LOADER_H
#define PT_COVERAGE_LLVM_LOADER_H

#include "base/map.h"
#include "base/output.h"
#include "coverage/llvm/format.h"
#include "object/object.h"
#include "profile/profile.h"

#include <pthread.h>

/* What the build ids in a profile say of a binary. */
typedef enum { PT_NEVER_RAN, PT_MAY_HAVE_RUN, PT_RAN } pt_run_evidence;

typedef struct pt_record pt_record;

/* A record's match in one profile. */
typedef struct pt_claim {
    const pt_profile *profile;
    const pt_function *counts; /* NULL if the profile has the name only with other hashes */
    const char *image_name;
    pt_record *record;
    struct pt_claim *next; /* of the same record */
    pt_run_evidence evidence;
    bool withdrawn; /* the counts belong to another function */
} pt_claim;

struct pt_record {
    uint64_t name_md5, hash;
    pt_bytes mapping;
    const pt_file_table *table;
    pt_source_file *file; /* where it is defined */
    uint64_t files_key;   /* a hash of all its paths */
    uint64_t shape_key;   /* a hash of those and its regions */
    uint64_t order;       /* the input, then the place in it, where it first appears */
    pt_string name;       /* only if no profile has it */
    const char *image_name;
    pt_claim *claims;
    const pt_record *counter_set; /* equal in records that claim the same counters; or NULL */
    pt_coverage_function *function;
    pt_totals *llvm_totals;
    bool is_placeholder;
    bool touches_kept_file;
    bool fits;         /* some binary has it without a mismatch */
    bool has_namesake; /* another record has its name */
    bool is_listed;
    bool is_in_llvm_totals;
    bool is_refused; /* by `keep_function` */
    bool is_short_of_counters;
};

typedef PT_VECTOR(pt_record *) pt_records;

typedef struct {
    pt_coverage *coverage;
    const pt_coverage_options *options;
    pt_coverage_input *inputs;
    size_t input_count;
    bool only_files; /* stop after the tables of file names */

    pthread_mutex_t lock; /* guards all below, and `coverage`, while collecting */
    pt_records records, namesakes;
    PT_VECTOR(pt_claim *) later_claims; /* all but the first of each record */
    PT_VECTOR(pt_file_table *) tables;
    pt_map name_index; /* the first record of each name */
    pt_map namesake_index, claim_index, table_index, file_index;
    pt_output name_blocks; /* a names section with those of all binaries */
    pt_map name_block_index;
    pt_arena arena; /* for what is not needed after loading */

    pt_records ordered; /* the records to decode, in the order of the report */
} pt_loader;

pt_error *pt_collect_records(pt_loader *loader);
pt_error *pt_resolve_records(pt_loader *loader);
pt_error *pt_collect_names(pt_loader *loader, const pt_image *image);
pt_error *pt_find_names(pt_loader *loader);
pt_error *pt_relate_variants(pt_loader *loader);
pt_error *pt_index_files(pt_loader *loader);

/* Finds or decodes the table that records refer to by `reference`. The caller holds the lock. */
pt_error *pt_intern_table(pt_loader *loader, const pt_encoded_table *encoded, uint64_t reference,
                          const pt_file_table **found);

/* Empty if neither a profile nor the binary has it. */
pt_string pt_record_name(const pt_record *record);

PT_PRINTF(2) pt_error *pt_loader_warn(pt_loader *loader, const char *format, ...);

/* How many warnings of one kind to give, so that a stale profile does not fill the screen. */
static inline size_t pt_warning_limit(const pt_loader *loader) {
    return loader->options->all_warnings ? SIZE_MAX : 10;
}

#endif
