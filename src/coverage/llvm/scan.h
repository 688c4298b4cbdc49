/* The functions of one image, matched with its profile. Private to this folder. */
#ifndef PT_COVERAGE_LLVM_SCAN_H
#define PT_COVERAGE_LLVM_SCAN_H

#include "coverage/llvm/loader.h"
#include "object/object.h"

/* A function as one image has it. */
typedef struct {
    uint64_t name_md5;
    uint64_t files_key, shape_key; /* as in pt_record */
    const pt_function *counts;
    pt_record *new_record; /* set if no earlier image had it */
    uint32_t offset;       /* in `functions` */
    uint32_t table, first_file;
    bool is_placeholder, is_mismatched, touches_kept_file;
} pt_sighting;

/* Set the first four fields and zero the rest. */
typedef struct {
    pt_loader *loader;
    pt_coverage_input *input;
    const pt_image *image;
    unsigned threads;

    pt_run_evidence evidence;
    pt_bytes functions; /* the section, in `arena` */
    PT_VECTOR(const pt_file_table *) tables;
    PT_VECTOR(pt_sighting) sightings;
    pt_map table_index;
    pt_arena arena;
} pt_image_scan;

pt_error *pt_scan_image(pt_image_scan *scan);
void pt_image_scan_free(pt_image_scan *scan);

pt_encoded_function pt_encoded_of(const pt_image_scan *scan, const pt_sighting *seen);

#endif
