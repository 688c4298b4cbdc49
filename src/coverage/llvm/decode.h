/* Decodes the mapping of one function and evaluates its counters. Private to this folder. */
#ifndef PT_COVERAGE_LLVM_DECODE_H
#define PT_COVERAGE_LLVM_DECODE_H

#include "coverage/llvm/format.h"

/*
 * A mapping is decoded from a copy that ends with this many zeros. That is more than any one region
 * can take, so the bounds are checked per region and not per byte.
 */
enum { PT_MAPPING_PADDING = 128 };

/* A number that does not fit in 32 bits gives one that does not either. */
static inline uint64_t pt_read_long_number(const uint8_t **at) {
    uint64_t word = pt_load64(*at, false);
    unsigned bits = (unsigned)__builtin_ctzll((~word & 0x80808080808080) | UINT64_C(1) << 63) + 1;
    *at += bits / 8;
    word &= UINT64_MAX >> (64 - bits);
    return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) | (word >> 3 & 0xfe00000) |
           (word >> 4 & 0xffffffff0000000);
}

/* For numbers that nearly always take one byte. */
static inline uint64_t pt_read_byte_number(const uint8_t **at) {
    return **at < 0x80 ? *(*at)++ : pt_read_long_number(at);
}

/* For those that take one or two, in no pattern that the processor could guess. */
static inline uint64_t pt_read_number(const uint8_t **at) {
    unsigned low = (*at)[0], has_more = low >> 7, high = (*at)[1] & (0U - has_more);
    if (__builtin_expect(high >= 0x80, false))
        return pt_read_long_number(at);
    *at += 1 + has_more;
    return (low & 0x7f) | high << 7;
}

typedef struct {
    const uint64_t *counters; /* NULL if the function never ran */
    size_t counter_count;
    pt_bytes bitmap;
    bool keep_negative; /* wrap around as llvm-cov does, instead of stopping at zero */
} pt_function_counts;

/* A sum or difference of two counters. Which of the two is said by whatever refers to it. */
typedef union {
    uint32_t operands[2];
    int64_t value; /* once it has been evaluated */
} pt_expression;

typedef struct {
    pt_function_counts counts;
    PT_VECTOR(pt_expression) expressions;
    PT_VECTOR(uint8_t) states; /* how far each is evaluated */
    PT_VECTOR(uint32_t) stack;
    const char *problem; /* the first fault in the mapping */
    bool lacks_counter;  /* the profile has fewer counters than the mapping uses */
    bool saw_negative;
    bool is_all_zero; /* so nothing needs evaluating */
} pt_evaluator;

/* Reads the expressions at `*at`, and moves past them. Set `counts` first. */
pt_error *pt_evaluator_start(pt_evaluator *evaluator, const uint8_t **at, const uint8_t *end);

uint64_t pt_evaluate_expression(pt_evaluator *evaluator, uint64_t counter);

/* The value of an encoded counter. Faults are noted in the evaluator, and give zero. */
static inline uint64_t pt_evaluate(pt_evaluator *evaluator, uint64_t counter) {
    if (evaluator->is_all_zero || (counter & PT_TAG_MASK) == PT_TAG_ZERO)
        return 0;
    if ((counter & PT_TAG_MASK) != PT_TAG_COUNTER)
        return pt_evaluate_expression(evaluator, counter);
    if (counter >> PT_TAG_BITS < evaluator->counts.counter_count)
        return evaluator->counts.counters[counter >> PT_TAG_BITS];
    evaluator->lacks_counter = true;
    return 0;
}

/* A decision, a condition or an expansion, in the order of the mapping. */
typedef struct {
    pt_position start, end;
    uint32_t part;
    pt_region_kind kind;
    /* A decision's bitmap index and condition count; a condition's id and its successors when
     * true and false, all plus one; an expansion's part. */
    uint32_t values[3];
    bool folded;
} pt_mcdc_item;

typedef PT_VECTOR(pt_mcdc_item) pt_mcdc_items;

/* Sets the decisions of `function`, in `arena`. */
pt_error *pt_build_decisions(const pt_mcdc_items *items, pt_bytes bitmap, pt_arena *arena,
                             pt_coverage_function *function);

/* Scratch space for one thread. Zero-initialise it. */
typedef struct {
    pt_evaluator evaluator;
    PT_VECTOR(uint8_t) padded; /* the mapping */
    PT_VECTOR(pt_region) regions;
    PT_VECTOR(pt_branch) branches;
    PT_VECTOR(uint64_t) first_counts; /* per part */
    pt_mcdc_items mcdc_items;
} pt_decoder;

/* Parts are kept apart from the rest, so that going through all of them is a sequential read. */
typedef struct {
    pt_arena *parts, *rest;
} pt_function_arenas;

/* Fills in all of `function` that the mapping says.  */
pt_error *pt_decode_function(pt_decoder *decoder, pt_bytes mapping, const pt_file_table *table,
                             const pt_function_counts *counts, pt_function_arenas arenas,
                             pt_coverage_function *function);

void pt_decoder_free(pt_decoder *decoder);

#endif
