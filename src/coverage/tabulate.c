#include "coverage/tabulate.h"

#include "base/hash.h"
#include "coverage/imported.h"
#include "os/parallel.h"

static pt_error *list_lines(pt_tabulator *self) {
    uint32_t number = 0;
    for (pt_line_walk walk = pt_walk_lines(&self->view); walk.next != walk.end;) {
        number = number && walk.next[-1].has_count ? number + 1 : walk.next->start.line;
        pt_line line = pt_line_at(&walk, number);
        if (line.mapped)
            PT_TRY_ALLOC(PT_PUSH(&self->table.lines, (pt_line_row){number, line.count}));
    }
    return NULL;
}

/* Two builds may have one name in different places, as with #ifdef. */
static pt_error *make_name_unique(pt_tabulator *self, pt_function_row *row) {
    uint64_t key = pt_hash(row->name.data, row->name.size);
    uint32_t earlier;
    if (!pt_map_get(&self->names, key, &earlier)) {
        PT_TRY_ALLOC(pt_map_add(&self->names, key, 0));
        return NULL;
    }
    char *name = pt_arena_format(&self->arena, "%.*s@%u:%u", PT_STRING_ARGS(row->name),
                                 row->function->start.line, row->function->start.column);
    PT_TRY_ALLOC(name);
    row->name = pt_string_of(name);
    return NULL;
}

/* The smallest name, which unlike the first does not depend on the order of the binaries. */
static pt_function_row describe_group(const pt_function_group *group) {
    const pt_coverage_function *named = group->functions[0];
    pt_function_row row = {.first_line = named->start.line};
    for (size_t i = 0; i < group->count; i++) {
        const pt_coverage_function *function = group->functions[i];
        if (function->counter_owner == function)
            row.count = pt_saturating_add(row.count, function->count);
        if (pt_string_compare(function->name, named->name) < 0)
            named = function;
    }
    row.last_line = named->end_line;
    row.function = named;
    row.name = named->name;
    return row;
}

static pt_error *list_functions(pt_tabulator *self, const pt_source_file *file) {
    pt_map_clear(&self->names);
    pt_arena_reset(&self->arena);
    for (size_t i = 0; i < file->group_count; i++) {
        if (pt_group_standing(&file->groups[i]) != PT_COUNTS)
            continue;
        pt_function_row row = describe_group(&file->groups[i]);
        PT_TRY(make_name_unique(self, &row));
        PT_TRY_ALLOC(PT_PUSH(&self->table.functions, row));
    }
    return NULL;
}

/* What is spared keeps its number, so that the rows of different runs can be added up. */
static pt_error *list_outcomes(pt_tabulator *self) {
    const pt_merged_branch *all = self->branches.items;
    PT_TRY_ALLOC(PT_RESERVE(&self->table.outcomes, 2 * self->branches.count));
    pt_outcome_row *next = self->table.outcomes.items;
    for (uint32_t i = 0, block = 0; i < self->branches.count; i++) {
        const pt_branch *branch = &all[i].branch;
        uint32_t line = all[i].site.line;
        block = i && all[i - 1].site.line == line ? block + 1 : 0;
        bool was_evaluated = branch->true_count || branch->false_count;
        if (!branch->true_folded)
            *next++ = (pt_outcome_row){line, block, 2 * block, was_evaluated, branch->true_count};
        if (!branch->false_folded)
            *next++ =
                (pt_outcome_row){line, block, 2 * block + 1, was_evaluated, branch->false_count};
    }
    self->table.outcomes.count = (size_t)(next - self->table.outcomes.items);
    return NULL;
}

static pt_error *list_conditions(pt_tabulator *self) {
    const pt_merged_condition *all = self->conditions.items;
    for (uint32_t i = 0, number = 0; i < self->conditions.count; i++) {
        number = i && all[i - 1].site.line == all[i].site.line ? number + 1 : 0;
        pt_condition_row row = {all[i].site.line, 0, number, all[i].covered ? PT_SHOWN_BOTH : 0};
        if (all[i].covered || !all[i].is_spared)
            PT_TRY_ALLOC(PT_PUSH(&self->table.conditions, row));
    }
    return NULL;
}

