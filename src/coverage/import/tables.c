#include "coverage/import/tables.h"

#include "coverage/import/compilers.h"

enum { WARNING_LIMIT = 10 };

static int compare_lines(const void *left, const void *right) {
    return PT_COMPARE(((const pt_line_row *)left)->line, ((const pt_line_row *)right)->line);
}

static int compare_conditions(const void *left, const void *right) {
    const pt_condition_row *a = left, *b = right;
    if (a->line != b->line)
        return PT_COMPARE(a->line, b->line);
    return a->group != b->group ? PT_COMPARE(a->group, b->group) : PT_COMPARE(a->number, b->number);
}

static int compare_functions(const void *left, const void *right) {
    const pt_function_row *a = left, *b = right;
    return a->first_line != b->first_line ? PT_COMPARE(a->first_line, b->first_line)
                                          : pt_string_compare(a->name, b->name);
}

static void add_line(void *sum, const void *more) {
    pt_line_row *row = sum;
    row->count = pt_saturating_add(row->count, ((const pt_line_row *)more)->count);
}

static void add_outcome(void *sum, const void *more) {
    pt_outcome_row *row = sum;
    row->count = pt_saturating_add(row->count, ((const pt_outcome_row *)more)->count);
    row->was_evaluated |= ((const pt_outcome_row *)more)->was_evaluated;
}

static void add_condition(void *sum, const void *more) {
    ((pt_condition_row *)sum)->shown |= ((const pt_condition_row *)more)->shown;
}

typedef struct {
    size_t size;
    int (*compare)(const void *, const void *);
    void (*add)(void *sum, const void *more);
} row_kind;

static const row_kind line_rows = {sizeof(pt_line_row), compare_lines, add_line};
static const row_kind outcome_rows = {sizeof(pt_outcome_row), pt_compare_outcomes, add_outcome};
static const row_kind condition_rows = {sizeof(pt_condition_row), compare_conditions,
                                        add_condition};

/* Returns how many rows are left. Most files have theirs in order already. */
static size_t settle_rows(const row_kind *kind, void *items, size_t count) {
    char *rows = items;
    size_t size = kind->size, kept = 1;
    while (kept < count && kind->compare(rows + (kept - 1) * size, rows + kept * size) < 0)
        kept++;
    if (kept >= count)
        return count;
    pt_qsort(rows, count, size, kind->compare);
    kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (kind->compare(rows + (kept - 1) * size, rows + i * size) == 0)
            kind->add(rows + (kept - 1) * size, rows + i * size);
        else
            memmove(rows + kept++ * size, rows + i * size, size);
    }
    return kept;
}

void pt_settle_table(pt_line_table *table) {
    table->lines.count = settle_rows(&line_rows, table->lines.items, table->lines.count);
    table->outcomes.count =
        settle_rows(&outcome_rows, table->outcomes.items, table->outcomes.count);
    table->conditions.count =
        settle_rows(&condition_rows, table->conditions.items, table->conditions.count);
    PT_SORT(&table->functions, compare_functions);
}

/* Adds to the rows that `items` has, and appends the rest, for which it has room. */
static size_t add_rows(const row_kind *kind, void *items, size_t count, const void *more,
                       size_t more_count) {
    char *rows = items;
    size_t size = kind->size, total = count, at = 0;
    for (size_t i = 0; i < more_count; i++) {
        const char *next = (const char *)more + i * size;
        int order = -1;
        while (at < count && (order = kind->compare(rows + at * size, next)) < 0)
            at++;
        if (order == 0)
            kind->add(rows + at * size, next);
        else
            memcpy(rows + total++ * size, next, size);
    }
    return total == count ? count : settle_rows(kind, rows, total);
}

#define ADD_ROWS(kind, sum, more)                                                                  \
    (PT_RESERVE(sum, (sum)->count + (more)->count) &&                                              \
     ((sum)->count = add_rows(kind, (sum)->items, (sum)->count, (more)->items, (more)->count),     \
      true))

static bool is_alone_on_its_line(const pt_function_row *rows, size_t count, size_t i) {
    return (i == 0 || rows[i - 1].first_line != rows[i].first_line) &&
           (i + 1 == count || rows[i + 1].first_line != rows[i].first_line);
}

/* Compilers disagree on where a function starts, but not on where it ends. */
static bool has_moved(const pt_function_row *a, const pt_function_row *b) {
    if (!a->count != !b->count) /* the lines of one that never ran may have been narrowed */
        return false;
    return a->last_line && b->last_line ? a->last_line != b->last_line
                                        : a->first_line != b->first_line;
}

/* A name may stand at two places. A template goes by the name of one instantiation, so a row is
 * also known by its line. */
static pt_error *index_functions(const pt_line_table *table, pt_map *index) {
    const pt_function_row *rows = table->functions.items;
    for (size_t i = 0; i < table->functions.count; i++) {
        uint64_t name = pt_function_name_key(rows[i].name);
        PT_TRY_ALLOC(pt_map_add(index, name + rows[i].first_line, i) &&
                     (pt_map_get(index, name, &(uint32_t){0}) || pt_map_add(index, name, i)));
        if (is_alone_on_its_line(rows, table->functions.count, i))
            PT_TRY_ALLOC(pt_map_add(index, rows[i].first_line, i));
    }
    return NULL;
}

