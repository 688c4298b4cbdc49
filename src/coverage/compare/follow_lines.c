/*
 * With the hashes of both texts this is Heckel's algorithm (CACM 21(4), 1978): a line that occurs
 * once in each version is the same line, and so are its equal neighbours. Unlike a shortest edit
 * script it takes linear time, and follows blocks that have changed places.
 *
 * An lcov file has no hashes. Its lines are followed through the diff if there is one. They move
 * with their function if there is none, or if the diff has lost track of that function.
 */
#include "coverage/compare/follow.h"

typedef struct {
    uint32_t line[2], count[2]; /* in the old and the new version */
} occurrences;

typedef struct {
    const uint32_t *hashes[2];
    uint32_t last[2];
    uint32_t *today;
    bool *is_taken; /* by new line */
} alignment;

static void try_pair(const alignment *self, uint32_t old, uint32_t new) {
    if (old && new && old <= self->last[0] && new <= self->last[1] && !self->today[old] &&
        !self->is_taken[new] && self->hashes[0][old] == self->hashes[1][new]) {
        self->today[old] = new;
        self->is_taken[new] = true;
    }
}

static pt_error *pair_unique_lines(const alignment *self) {
    PT_SCOPED(pt_map_free) pt_map index = {0};
    PT_SCOPED(pt_vector_release) PT_VECTOR(occurrences) texts = {0};
    PT_TRY_ALLOC(pt_map_reserve(&index, self->last[0]) && PT_RESERVE(&texts, self->last[0] + 1));
    for (size_t side = 0; side < 2; side++)
        for (uint32_t line = 1; line <= self->last[side]; line++) {
            uint32_t at = (uint32_t)texts.count;
            if (!pt_map_get(&index, self->hashes[side][line], &at))
                PT_TRY_ALLOC(pt_map_add(&index, self->hashes[side][line], at) &&
                             PT_PUSH(&texts, (occurrences){0}));
            texts.items[at].line[side] = line;
            texts.items[at].count[side]++;
        }
    for (size_t i = 0; i < texts.count; i++)
        if (texts.items[i].count[0] == 1 && texts.items[i].count[1] == 1)
            try_pair(self, texts.items[i].line[0], texts.items[i].line[1]);
    return NULL;
}

static pt_error *follow_text(const pt_source_file *before, const pt_source_file *after,
                             uint32_t *today) {
    PT_SCOPED(pt_free_pointer) bool *is_taken = calloc((size_t)after->last_line + 1, sizeof(bool));
    PT_TRY_ALLOC(is_taken);
    alignment self = {{before->line_hashes, after->line_hashes},
                      {before->last_line, after->last_line},
                      today,
                      is_taken};
    PT_TRY(pair_unique_lines(&self));
    try_pair(&self, 1, 1);
    for (uint32_t line = 1; line < before->last_line; line++)
        if (today[line])
            try_pair(&self, line + 1, today[line] + 1);
    try_pair(&self, before->last_line, after->last_line);
    for (uint32_t line = before->last_line; line > 1; line--)
        if (today[line])
            try_pair(&self, line - 1, today[line] - 1);
    return NULL;
}

static void follow_diff(const pt_changed_file *change, uint32_t last, uint32_t *today) {
    uint64_t line = 1;
    for (size_t i = 0; i < change->runs.count; line += change->runs.items[i++].count) {
        pt_diff_run run = change->runs.items[i];
        for (uint64_t j = 0; run.old_line && j < run.count && run.old_line + j <= last; j++)
            today[run.old_line + j] = (uint32_t)(line + j);
    }
}

/* Moves a function's lines, unless too few land on code for it to be unchanged. */
static void move_function(pt_file_version before, pt_file_version after, const pt_function_row *old,
                          const pt_function_row *new, uint32_t *today) {
    uint32_t last = PT_MIN(old->function->end_line, before.file->last_line);
    uint32_t shift = new->first_line - old->first_line;
    size_t first = pt_first_row_from(before.table, old->first_line),
           end = pt_first_row_from(before.table, last + 1);
    size_t misses = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t line = before.table->lines.items[i].line + shift;
        size_t row = pt_first_row_from(after.table, line);
        misses += row == after.table->lines.count || after.table->lines.items[row].line != line;
    }
    bool is_same = old->last_line && new->last_line ? old->last_line + shift == new->last_line
                                                    : misses <= (end - first) / 4;
    /* One inside another, such as a lambda, keeps what that gave it. */
    for (uint32_t line = old->first_line; is_same && line <= last; line++)
        today[line] = line + shift;
}

/*
 * A diff shows a function that moved as deleted, or as edited into a similar one that took its
 * place. Its lines are then forgotten. One of a single line may just have been edited.
 */
static bool forget_if_astray(pt_file_version before, const pt_function_row *old,
                             const pt_function_row *new, uint32_t *today) {
    uint32_t last = PT_MIN(old->function->end_line, before.file->last_line);
    size_t first = pt_first_row_from(before.table, old->first_line),
           end = pt_first_row_from(before.table, last + 1), inside = 0, outside = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t line = today[before.table->lines.items[i].line];
        if (line)
            ++*(line >= new->first_line && line <= new->function->end_line ? &inside : &outside);
    }
    bool is_astray = outside > inside || (!inside && end > first + 1);
    for (size_t i = first; is_astray && i < end; i++)
        today[before.table->lines.items[i].line] = 0;
    return is_astray;
}

static pt_error *follow_functions(pt_file_version before, pt_file_version after, bool after_diff,
                                  uint32_t *today) {
    PT_SCOPED(pt_map_free) pt_map by_name = {0};
    const pt_function_row *old = before.table->functions.items, *new = after.table->functions.items;
    for (size_t i = 0; i < after.table->functions.count; i++)
        PT_TRY_ALLOC(pt_map_add(&by_name, pt_function_name_key(new[i].name), i));
    for (uint32_t i = 0, partner; i < before.table->functions.count; i++)
        if (pt_map_get(&by_name, pt_function_name_key(old[i].name), &partner) &&
            (!after_diff || forget_if_astray(before, &old[i], &new[partner], today)))
            move_function(before, after, &old[i], &new[partner], today);
    return NULL;
}

static bool have_same_lines(const pt_line_table *a, const pt_line_table *b) {
    bool same = a->lines.count == b->lines.count;
    for (size_t i = 0; i < a->lines.count && same; i++)
        same = a->lines.items[i].line == b->lines.items[i].line;
    return same;
}

pt_error *pt_follow_lines(pt_file_version before, pt_file_version after, bool has_diff,
                          const pt_changed_file *change, uint32_t *today) {
    const pt_source_file *old = before.file, *new = after.file;
    bool is_same = pt_have_same_text(old, new);
    if (!is_same && old->line_hashes && new->line_hashes)
        return follow_text(old, new, today);
    if (!is_same && change) {
        follow_diff(change, old->last_line, today);
        return follow_functions(before, after, true, today);
    }
    is_same |= has_diff || (!(before.table->functions.count && after.table->functions.count) &&
                            have_same_lines(before.table, after.table));
    for (uint32_t line = 1; is_same && line <= old->last_line; line++)
        today[line] = line;
    return is_same ? NULL : follow_functions(before, after, false, today);
}
