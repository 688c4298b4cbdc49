/*
 * Every possible test vector is a path through the decision's conditions. They are listed, and so
 * are the pairs of them that would cover each open condition. Choosing one pair for each condition,
 * with as few new vectors as possible, is a set cover. Branch and bound solves it: conditions with
 * few pairs are taken first, and cheap pairs before dear ones, so the first answer is a good one.
 * The search has a budget, which decisions that people write do not use up.
 */
#include "coverage/completion.h"

#include "base/hash.h"
#include "base/map.h"
#include "coverage/mcdc.h"

enum { WIDTH_LIMIT = 1024, COMPARISON_LIMIT = 1 << 24, STEP_BUDGET = 1 << 20 };

typedef struct {
    uint32_t paths[2]; /* with a false and with a true result */
    uint32_t unrun_count;
} path_pair;

typedef struct {
    uint32_t column;
    PT_VECTOR(path_pair) pairs;
    path_pair chosen, best;
} open_condition;

typedef struct {
    const pt_decision *decision;
    size_t width;
    PT_VECTOR(uint8_t) rows[2]; /* by result; paths are numbered through both */
    uint32_t path_count, false_path_count;
    size_t steps;
    bool is_past_limit;
    uint8_t *current;
    uint32_t *uses; /* of each path by the chosen pairs; one more if it ran */
    open_condition *open;
    size_t open_count;
    uint32_t best_cost;
    pt_arena scratch;
} search;

static void free_search(search *self) {
    for (size_t i = 0; self->open && i < self->width; i++)
        PT_VECTOR_FREE(&self->open[i].pairs);
    PT_VECTOR_FREE(&self->rows[0]);
    PT_VECTOR_FREE(&self->rows[1]);
    pt_arena_free(&self->scratch);
}

static const uint8_t *row_of(const search *self, uint32_t path) {
    bool result = path >= self->false_path_count;
    return self->rows[result].items + (path - (result ? self->false_path_count : 0)) * self->width;
}

/* Clang 18 and 19 do not say what a constant is, but a vector that evaluated it does. */
static bool can_be(const search *self, uint32_t column, unsigned value) {
    const pt_condition *condition = &self->decision->conditions[column];
    if (!condition->is_never[0] || !condition->is_never[1])
        return !condition->is_never[value];
    for (size_t i = 0; i < self->decision->vector_count; i++)
        if (self->decision->vectors[i * self->width + column] == value)
            return true;
    return false;
}

/* A snapshot may hold any graph, so a path that comes back to a condition is dropped. */
static pt_error *list_paths(search *self, uint32_t column) {
    self->is_past_limit |= self->steps++ > STEP_BUDGET;
    if (column >= self->width || self->current[column] != PT_CONDITION_NOT_EVALUATED)
        return NULL;
    for (unsigned value = 0; value < 2 && !self->is_past_limit; value++) {
        if (!can_be(self, column, value))
            continue;
        self->current[column] = (uint8_t)value;
        uint32_t next = self->decision->conditions[column].next[value];
        if (next != PT_DECIDED) {
            PT_TRY(list_paths(self, next));
            continue;
        }
        size_t used = self->rows[value].count;
        PT_TRY_ALLOC(PT_RESERVE(&self->rows[value], used + self->width));
        memcpy(self->rows[value].items + used, self->current, self->width);
        self->rows[value].count += self->width;
        self->false_path_count += !value;
        self->is_past_limit |= ++self->path_count > PT_COMPLETION_LIMIT;
    }
    self->current[column] = PT_CONDITION_NOT_EVALUATED;
    return NULL;
}

/* Gives each path that ran the number, from 1, of its vector. */
static pt_error *number_paths_that_ran(const search *self, uint32_t *numbers) {
    PT_SCOPED(pt_map_free) pt_map ran = {0};
    for (uint32_t i = 0; i < self->decision->vector_count; i++)
        PT_TRY_ALLOC(pt_map_add(
            &ran, pt_hash(self->decision->vectors + i * self->width, self->width), i + 1));
    for (uint32_t path = 0; path < self->path_count; path++)
        self->uses[path] =
            pt_map_get(&ran, pt_hash(row_of(self, path), self->width), &numbers[path]);
    return NULL;
}

/* Of equally good answers, one that builds on what ran is easier to follow. */
static int compare_pairs(const void *left, const void *right) {
    const path_pair *a = left, *b = right;
    if (a->unrun_count != b->unrun_count)
        return PT_COMPARE(a->unrun_count, b->unrun_count);
    size_t side = a->paths[0] == b->paths[0];
    return PT_COMPARE(a->paths[side], b->paths[side]);
}

