/*
 * lcov 2 checks a file's rows against each other by rules that fit GCC's counts. LLVM's are just as
 * true, but break three of them:
 *
 *   - A function that never ran has no line that did. A lambda's first line belongs to its caller
 *     too, so a function is given only its own lines. One that has none is given those of the
 *     function around it, and lcov takes the two for one. This does not depend on the counts, since
 *     `lcov -a` refuses files that place a function differently.
 *   - A line that never ran has no outcome that did. An untaken `case` has its "no" counted.
 *   - A line that ran and has outcomes has one that ran. The `if` of an `} else if` may not have.
 *
 * Dropping such outcomes would change the totals, so they go on the nearest line that can have
 * them, with a block number that says where they belong.
 */
#include "base/sort.h"
#include "coverage/tabulate.h"
#include "report/export/export.h"
#include "report/export/services.h"
#include "report/numbers.h"

enum { ROW_SIZE = 5 * (PT_U64_DIGITS + 1) + 16 };

#define NO_ROW SIZE_MAX

/* What the outcomes on a line of code have to agree with. */
typedef struct {
    bool has_outcome_that_ran;
    size_t host[2]; /* the nearest row, itself included, that can have a miss, and a hit */
} line_state;

typedef PT_VECTOR(pt_outcome_row) outcome_list;

typedef struct {
    pt_line_range lines;
    size_t owner; /* whose lines it is given; mostly itself */
    bool ran;     /* it, or one that is given its lines */
} function_place;

static bool has_row(const pt_line_table *table, pt_line_range range, bool that_ran) {
    const pt_line_row *rows = table->lines.items;
    for (size_t row = pt_first_row_from(table, range.first);
         row < table->lines.count && rows[row].line <= range.last; row++)
        if (!that_ran || rows[row].count)
            return true;
    return false;
}

/* The first lines in `range` that never ran. With none, it ends on the line before its first. */
static pt_line_range lines_that_never_ran(const pt_line_table *table, pt_line_range range) {
    const pt_line_row *rows = table->lines.items;
    size_t row = pt_first_row_from(table, range.first), count = table->lines.count;
    while (row < count && rows[row].line <= range.last && rows[row].count)
        row++;
    if (row == count || rows[row].line > range.last) {
        uint32_t line = PT_MIN(range.first, count ? rows[count - 1].line : 1);
        return (pt_line_range){line, PT_MAX(line - 1, 1)};
    }
    if (row && rows[row - 1].line >= range.first)
        range.first = rows[row].line;
    while (row < count && rows[row].line <= range.last && !rows[row].count)
        row++;
    if (row < count && rows[row].line <= range.last)
        range.last = rows[row].line - 1;
    return range;
}

static void place_functions(const pt_line_table *table, function_place *places) {
    const pt_function_row *rows = table->functions.items;
    for (size_t i = 0, outer = 0; i < table->functions.count; i++) {
        pt_line_range own = {rows[i].first_line, rows[i].function->end_line};
        size_t owner = i;
        if (i == 0 || own.first > rows[outer].function->end_line) {
            outer = i;
        } else if (rows[i].function->start.column == rows[i - 1].function->start.column &&
                   own.first == rows[i - 1].first_line) { /* one macro defines both */
            owner = places[i - 1].owner;
        } else {
            bool is_inside = own.last <= rows[outer].function->end_line;
            own = (pt_line_range){own.first + 1, own.last - is_inside};
            owner = has_row(table, own, false) ? i : outer;
            outer = is_inside || owner != i ? outer : i;
        }
        if (has_row(table, own, false)) /* genhtml wants a function to start on a line of code */
            own.first = table->lines.items[pt_first_row_from(table, own.first)].line;
        places[i] = (function_place){own, owner, false};
        places[owner].ran |= rows[i].count != 0;
    }
}

/* The counts have the last word, as when a lambda's own lines are all under an `if`. */
static pt_line_range agreeing_lines(const pt_line_table *table, const function_place *place,
                                    const pt_function_row *row) {
    pt_line_range whole = {row->first_line, row->function->end_line};
    if (!place->ran)
        return lines_that_never_ran(table, place->lines);
    if (has_row(table, place->lines, true))
        return place->lines;
    return row->count && pt_first_row_from(table, whole.first) < table->lines.count
               ? whole
               : lines_that_never_ran(table, whole);
}

