/*
 * What a pt_coverage_mapping holds, and how binaries get into it.
 *
 *   scan.c         lists the functions of one image, still encoded
 *   file_tables.c  turns each translation unit's file names into shared files
 *   clashes.c      finds static functions that the linker took for one
 *   collect.c      does so for all binaries, and keeps one record of each distinct function
 *   names.c        keeps the names sections, and finds names in them when asked
 */
#ifndef PT_COVERAGE_LLVM_RECORDS_H
#define PT_COVERAGE_LLVM_RECORDS_H

#include "base/output.h"
#include "coverage/llvm/format.h"
#include "coverage/llvm/mapping.h"
#include "object/object.h"
#include "os/system/lock.h"

typedef struct {
    pt_string path;
    uint64_t path_hash;
    bool is_source; /* a compilation folder has a place in the tables too */
} pt_mapped_file;

/* One distinct function, however many binaries contain it. */
typedef struct {
    uint64_t name_md5, hash;
    pt_bytes encoded;
    const pt_file_table *table;
    uint64_t files_key; /* a hash of all its paths */
    uint64_t shape_key; /* a hash of those and its regions */
    uint32_t file;      /* where it is defined */
    bool is_placeholder;
    bool has_namesake;   /* another record has its name */
    bool hides_namesake; /* a linker has dropped the mapping of another function for it */
} pt_function_record;

/* Consecutive records. A library's are the same run in every program that links it. */
typedef struct {
    uint32_t first, count;
} pt_record_run;

typedef struct pt_mapped_image {
    struct pt_mapped_image *next; /* in the same binary */
    const char *name;
    pt_bytes build_id;
    bool always_states_id;     /* its id is in every profile that it writes */
    const pt_record_run *runs; /* its functions, in its own order */
    size_t run_count;
} pt_mapped_image;

typedef struct {
    const char *path;
    const char *unread_reason; /* as in pt_object */
    pt_mapped_image *images;   /* those that have a mapping */
} pt_mapped_binary;

struct pt_coverage_mapping {
    pt_mapping_options options;
    PT_VECTOR(pt_mapped_binary) binaries;

    pt_mutex lock; /* guards all below while binaries are added */
    PT_VECTOR(pt_function_record) records;
    PT_VECTOR(pt_mapped_file) files;
    PT_VECTOR(pt_file_table *) tables;
    pt_map name_index; /* the first record of each name */
    pt_map namesake_index, table_index, file_index;
    pt_output name_blocks; /* a names section with those of all binaries */
    pt_map name_block_index;
    pt_arena arena;

    /* By record; NULL before pt_mapping_decode. */
    struct pt_function_mapping *decoded;
    pt_string *names;
};

/* A function as one image has it. */
typedef struct {
    uint64_t name_md5;
    uint64_t files_key, shape_key; /* as in pt_function_record */
    uint32_t offset;               /* in the section */
    uint32_t table, first_file;
    bool is_placeholder;
    bool hides_namesake;
} pt_image_function;

/* Set the first three fields and zero the rest. */
typedef struct {
    pt_coverage_mapping *mapping;
    const pt_image *image;
    unsigned threads;

    pt_bytes section;                        /* in `arena` */
    PT_VECTOR(const pt_file_table *) tables; /* one for each translation unit */
    PT_VECTOR(pt_image_function) functions;
    PT_VECTOR(pt_image_function) displaced; /* placeholders whose name a function has */
    pt_map table_index;
    pt_arena arena;
} pt_image_scan;

pt_error *pt_scan_image(pt_image_scan *scan);
void pt_image_scan_free(pt_image_scan *scan);
pt_encoded_function pt_encoded_of(const pt_image_scan *scan, const pt_image_function *function);

/* Sets the table, the file and the keys of a function. */
pt_error *pt_identify_function(const pt_image_scan *scan, pt_image_function *function);

/* For a scanned image: sets `hides_namesake`, and brings back placeholders of other files. */
pt_error *pt_find_clashes(pt_image_scan *scan);

/* Finds or decodes the table that records refer to by `reference`. The caller holds the lock. */
pt_error *pt_intern_table(pt_coverage_mapping *mapping, const pt_encoded_table *encoded,
                          uint64_t reference, const pt_file_table **found);

pt_error *pt_collect_names(pt_coverage_mapping *mapping, const pt_image *image);

/* Names the symbols of `names` that the binaries know. This inflates and hashes all their names. */
pt_error *pt_look_up_names(const pt_coverage_mapping *mapping, pt_profile *names);

#endif
