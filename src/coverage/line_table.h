/*
 * One file's result line by line, with instantiations added up and exclusions applied. This is all
 * that an lcov file holds, and all that most exports and comparisons need.
 */
#ifndef PT_COVERAGE_LINE_TABLE_H
#define PT_COVERAGE_LINE_TABLE_H

#include "base/hash.h"
#include "base/text.h"
#include "coverage/coverage.h"

typedef struct {
    uint32_t line;
    uint64_t count;
} pt_line_row;

typedef struct {
    pt_string name;                 /* no other in the file has it */
    uint32_t first_line, last_line; /* the last is 0 if unknown */
    uint64_t count;
    const pt_coverage_function *function; /* one of its instantiations */
} pt_function_row;

/* One way out of a branch. `block` and `number` tell it from the others on its line. */
typedef struct {
    uint32_t line, block, number;
    bool was_evaluated; /* the branch was reached */
    uint64_t count;
} pt_outcome_row;

/* GCC shows the effect of a true and of a false condition separately. LLVM shows both or none. */
enum { PT_SHOWN_TRUE = 1, PT_SHOWN_FALSE = 2, PT_SHOWN_BOTH = 3 };

/* An MC/DC condition. `group` and `number` tell it from the others on its line. */
typedef struct {
    uint32_t line, group, number;
    uint8_t shown;
} pt_condition_row;

/* Each list is in order of line. Zero-initialise it. */
typedef struct pt_line_table {
    PT_VECTOR(pt_line_row) lines;
    PT_VECTOR(pt_function_row) functions;
    PT_VECTOR(pt_outcome_row) outcomes;
    PT_VECTOR(pt_condition_row) conditions;
    pt_excluded excluded; /* before the table was made */
    bool mixes_compilers; /* in its outcomes */
} pt_line_table;

static inline void pt_line_table_free(pt_line_table *table) {
    PT_VECTOR_FREE(&table->lines);
    PT_VECTOR_FREE(&table->functions);
    PT_VECTOR_FREE(&table->outcomes);
    PT_VECTOR_FREE(&table->conditions);
}

/* For qsort. */
static inline int pt_compare_outcomes(const void *left, const void *right) {
    const pt_outcome_row *a = left, *b = right;
    if (a->line != b->line)
        return PT_COMPARE(a->line, b->line);
    return a->block != b->block ? PT_COMPARE(a->block, b->block) : PT_COMPARE(a->number, b->number);
}

/* The place of the first line of code at or after `line`. */
static inline size_t pt_first_row_from(const pt_line_table *table, uint32_t line) {
    size_t first = 0;
    for (size_t end = table->lines.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (table->lines.items[middle].line < line)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* A hash of a function's name without the "file.c:" that only clang puts before a local one. */
static inline uint64_t pt_function_name_key(pt_string name) {
    pt_string file, rest;
    bool is_local = pt_split(name, ':', &file, &rest) && rest.size && rest.data[0] != ':' &&
                    pt_contains(file, pt_string_of("."));
    return is_local ? pt_hash(rest.data, rest.size) : pt_hash(name.data, name.size);
}

/*
 * genhtml refuses a line whose branches disagree with its count, so such an outcome is written on a
 * line nearby. Its block then has this, times a code for the distance, added to it: 1 if it belongs
 * one line up, 2 for one line down, 3 for two lines up, and so on.
 */
enum { PT_MOVED_BLOCK = 1000000, PT_LARGEST_MOVE_CODE = 4000 };

/* A branch with the counts of all instantiations added up. */
typedef struct {
    pt_branch branch; /* its range is in the macro's file if `in_macro` */
    pt_position site; /* in this file: where the branch, or the use of its macro, starts */
    bool in_macro;
    bool is_spared;                       /* the outcomes that it never had are folded */
    const pt_coverage_function *function; /* whose part `branch` names; NULL in a line table */
    bool is_sum; /* other instantiations than `function` have added to it */
} pt_merged_branch;

typedef PT_VECTOR(pt_merged_branch) pt_merged_branches;

/* The same for an MC/DC condition. */
typedef struct {
    pt_position site; /* of its decision */
    uint32_t order;
    bool covered;
    bool is_spared; /* it is in no total unless it is covered */
} pt_merged_condition;

typedef PT_VECTOR(pt_merged_condition) pt_merged_conditions;

#endif