/* lcov takes the functions that start on one line for one, which ran if any did. */
static pt_error *put_functions(pt_output *output, const pt_line_table *table) {
    const pt_function_row *rows = table->functions.items;
    size_t count = table->functions.count;
    PT_SCOPED(pt_free_pointer) pt_keyed *order = calloc(count + 1, sizeof *order);
    PT_SCOPED(pt_free_pointer) function_place *places = calloc(count + 1, sizeof *places);
    PT_TRY_ALLOC(order && places);
    place_functions(table, places);
    for (size_t i = 0; i < count; i++) {
        pt_line_range range = agreeing_lines(table, &places[places[i].owner], &rows[i]);
        order[i] = (pt_keyed){
            (uint64_t)range.first << 32 | (rows[i].count ? 0 : 1U << 31) | range.last, i};
    }
    PT_TRY_ALLOC(pt_sort_keyed(order, count));
    for (size_t i = 0, first = 0; i < count; i++) {
        first = order[i].key >> 32 == order[first].key >> 32 ? first : i;
        pt_put(output, "FN:");
        pt_put_u64(output, order[first].key >> 32);
        pt_put_char(output, ',');
        pt_put_u64(output, order[first].key & INT32_MAX);
        pt_put_char(output, ',');
        pt_put_lcov_line_end(output, rows[order[i].value].name);
    }
    for (size_t i = 0; i < count; i++) {
        pt_put(output, "FNDA:");
        pt_put_u64(output, rows[order[i].value].count);
        pt_put_char(output, ',');
        pt_put_lcov_line_end(output, rows[order[i].value].name);
    }
    return NULL;
}

static void put_lines(pt_output *output, const pt_line_table *table) {
    for (size_t i = 0; i < table->lines.count; i++) {
        char *at = pt_output_room(output, ROW_SIZE);
        if (!at)
            return;
        at = pt_format_field(pt_format_text(at, "DA:"), table->lines.items[i].line, ',');
        pt_output_commit(output, pt_format_field(at, table->lines.items[i].count, '\n'));
    }
}

static void find_hosts(const pt_line_table *table, line_state *states) {
    const pt_line_row *rows = table->lines.items;
    size_t count = table->lines.count;
    for (size_t i = 0, row = 0; i < table->outcomes.count; i++) {
        const pt_outcome_row *outcome = &table->outcomes.items[i];
        while (row + 1 < count && rows[row].line < outcome->line)
            row++;
        states[row].has_outcome_that_ran |= outcome->count && rows[row].line == outcome->line;
    }
    for (size_t ran = 0; ran < 2; ran++) {
        size_t host = NO_ROW;
        for (size_t i = 0; i < count; i++) {
            bool can_host = ran ? rows[i].count : !rows[i].count || states[i].has_outcome_that_ran;
            states[i].host[ran] = host = can_host ? i : host;
        }
        /* A hit comes from a line before it. A miss leads to a line after it, if that is as near.
         */
        host = NO_ROW;
        for (size_t i = count; i--;) {
            size_t before = states[i].host[ran];
            host = before == i ? i : host;
            if (before == NO_ROW ||
                (!ran && host != NO_ROW &&
                 rows[host].line - rows[i].line <= rows[i].line - rows[before].line))
                states[i].host[ran] = host;
        }
    }
}

static pt_outcome_row place_outcome(pt_outcome_row outcome, const pt_line_row *host) {
    uint32_t code = host->line > outcome.line ? 2 * (host->line - outcome.line) - 1
                                              : 2 * (outcome.line - host->line);
    if (code <= PT_LARGEST_MOVE_CODE && outcome.block < PT_MOVED_BLOCK) {
        outcome.block += code * PT_MOVED_BLOCK;
        outcome.line = host->line;
    }
    outcome.was_evaluated &= host->count != 0;
    return outcome;
}

static void put_outcome(pt_output *output, pt_outcome_row row) {
    char *at = pt_output_room(output, ROW_SIZE);
    if (!at)
        return;
    at = pt_format_field(pt_format_text(at, "BRDA:"), row.line, ',');
    at = pt_format_field(pt_format_field(at, row.block, ','), row.number, ',');
    pt_output_commit(output, row.was_evaluated || row.count ? pt_format_field(at, row.count, '\n')
                                                            : pt_format_text(at, "-\n"));
}

