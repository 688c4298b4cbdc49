#include "coverage/import/lcov.h"

#include "coverage/import/tables.h"
#include "os/file.h"

#include <ctype.h>

typedef struct {
    pt_coverage_builder builder;
    const pt_lcov_placer *placer;
    const char *input;
    pt_lines lines;
    pt_source_file *file; /* of the open record, or NULL */
    pt_line_table table;
    pt_map functions;          /* by the hash of a name, or by FNL's index */
    uint32_t stated_functions; /* by FNF */
    bool has_record;
} lcov_reader;

static void free_reader(lcov_reader *self) {
    pt_builder_free(&self->builder);
    pt_line_table_free(&self->table);
    pt_map_free(&self->functions);
}

static pt_error *malformed(const lcov_reader *self, const char *cause) {
    return pt_error_new(PT_ERROR_MALFORMED, "line %zu: %s", self->lines.number, cause);
}

static pt_string take_field(pt_string *rest) {
    pt_string field;
    pt_split(*rest, ',', &field, rest);
    return field;
}

static bool parse_u32(pt_string text, uint32_t limit, uint32_t *value) {
    uint64_t wide = 0;
    bool is_valid = pt_parse_u64(text, 10, &wide) && wide <= limit;
    *value = (uint32_t)wide;
    return is_valid;
}

static bool take_line(pt_string *rest, uint32_t *line) {
    return parse_u32(take_field(rest), PT_LINE_LIMIT, line);
}

/* Perl and JavaScript write large counts as 1.5e+20. */
static bool parse_count(pt_string text, uint64_t *count) {
    char copy[40] = "";
    if (pt_parse_u64(text, 10, count))
        return true;
    if (!text.size || text.size >= sizeof copy || !isdigit((uint8_t)text.data[0]))
        return false;
    char *end;
    double value = strtod(memcpy(copy, text.data, text.size), &end);
    *count = value < 0x1p64 ? (uint64_t)value : UINT64_MAX;
    return end == copy + text.size;
}

/* Some tools put what has no place in the source on line 0. Such rows are left out. */
static pt_error *read_line_row(lcov_reader *self, pt_string rest) {
    pt_line_row row;
    if (!take_line(&rest, &row.line) || !parse_count(take_field(&rest), &row.count))
        return malformed(self, "expected DA:LINE,COUNT, with a line up to 67108864 and no sign");
    PT_TRY_ALLOC(!row.line || PT_PUSH(&self->table.lines, row));
    return NULL;
}

static pt_error *add_function(lcov_reader *self, uint64_t key, pt_function_row row) {
    row.first_line = PT_MAX(row.first_line, 1);
    if (!pt_map_get(&self->functions, key, &(uint32_t){0}))
        PT_TRY_ALLOC(pt_map_add(&self->functions, key, self->table.functions.count) &&
                     PT_PUSH(&self->table.functions, row));
    return NULL;
}

static pt_error *read_function(lcov_reader *self, pt_string rest) {
    pt_function_row row = {0};
    if (!take_line(&rest, &row.first_line) || !rest.size)
        return malformed(self, "expected FN:LINE,NAME or FN:FIRST,LAST,NAME");
    row.name = rest;
    if (take_line(&rest, &row.last_line) && rest.size)
        row.name = rest;
    else
        row.last_line = 0;
    return add_function(self, pt_hash(row.name.data, row.name.size), row);
}

static pt_error *read_function_place(lcov_reader *self, pt_string rest) {
    pt_function_row row = {.name = pt_string_of("")};
    uint32_t index;
    if (!parse_u32(take_field(&rest), UINT32_MAX, &index) || !take_line(&rest, &row.first_line) ||
        (rest.size && !take_line(&rest, &row.last_line)))
        return malformed(self, "expected FNL:INDEX,FIRST,LAST");
    return add_function(self, index, row);
}

/* FNA names the function by its index first. The aliases of one are its instantiations. */
static pt_error *read_function_count(lcov_reader *self, pt_string rest, bool by_index) {
    uint32_t index = 0, at;
    uint64_t count;
    if ((by_index && !parse_u32(take_field(&rest), UINT32_MAX, &index)) ||
        !parse_count(take_field(&rest), &count) || !rest.size)
        return malformed(self, "expected FNDA:COUNT,NAME or FNA:INDEX,COUNT,NAME");
    if (!pt_map_get(&self->functions, by_index ? index : pt_hash(rest.data, rest.size), &at))
        return malformed(self, "this count is for a function that no FN or FNL row has placed");
    pt_function_row *row = &self->table.functions.items[at];
    row->count = pt_saturating_add(row->count, count);
    row->name = row->name.size ? row->name : rest;
    return NULL;
}