static pt_error *add_functions(pt_line_table *sum, const pt_line_table *more, pt_arena *arena,
                               pt_string *moved) {
    PT_SCOPED(pt_map_free) pt_map index = {0};
    PT_TRY(index_functions(sum, &index));
    for (size_t i = 0; i < more->functions.count; i++) {
        pt_function_row row = more->functions.items[i];
        uint32_t at;
        uint64_t name = pt_function_name_key(row.name);
        bool has_name =
            pt_map_get(&index, name + row.first_line, &at) || pt_map_get(&index, name, &at);
        if (has_name || (is_alone_on_its_line(more->functions.items, more->functions.count, i) &&
                         pt_map_get(&index, row.first_line, &at))) {
            pt_function_row *known = &sum->functions.items[at];
            *moved = has_name && has_moved(known, &row) ? known->name : *moved;
            known->first_line = PT_MIN(known->first_line, row.first_line);
            known->last_line = PT_MAX(known->last_line, row.last_line);
            known->count = pt_saturating_add(known->count, row.count);
        } else {
            PT_TRY_ALLOC((row.name.data = pt_arena_string(arena, row.name)) &&
                         PT_PUSH(&sum->functions, row));
        }
    }
    PT_SORT(&sum->functions, compare_functions);
    return NULL;
}

static pt_error *add_branches(pt_coverage_builder *builder, pt_source_file *file,
                              const pt_line_table *more) {
    pt_line_table *sum = file->table;
    if (!pt_compilers_differ(sum, more)) {
        PT_TRY_ALLOC(ADD_ROWS(&outcome_rows, &sum->outcomes, &more->outcomes) &&
                     ADD_ROWS(&condition_rows, &sum->conditions, &more->conditions));
        sum->mixes_compilers |= more->mixes_compilers;
        return NULL;
    }
    if (!sum->mixes_compilers && !more->mixes_compilers &&
        builder->coverage->warnings.count < WARNING_LIMIT)
        PT_TRY(pt_builder_warn(builder,
                               "the branches of %s come from different compilers, and do not add "
                               "up; those with the better coverage are kept",
                               file->path));
    return pt_keep_better_branches(sum, more);
}

pt_error *pt_add_table(pt_coverage_builder *builder, pt_source_file *file,
                       const pt_line_table *more, const char *input) {
    pt_coverage *coverage = builder->coverage;
    PT_TRY_ALLOC(file->table || (file->table = PT_ARENA_NEW(&coverage->arena, pt_line_table, 1)));
    file->is_used = true;
    pt_line_table *sum = file->table;
    PT_TRY(add_branches(builder, file, more));
    PT_TRY_ALLOC(ADD_ROWS(&line_rows, &sum->lines, &more->lines));
    sum->excluded.lines = PT_MAX(sum->excluded.lines, more->excluded.lines);
    sum->excluded.functions = PT_MAX(sum->excluded.functions, more->excluded.functions);
    sum->excluded.outcomes = PT_MAX(sum->excluded.outcomes, more->excluded.outcomes);
    pt_string moved = {0};
    PT_TRY(add_functions(sum, more, &coverage->arena, &moved));
    if (!moved.size || coverage->warnings.count >= WARNING_LIMIT)
        return NULL;
    return pt_builder_warn(builder,
                           "%s may be for another version of %s than the other inputs, and is "
                           "added all the same: %.*s is at other lines",
                           input, file->path, PT_STRING_ARGS(moved));
}

/* A function without a last line reaches to the next one. */
static uint32_t last_line_of(const pt_line_table *table, size_t index) {
    const pt_function_row *rows = table->functions.items, *row = &rows[index];
    uint32_t last = row->last_line;
    if (!last && index + 1 < table->functions.count)
        last = rows[index + 1].first_line - 1;
    else if (!last && table->lines.count)
        last = table->lines.items[table->lines.count - 1].line;
    return PT_MAX(last, row->first_line);
}

static pt_error *add_function(pt_coverage_builder *builder, pt_source_file *file, size_t index) {
    pt_function_row *row = &file->table->functions.items[index];
    pt_arena *arena = &builder->coverage->arena;
    pt_coverage_function *function = PT_ARENA_NEW(arena, pt_coverage_function, 1);
    PT_TRY_ALLOC(function && (function->parts = PT_ARENA_NEW(arena, pt_part, 2)) &&
                 (function->regions = PT_ARENA_NEW(arena, pt_region, 1)));
    /* Functions that start at one place would be taken for instantiations. */
    uint32_t column =
        index && row[-1].first_line == row->first_line ? row[-1].function->start.column + 1 : 1;
    function->regions[0] = (pt_region){.start = {column, row->first_line},
                                       .end = {INT32_MAX, last_line_of(file->table, index)},
                                       .count = row->count};
    function->parts[0] = (pt_part){.file = file, .site = PT_NO_SITE};
    function->parts[1].first_region = function->part_count = function->region_count = 1;
    function->name = row->name;
    function->never_ran = !row->count;
    pt_describe_function(function);
    function->shape_key = function->body_key;
    row->function = function;
    return pt_builder_add_function(builder, function);
}

pt_error *pt_add_table_functions(pt_coverage_builder *builder) {
    for (size_t i = 0; i < builder->coverage->all_files.count; i++) {
        pt_source_file *file = builder->coverage->all_files.items[i];
        for (size_t j = 0; file->table && j < file->table->functions.count; j++)
            PT_TRY(add_function(builder, file, j));
    }
    return NULL;
}
