/* Decodes the mapping of one function. No profile is involved. */
#ifndef PT_COVERAGE_LLVM_DECODE_H
#define PT_COVERAGE_LLVM_DECODE_H

#include "coverage/llvm/decisions.h"

/* Scratch space for one thread. Zero-initialise it. */
typedef struct {
    PT_VECTOR(uint8_t) padded; /* the encoded bytes */
    PT_VECTOR(pt_part_mapping) parts;
    PT_VECTOR(pt_region_mapping) regions;
    PT_VECTOR(pt_branch_mapping) branches;
    PT_VECTOR(pt_expression) expressions;
    pt_mcdc_items mcdc_items;
    pt_arena decisions;
} pt_decoder;

/*
 * The result points into `decoder`, and lasts until its next use. Without `with_expressions` it can
 * be evaluated only for a function that never ran.
 */
pt_error *pt_decode_function(pt_decoder *decoder, pt_bytes encoded, const pt_file_table *table,
                             bool with_expressions, pt_function_mapping *function);

/* Moves such a result into `arena`. */
pt_error *pt_keep_function_mapping(pt_function_mapping *function, pt_arena *arena);

void pt_decoder_free(pt_decoder *decoder);

#endif
