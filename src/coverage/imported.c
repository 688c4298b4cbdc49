#include "coverage/imported.h"

pt_error *pt_imported_segments(const pt_source_file *file, pt_segments *segments) {
    const pt_line_table *table = file->table;
    PT_TRY_ALLOC(PT_RESERVE(segments, 2 * table->lines.count));
    segments->count = 0;
    for (size_t i = 0; i < table->lines.count; i++) {
        pt_line_row row = table->lines.items[i];
        segments->items[segments->count++] = (pt_segment){
            .start = {1, row.line}, .count = row.count, .has_count = true, .is_entry = true};
        segments->items[segments->count++] = (pt_segment){.start = {INT32_MAX, row.line}};
    }
    return NULL;
}

static pt_standing standing_of(const pt_source_file *file, uint32_t line, unsigned flags) {
    if (!pt_line_is_excluded(file, line, flags))
        return PT_COUNTS;
    return pt_line_is_excluded(file, line, PT_LINE_UNCHANGED) ? PT_UNCHANGED : PT_EXCLUDED;
}

static pt_standing standing_of_outcome(const pt_source_file *file, uint32_t line, bool covered) {
    bool is_spared = !covered && pt_line_is_excluded(file, line, PT_LINE_IN_RANGE) &&
                     pt_standing_at(file, (pt_position){1, line}, PT_EXCLUDE_ANY) == PT_SPARED;
    return is_spared ? PT_EXCLUDED : standing_of(file, line, PT_EXCLUDE_ANY);
}

static void count(pt_ratio *ratio, uint64_t *excluded, pt_standing standing, bool covered) {
    ratio->count += standing == PT_COUNTS;
    ratio->covered += standing == PT_COUNTS && covered;
    *excluded += standing == PT_EXCLUDED;
}

void pt_count_imported_rows(const pt_source_file *file, pt_totals *totals) {
    const pt_line_table *table = file->table;
    if (!(file->used_flags & PT_LINE_UNCHANGED)) {
        totals->excluded.lines += table->excluded.lines;
        totals->excluded.functions += table->excluded.functions;
        totals->excluded.outcomes += table->excluded.outcomes;
    }
    for (size_t i = 0; i < table->functions.count; i++) {
        const pt_function_row *row = &table->functions.items[i];
        count(&totals->functions, &totals->excluded.functions,
              standing_of(file, row->first_line, PT_EXCLUDE_LINE), row->count);
    }
    totals->instantiations = totals->functions;
    for (size_t i = 0; i < table->outcomes.count; i++) {
        const pt_outcome_row *row = &table->outcomes.items[i];
        count(&totals->branches, &totals->excluded.outcomes,
              standing_of_outcome(file, row->line, row->count), row->count);
    }
    for (size_t i = 0; i < table->conditions.count; i++) {
        const pt_condition_row *row = &table->conditions.items[i];
        count(&totals->conditions, &(uint64_t){0},
              standing_of_outcome(file, row->line, row->shown == PT_SHOWN_BOTH),
              row->shown == PT_SHOWN_BOTH);
    }
}

pt_error *pt_copy_imported_rows(const pt_source_file *file, pt_line_table *table) {
    const pt_line_table *all = file->table;
    for (size_t i = 0; i < all->functions.count; i++)
        if (!pt_line_is_excluded(file, all->functions.items[i].first_line, PT_EXCLUDE_LINE))
            PT_TRY_ALLOC(PT_PUSH(&table->functions, all->functions.items[i]));
    for (size_t i = 0; i < all->outcomes.count; i++)
        if (standing_of_outcome(file, all->outcomes.items[i].line, all->outcomes.items[i].count) ==
            PT_COUNTS)
            PT_TRY_ALLOC(PT_PUSH(&table->outcomes, all->outcomes.items[i]));
    for (size_t i = 0; i < all->conditions.count; i++)
        if (standing_of_outcome(file, all->conditions.items[i].line,
                                all->conditions.items[i].shown == PT_SHOWN_BOTH) == PT_COUNTS)
            PT_TRY_ALLOC(PT_PUSH(&table->conditions, all->conditions.items[i]));
    return NULL;
}

pt_error *pt_pair_imported_outcomes(const pt_source_file *file, pt_merged_branches *branches) {
    const pt_outcome_row *rows = file->table->outcomes.items;
    for (size_t i = 0, count = file->table->outcomes.count; i < count; i++) {
        pt_position site = {1, rows[i].line};
        if (pt_line_is_excluded(file, site.line, PT_EXCLUDE_ANY))
            continue;
        pt_branch branch = {.start = site,
                            .end = {INT32_MAX, site.line},
                            .true_count = rows[i].count,
                            .kind = PT_REGION_BRANCH,
                            .false_folded = i + 1 == count || rows[i + 1].line != site.line ||
                                            rows[i + 1].block != rows[i].block};
        if (!branch.false_folded)
            branch.false_count = rows[++i].count;
        bool is_spared = standing_of_outcome(file, site.line, false) != PT_COUNTS;
        PT_TRY_ALLOC(PT_PUSH(
            branches, (pt_merged_branch){.branch = branch, .site = site, .is_spared = is_spared}));
    }
    return NULL;
}