static int compare_choices(const void *left, const void *right) {
    const open_condition *a = left, *b = right;
    /* Those with no pair to choose wrap around, to the end. */
    int order = PT_COMPARE(a->pairs.count - 1, b->pairs.count - 1);
    return order ? order : PT_COMPARE(a->column, b->column);
}

static pt_error *list_pairs(search *self) {
    for (uint32_t i = 0; i < self->false_path_count; i++)
        for (uint32_t j = self->false_path_count; j < self->path_count; j++) {
            size_t column = pt_only_difference(row_of(self, i), row_of(self, j), self->width);
            if (column != self->width && pt_condition_is_open(&self->decision->conditions[column]))
                PT_TRY_ALLOC(PT_PUSH(&self->open[column].pairs,
                                     (path_pair){{i, j}, 2 - self->uses[i] - self->uses[j]}));
        }
    for (uint32_t column = 0; column < self->width; column++) {
        self->open[column].column = column;
        PT_SORT(&self->open[column].pairs, compare_pairs);
        self->open_count += self->open[column].pairs.count > 0;
    }
    pt_qsort(self->open, self->width, sizeof *self->open, compare_choices);
    return NULL;
}

/* Chooses pairs from condition `depth` on. The earlier ones have taken `cost` new vectors. */
static void choose(search *self, size_t depth, uint32_t cost) {
    if (depth == self->open_count) {
        self->best_cost = cost;
        for (size_t i = 0; i < depth; i++)
            self->open[i].best = self->open[i].chosen;
        return;
    }
    open_condition *condition = &self->open[depth];
    for (uint32_t price = 0; price <= 2; price++)
        for (size_t i = 0; i < condition->pairs.count; i++) {
            bool has_answer = self->best_cost != UINT32_MAX;
            if (cost + price >= self->best_cost || (has_answer && self->steps++ > STEP_BUDGET))
                return;
            path_pair pair = condition->chosen = condition->pairs.items[i];
            uint32_t *first = &self->uses[pair.paths[0]], *second = &self->uses[pair.paths[1]];
            if ((uint32_t)(!*first + !*second) != price)
                continue;
            ++*first, ++*second;
            choose(self, depth + 1, cost + price);
            --*first, --*second;
            if (price == 0)
                return; /* no other choice could do better */
        }
}

/* `numbers` has those of the paths that ran, and the new ones follow. */
static pt_error *keep_best(search *self, uint32_t *numbers, pt_arena *arena,
                           pt_completion *result) {
    PT_TRY_ALLOC(result->vectors = pt_arena_alloc(arena, self->best_cost * self->width + 1));
    for (size_t i = 0; i < 2 * self->open_count; i++)
        self->uses[self->open[i / 2].best.paths[i % 2]] = 1;
    for (uint32_t path = 0; path < self->path_count; path++) {
        if (!self->uses[path] || numbers[path])
            continue;
        memcpy(result->vectors + result->vector_count * self->width, row_of(self, path),
               self->width);
        numbers[path] = self->decision->vector_count + ++result->vector_count;
    }
    for (size_t i = 0; i < 2 * self->open_count; i++)
        result->pairs[self->open[i / 2].column][i % 2] =
            numbers[self->open[i / 2].best.paths[i % 2]];
    result->is_fewest = self->steps <= STEP_BUDGET;
    return NULL;
}

pt_error *pt_complete_decision(const pt_decision *decision, pt_arena *arena,
                               pt_completion *completion) {
    size_t width = decision->condition_count;
    *completion =
        (pt_completion){.pairs = pt_arena_zeroed(arena, width, sizeof *completion->pairs)};
    PT_TRY_ALLOC(completion->pairs);
    if (width > WIDTH_LIMIT)
        return NULL;
    PT_SCOPED(free_search) search self = {
        .decision = decision, .width = width, .best_cost = UINT32_MAX};
    PT_TRY_ALLOC(self.current = pt_arena_alloc(&self.scratch, width));
    memset(self.current, PT_CONDITION_NOT_EVALUATED, width);
    PT_TRY(list_paths(&self, 0));
    size_t comparisons = self.rows[1].count * self.false_path_count;
    if (self.is_past_limit || comparisons > COMPARISON_LIMIT)
        return NULL;

    uint32_t *numbers = PT_ARENA_NEW(&self.scratch, uint32_t, self.path_count + 1);
    self.uses = PT_ARENA_NEW(&self.scratch, uint32_t, self.path_count + 1);
    self.open = PT_ARENA_NEW(&self.scratch, open_condition, width);
    PT_TRY_ALLOC(numbers && self.uses && self.open);
    PT_TRY(number_paths_that_ran(&self, numbers));
    PT_TRY(list_pairs(&self));
    self.steps = 0;
    choose(&self, 0, 0);
    return keep_best(&self, numbers, arena, completion);
}