pt_error *pt_tabulate(pt_tabulator *self, const pt_coverage *coverage, const pt_source_file *file,
                      bool only_lines) {
    pt_line_table *table = &self->table;
    table->lines.count = table->functions.count = 0;
    table->outcomes.count = table->conditions.count = 0;
    PT_TRY(pt_view_file(&self->view, coverage, file, PT_VIEW_SEGMENTS));
    PT_TRY(pt_view_totals(&self->view, coverage, &self->totals));
    table->excluded = self->totals.excluded;
    PT_TRY(list_lines(self));
    if (only_lines)
        return NULL;
    if (file->table)
        return pt_copy_imported_rows(file, table);
    PT_TRY(list_functions(self, file));
    PT_TRY(pt_merge_branches(&self->view, file, &self->branches, &self->conditions));
    PT_TRY(list_outcomes(self));
    return list_conditions(self);
}

void pt_tabulator_free(pt_tabulator *self) {
    pt_line_table_free(&self->table);
    pt_view_free(&self->view);
    PT_VECTOR_FREE(&self->branches);
    PT_VECTOR_FREE(&self->conditions);
    pt_map_free(&self->names);
    pt_arena_free(&self->arena);
}

typedef struct {
    pt_tabulator tabulator;
    pt_totals sum;
} table_worker;

typedef struct {
    const pt_coverage *coverage;
    pt_table_writer *write;
    void *context;
    table_worker *workers;
} table_job;

static pt_error *write_table(void *context, size_t item, unsigned worker, pt_output *output) {
    const table_job *job = context;
    pt_tabulator *tabulator = &job->workers[worker].tabulator;
    PT_TRY(pt_tabulate(tabulator, job->coverage, job->coverage->files.items[item], false));
    pt_totals_add(&job->workers[worker].sum, &tabulator->totals);
    return job->write(job->context, item, tabulator, output);
}

pt_error *pt_write_tables(const pt_coverage *coverage, pt_table_writer *write, void *context,
                          pt_output *output, pt_totals *sum) {
    unsigned threads = pt_thread_count(coverage->threads, coverage->files.count);
    table_job job = {coverage, write, context, pt_new_workers(threads, sizeof(table_worker))};
    PT_TRY_ALLOC(job.workers);
    pt_error *error = pt_parallel_render(threads, coverage->files.count, write_table, &job, output);
    *sum = (pt_totals){0};
    for (unsigned i = 0; i < threads; i++) {
        pt_totals_add(sum, &job.workers[i].sum);
        pt_tabulator_free(&job.workers[i].tabulator);
    }
    free(job.workers);
    return error;
}

static bool has_excluded_line(const pt_source_file *file, uint32_t first, uint32_t end) {
    for (uint32_t line = first; (file->used_flags & PT_EXCLUDE_LINE) && line < end; line++)
        if (pt_line_is_excluded(file, line, PT_EXCLUDE_LINE))
            return true;
    return false;
}

bool pt_next_missed_range(const pt_source_file *file, const pt_line_table *table, size_t *next,
                          pt_line_range *range) {
    const pt_line_row *rows = table->lines.items;
    while (*next < table->lines.count && rows[*next].count)
        ++*next;
    if (*next == table->lines.count)
        return false;
    *range = (pt_line_range){rows[*next].line, rows[*next].line};
    while (++*next < table->lines.count && !rows[*next].count &&
           !has_excluded_line(file, range->last + 1, rows[*next].line))
        range->last = rows[*next].line;
    return true;
}

const pt_line_row *pt_next_row(pt_row_walk *walk, pt_ratio *outcomes) {
    const pt_line_table *table = walk->table;
    *outcomes = (pt_ratio){0};
    if (walk->line == table->lines.count)
        return NULL;
    const pt_line_row *row = &table->lines.items[walk->line++];
    uint32_t last = walk->line == table->lines.count ? UINT32_MAX : row->line;
    for (;
         walk->outcome < table->outcomes.count && table->outcomes.items[walk->outcome].line <= last;
         walk->outcome++) {
        outcomes->count++;
        outcomes->covered += table->outcomes.items[walk->outcome].count != 0;
    }
    return row;
}