static pt_error *put_outcomes(pt_output *output, const pt_line_table *table) {
    const pt_line_row *rows = table->lines.items;
    PT_SCOPED(pt_free_pointer) line_state *states = calloc(table->lines.count + 1, sizeof *states);
    PT_SCOPED(pt_vector_release) outcome_list staying = {0}, moved = {0};
    PT_TRY_ALLOC(states && PT_RESERVE(&staying, table->outcomes.count));
    if (table->lines.count)
        find_hosts(table, states);
    for (size_t i = 0, row = 0; i < table->outcomes.count; i++) {
        pt_outcome_row outcome = table->outcomes.items[i];
        while (row + 1 < table->lines.count && rows[row].line < outcome.line)
            row++;
        size_t host = table->lines.count ? states[row].host[outcome.count != 0] : NO_ROW;
        pt_outcome_row placed = host == NO_ROW ? outcome : place_outcome(outcome, &rows[host]);
        PT_TRY_ALLOC(PT_PUSH(placed.line == outcome.line ? &staying : &moved, placed));
    }
    PT_SORT(&moved, pt_compare_outcomes);
    for (size_t i = 0, j = 0; i < staying.count || j < moved.count;) {
        bool takes_moved =
            i == staying.count || (j < moved.count && moved.items[j].line < staying.items[i].line);
        put_outcome(output, takes_moved ? moved.items[j++] : staying.items[i++]);
    }
    return NULL;
}

/* lcov knows a group by its line and size, so our conditions on a line are one. */
static void put_conditions(pt_output *output, const pt_line_table *table) {
    const pt_condition_row *rows = table->conditions.items;
    for (size_t first = 0, end = 0; first < table->conditions.count; first = end) {
        while (end < table->conditions.count && rows[end].line == rows[first].line &&
               rows[end].group == rows[first].group)
            end++;
        for (size_t i = first; i < end; i++)
            for (unsigned sense = PT_SHOWN_TRUE; sense <= PT_SHOWN_FALSE; sense++)
                pt_putf(output, "MCDC:%u,%zu,%c,%d,%zu,%s%u\n", rows[i].line, end - first,
                        sense == PT_SHOWN_TRUE ? 't' : 'f', (rows[i].shown & sense) != 0, i - first,
                        rows[i].group ? "" : "condition ", rows[i].number + !rows[i].group);
    }
}

static void put_ratio(pt_output *output, const char *kind, pt_ratio ratio) {
    pt_put(output, kind);
    pt_put(output, "F:");
    pt_put_u64(output, ratio.count);
    pt_put_char(output, '\n');
    pt_put(output, kind);
    pt_put(output, "H:");
    pt_put_u64(output, ratio.covered);
    pt_put_char(output, '\n');
}

/* lcov counts each condition twice, as true and as false. */
static pt_ratio count_senses(const pt_line_table *table) {
    pt_ratio senses = {2 * table->conditions.count, 0};
    for (size_t i = 0; i < table->conditions.count; i++)
        senses.covered += (uint64_t)__builtin_popcount(table->conditions.items[i].shown);
    return senses;
}

static pt_error *put_record(void *context, size_t index, const pt_tabulator *file,
                            pt_output *output) {
    const pt_coverage *coverage = context;
    const pt_line_table *table = &file->table;
    if (!table->lines.count && !table->functions.count && !table->outcomes.count)
        return NULL;
    pt_put(output, "SF:");
    pt_put_lcov_line_end(output, pt_string_of(coverage->files.items[index]->path));
    PT_TRY(put_functions(output, table));
    put_ratio(output, "FN", file->totals.functions);
    put_lines(output, table);
    PT_TRY(put_outcomes(output, table));
    put_ratio(output, "BR", file->totals.branches);
    put_conditions(output, table);
    if (table->conditions.count)
        put_ratio(output, "MC", count_senses(table));
    put_ratio(output, "L", file->totals.lines);
    pt_put(output, "end_of_record\n");
    return NULL;
}

pt_error *pt_export_tracefile(const pt_result *result, const pt_listing_options *options,
                              pt_output *output, pt_totals *sum) {
    (void)options;
    return pt_write_tables(result->coverage, put_record, (void *)result->coverage, output, sum);
}