static void move_home(pt_outcome_row *row) {
    uint32_t code = row->block / PT_MOVED_BLOCK, distance = (code + 1) / 2;
    if (!code || code > PT_LARGEST_MOVE_CODE || (code % 2 && distance >= row->line))
        return;
    row->line = code % 2 ? row->line - distance : row->line + distance;
    row->block %= PT_MOVED_BLOCK;
}

/* A branch may be named by its text, with commas in it. It is then known by its place in the block.
 */
static pt_error *read_outcome(lcov_reader *self, pt_string rest) {
    pt_outcome_row row = {0};
    bool has_line = take_line(&rest, &row.line);
    pt_string block = take_field(&rest);
    (void)(pt_consume_prefix(&block, "e") || pt_consume_prefix(&block, "f"));
    bool is_unreachable = pt_consume_prefix(&block, "U");
    const char *comma = rest.size ? pt_memrchr(rest.data, ',', rest.size) : NULL;
    pt_string name = {rest.data, comma ? (size_t)(comma - rest.data) : 0};
    pt_string taken = {comma ? comma + 1 : "", comma ? rest.size - name.size - 1 : 0};
    row.was_evaluated = !pt_string_equal(taken, pt_string_of("-"));
    if (!has_line || !parse_u32(block, UINT32_MAX, &row.block) ||
        (row.was_evaluated && !parse_count(taken, &row.count)))
        return malformed(self, "expected BRDA:LINE,BLOCK,BRANCH,COUNT");
    move_home(&row);
    size_t count = self->table.outcomes.count;
    const pt_outcome_row *last = count ? &self->table.outcomes.items[count - 1] : NULL;
    if (!parse_u32(name, UINT32_MAX, &row.number))
        row.number =
            last && last->line == row.line && last->block == row.block ? last->number + 1 : 0;
    PT_TRY_ALLOC(!row.line || is_unreachable || PT_PUSH(&self->table.outcomes, row));
    return NULL;
}

/* Our own rows are named by number, and have one group for the line whatever its size. */
static pt_error *read_condition(lcov_reader *self, pt_string rest) {
    pt_condition_row row = {0};
    bool has_line = take_line(&rest, &row.line);
    bool is_unreachable = pt_consume_prefix(&rest, "U");
    bool has_group = parse_u32(take_field(&rest), UINT32_MAX, &row.group);
    pt_string sense = take_field(&rest);
    uint64_t count;
    if (!has_line || !has_group || !pt_is_listed(" t f ", sense) ||
        !parse_count(take_field(&rest), &count) ||
        !parse_u32(take_field(&rest), UINT32_MAX, &row.number))
        return malformed(self, "expected MCDC:LINE,SIZE,t or f,COUNT,INDEX,TEXT");
    uint32_t own_number;
    if (pt_consume_prefix(&rest, "condition ") && parse_u32(rest, UINT32_MAX, &own_number))
        row = (pt_condition_row){.line = row.line, .number = own_number - 1};
    row.shown = !count ? 0 : sense.data[0] == 't' ? PT_SHOWN_TRUE : PT_SHOWN_FALSE;
    PT_TRY_ALLOC(!row.line || is_unreachable || PT_PUSH(&self->table.conditions, row));
    return NULL;
}

static pt_error *add_source(lcov_reader *self, pt_string path) {
    PT_SCOPED(pt_output_free) pt_output scratch = {0};
    const char *placed = NULL;
    pt_coverage_options only_mapping = {.equivalences = self->builder.options->equivalences};
    PT_TRY(pt_find_local_path(&only_mapping, path, &scratch, &placed));
    if (self->placer && pt_string_equal(pt_string_of(placed), path)) {
        PT_TRY(self->placer->place(self->placer->context, self->input, &placed));
        path = pt_string_of(placed);
    }
    return pt_builder_add_file(&self->builder, path, true, &self->file);
}

static pt_error *open_record(lcov_reader *self, pt_string path) {
    if (self->file)
        return malformed(self, "the record before this one lacks its end_of_record");
    if (!path.size || memchr(path.data, '\0', path.size))
        return malformed(self, "expected SF:PATH");
    self->has_record = true;
    self->stated_functions = UINT32_MAX;
    return add_source(self, path);
}

