#include "coverage/import/compilers.h"

/* LLVM gives each pair of outcomes a block, and numbers them along the line. GCC has one block. */
static bool is_numbered_in_pairs(const pt_line_table *table) {
    for (size_t i = 0; i < table->outcomes.count; i++)
        if (table->outcomes.items[i].number / 2 != table->outcomes.items[i].block)
            return false;
    return true;
}

/* Code that `b` lacks altogether, such as a template that it never used, proves nothing. */
static bool has_other_outcome(const pt_line_table *a, const pt_line_table *b) {
    for (size_t i = 0; i < a->outcomes.count; i++) {
        const pt_outcome_row *row = &a->outcomes.items[i];
        size_t at = pt_first_row_from(b, row->line);
        if (at < b->lines.count && b->lines.items[at].line == row->line &&
            !bsearch(row, b->outcomes.items, b->outcomes.count, sizeof *row, pt_compare_outcomes))
            return true;
    }
    return false;
}

bool pt_compilers_differ(const pt_line_table *a, const pt_line_table *b) {
    if (!a->outcomes.count || !b->outcomes.count)
        return false;
    if (a->mixes_compilers || b->mixes_compilers)
        return true;
    bool a_has_pairs = is_numbered_in_pairs(a);
    return a_has_pairs != is_numbered_in_pairs(b) &&
           (a_has_pairs ? has_other_outcome(a, b) : has_other_outcome(b, a));
}

/* Of the outcomes from `first` on, up to and with line `last`. */
static pt_ratio count_outcomes(const pt_line_table *table, size_t first, uint32_t last) {
    pt_ratio ratio = {0};
    for (size_t i = first; i < table->outcomes.count && table->outcomes.items[i].line <= last;
         i++) {
        ratio.count++;
        ratio.covered += table->outcomes.items[i].count != 0;
    }
    return ratio;
}

static pt_ratio count_conditions(const pt_line_table *table) {
    pt_ratio ratio = {table->conditions.count, 0};
    for (size_t i = 0; i < table->conditions.count; i++)
        ratio.covered += table->conditions.items[i].shown == PT_SHOWN_BOTH;
    return ratio;
}

static bool is_better(pt_ratio a, pt_ratio b) {
    uint64_t left = a.covered * b.count, right = b.covered * a.count;
    return left != right ? left > right : a.count > b.count;
}

static void take_better_lines(pt_line_table *kept, const pt_line_table *other) {
    for (size_t i = 0, j = 0; i < kept->outcomes.count;) {
        uint32_t line = kept->outcomes.items[i].line;
        while (j < other->outcomes.count && other->outcomes.items[j].line < line)
            j++;
        pt_ratio own = count_outcomes(kept, i, line), rival = count_outcomes(other, j, line);
        if (rival.count == own.count && rival.covered > own.covered)
            memcpy(kept->outcomes.items + i, other->outcomes.items + j,
                   (size_t)own.count * sizeof(pt_outcome_row));
        i += (size_t)own.count;
    }
}

pt_error *pt_keep_better_branches(pt_line_table *sum, const pt_line_table *more) {
    PT_SCOPED(pt_line_table_free) pt_line_table earlier = {0};
    bool turns = is_better(count_outcomes(more, 0, UINT32_MAX), count_outcomes(sum, 0, UINT32_MAX));
    if (turns) {
        earlier.outcomes = sum->outcomes;
        memset(&sum->outcomes, 0, sizeof sum->outcomes);
        for (size_t i = 0; i < more->outcomes.count; i++)
            PT_TRY_ALLOC(PT_PUSH(&sum->outcomes, more->outcomes.items[i]));
    }
    take_better_lines(sum, turns ? &earlier : more);
    if (is_better(count_conditions(more), count_conditions(sum))) {
        sum->conditions.count = 0;
        for (size_t i = 0; i < more->conditions.count; i++)
            PT_TRY_ALLOC(PT_PUSH(&sum->conditions, more->conditions.items[i]));
    }
    sum->mixes_compilers = true;
    return NULL;
}