/* llvm-cov has a row for each instantiation, but like us counts a template once in its FNF. */
static void join_instantiations(pt_line_table *table) {
    pt_function_row *rows = table->functions.items;
    size_t count = 0;
    for (size_t i = 0; i < table->functions.count; i++) {
        if (count && rows[count - 1].first_line == rows[i].first_line)
            rows[count - 1].count = pt_saturating_add(rows[count - 1].count, rows[i].count);
        else
            rows[count++] = rows[i];
    }
    table->functions.count = count;
}

static pt_error *close_record(lcov_reader *self) {
    pt_line_table *table = &self->table;
    pt_settle_table(table);
    if (self->stated_functions < table->functions.count)
        join_instantiations(table);
    if (self->file->kept)
        PT_TRY(pt_add_table(&self->builder, self->file, table, self->input));
    table->lines.count = table->functions.count = table->outcomes.count = table->conditions.count =
        0;
    pt_map_clear(&self->functions);
    self->file = NULL;
    return NULL;
}

/* Totals are worked out anew, and rows of other kinds, such as TN and VER, say nothing we use. */
static pt_error *read_row(lcov_reader *self, pt_string row) {
    if (self->file && pt_consume_prefix(&row, "DA:"))
        return read_line_row(self, row);
    if (self->file && pt_consume_prefix(&row, "BRDA:"))
        return read_outcome(self, row);
    if (self->file && pt_string_equal(row, pt_string_of("end_of_record")))
        return close_record(self);
    pt_string kind, rest;
    bool is_row = pt_split(row, ':', &kind, &rest) && kind.size;
    for (size_t i = 0; i < kind.size; i++)
        is_row &= isupper((uint8_t)kind.data[i]) != 0;
    if (!is_row)
        return malformed(self, "this is no row of an lcov file");
    if (pt_is_listed(" SF KF ", kind))
        return open_record(self, pt_trim(rest));
    if (pt_is_listed(" FNF ", kind) && !parse_u32(rest, UINT32_MAX, &self->stated_functions))
        return malformed(self, "expected FNF:COUNT");
    if (!pt_is_listed(" DA BRDA FN FNL FNDA FNA MCDC ", kind))
        return NULL;
    if (!self->file)
        return malformed(self, "this row comes before any SF:PATH");
    if (pt_is_listed(" FN ", kind))
        return read_function(self, rest);
    if (pt_is_listed(" FNL ", kind))
        return read_function_place(self, rest);
    return kind.data[0] == 'M' ? read_condition(self, rest)
                               : read_function_count(self, rest, pt_is_listed(" FNA ", kind));
}

static pt_error *read_text(lcov_reader *self, pt_bytes text) {
    self->lines = pt_lines_of(text);
    self->has_record = false;
    for (pt_string row; pt_next_line(&self->lines, &row);) {
        row = pt_trim(row);
        if (row.size && row.data[0] != '#')
            PT_TRY(read_row(self, row));
    }
    if (self->file)
        return pt_error_new(PT_ERROR_TRUNCATED,
                            "truncated: the last record lacks its end_of_record");
    return self->has_record ? NULL
                            : pt_error_new(PT_ERROR_NOT_FOUND, "this lcov file has no SF record");
}

static pt_error *finish(lcov_reader *self) {
    PT_TRY(pt_add_table_functions(&self->builder));
    return pt_builder_finish(&self->builder);
}

bool pt_looks_like_lcov(pt_bytes start) {
    pt_lines lines = pt_lines_of(start);
    for (pt_string line; pt_next_line(&lines, &line);) {
        line = pt_trim(line);
        if (line.size && line.data[0] != '#')
            return pt_consume_prefix(&line, "TN:") || pt_consume_prefix(&line, "SF:");
    }
    return false;
}

pt_error *pt_read_lcov_files(const pt_words *paths, const pt_lcov_placer *placer,
                             const pt_coverage_options *options, pt_coverage *coverage) {
    PT_SCOPED(free_reader) lcov_reader self = {pt_builder_start(coverage, options),
                                               .placer = placer};
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    for (size_t i = 0; i < paths->count; i++) {
        pt_bytes text;
        pt_arena_reset(&scratch);
        PT_TRY(pt_read_file(self.input = paths->items[i], &scratch, &text));
        PT_TRY(pt_error_in_file(read_text(&self, text), self.input));
    }
    return finish(&self);
}

pt_error *pt_parse_lcov(pt_bytes text, const char *input, const pt_lcov_placer *placer,
                        const pt_coverage_options *options, pt_coverage *coverage) {
    PT_SCOPED(free_reader) lcov_reader self = {pt_builder_start(coverage, options),
                                               .placer = placer, .input = input};
    PT_TRY(read_text(&self, text));
    return finish(&self);
}
