#include "coverage/mcdc.h"

#include "base/hash.h"
#include "base/map.h"

size_t pt_only_difference(const uint8_t *a, const uint8_t *b, size_t width) {
    size_t found = width;
    for (size_t i = 0; i < width; i++) {
        if (a[i] + b[i] != PT_CONDITION_FALSE + PT_CONDITION_TRUE)
            continue;
        if (found != width)
            return width;
        found = i;
    }
    return found;
}

void pt_find_independence_pairs(pt_decision *decision) {
    size_t width = decision->condition_count, open = width;
    for (uint32_t i = decision->false_vector_count; i < decision->vector_count && open; i++)
        for (uint32_t j = 0; j < decision->false_vector_count && open; j++) {
            size_t column = pt_only_difference(decision->vectors + i * width,
                                               decision->vectors + j * width, width);
            if (column == width || decision->conditions[column].covered)
                continue;
            pt_condition *condition = &decision->conditions[column];
            condition->covered = true;
            condition->pair[0] = j + 1;
            condition->pair[1] = i + 1;
            open--;
        }
}

/* Appends the vectors from `first` up to `end` that `seen` lacks. */
static pt_error *add_new_vectors(pt_decision *sum, const pt_decision *from, uint32_t first,
                                 uint32_t end, pt_map *seen) {
    size_t width = sum->condition_count;
    for (uint32_t i = first, unused; i < end; i++) {
        const uint8_t *vector = from->vectors + i * width;
        uint64_t key = pt_hash(vector, width);
        if (pt_map_get(seen, key, &unused))
            continue;
        PT_TRY_ALLOC(pt_map_add(seen, key, 0));
        memcpy(sum->vectors + sum->vector_count++ * width, vector, width);
    }
    return NULL;
}

pt_error *pt_add_test_vectors(pt_decision *sum, const pt_decision *more, pt_arena *arena) {
    if (!more->vector_count)
        return NULL;
    const pt_decision before = *sum;
    PT_SCOPED(pt_map_free) pt_map seen = {0};
    PT_TRY_ALLOC(sum->vectors =
                     pt_arena_alloc(arena, ((size_t)before.vector_count + more->vector_count) *
                                               sum->condition_count));
    sum->vector_count = 0;
    PT_TRY(add_new_vectors(sum, &before, 0, before.false_vector_count, &seen));
    PT_TRY(add_new_vectors(sum, more, 0, more->false_vector_count, &seen));
    sum->false_vector_count = sum->vector_count;
    PT_TRY(add_new_vectors(sum, &before, before.false_vector_count, before.vector_count, &seen));
    PT_TRY(add_new_vectors(sum, more, more->false_vector_count, more->vector_count, &seen));
    for (uint32_t i = 0; i < sum->condition_count; i++) {
        pt_condition *condition = &sum->conditions[i];
        condition->covered = false;
        condition->pair[0] = condition->pair[1] = 0;
    }
    pt_find_independence_pairs(sum);
    return NULL;
}

/* The decisions of one body, each with the vectors of all its instantiations. */
typedef struct {
    PT_VECTOR(pt_decision) sums;
    pt_map index;
    pt_map taken; /* the keys of one function: a macro may hold one decision twice */
    pt_arena arena;
} decision_pool;

static void free_pool(decision_pool *pool) {
    PT_VECTOR_FREE(&pool->sums);
    pt_map_free(&pool->index);
    pt_map_free(&pool->taken);
    pt_arena_free(&pool->arena);
}

static pt_error *find_sum(decision_pool *pool, const pt_coverage_function *function,
                          const pt_decision *decision, pt_decision **sum) {
    pt_position site = pt_site_of(function, decision->part, decision->start);
    const uint64_t fields[] = {pt_position_key(site), pt_position_key(decision->start),
                               pt_position_key(decision->end), decision->condition_count,
                               function->use_key};
    uint64_t key = pt_hash(fields, sizeof fields);
    uint32_t index;
    while (pt_map_get(&pool->taken, key, &index))
        key++;
    PT_TRY_ALLOC(pt_map_add(&pool->taken, key, 0));
    if (!pt_map_get(&pool->index, key, &index)) {
        index = (uint32_t)pool->sums.count;
        pt_decision empty = {.condition_count = decision->condition_count};
        PT_TRY_ALLOC(
            (empty.conditions = PT_ARENA_NEW(&pool->arena, pt_condition, empty.condition_count)) &&
            PT_PUSH(&pool->sums, empty) && pt_map_add(&pool->index, key, index));
    }
    *sum = &pool->sums.items[index];
    return NULL;
}

static pt_error *pool_vectors(decision_pool *pool, const pt_coverage_function *function) {
    pt_map_clear(&pool->taken);
    for (uint32_t i = 0; i < function->decision_count; i++) {
        pt_decision *sum = NULL;
        PT_TRY(find_sum(pool, function, &function->decisions[i], &sum));
        PT_TRY(pt_add_test_vectors(sum, &function->decisions[i], &pool->arena));
    }
    return NULL;
}

static pt_error *share_pairs(decision_pool *pool, const pt_coverage_function *function) {
    pt_map_clear(&pool->taken);
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        pt_decision *sum = NULL;
        PT_TRY(find_sum(pool, function, decision, &sum));
        for (uint32_t j = 0; j < decision->condition_count; j++) {
            pt_condition *condition = &decision->conditions[j];
            condition->is_waived = condition->has_no_pair && !condition->folded;
            condition->covered |=
                sum->conditions[j].covered && !condition->folded && !condition->is_waived;
        }
    }
    return NULL;
}

pt_error *pt_judge_conditions(const pt_source_file *file) {
    for (const pt_function_group *body = file->bodies; body < file->bodies + file->body_count;
         body++) {
        PT_SCOPED(free_pool) decision_pool pool = {0};
        for (size_t i = 0; i < body->count && body->count > 1; i++)
            if (body->functions[i]->decision_count && !body->functions[i]->never_ran)
                PT_TRY(pool_vectors(&pool, body->functions[i]));
        for (size_t i = 0; i < body->count; i++)
            if (body->functions[i]->decision_count)
                PT_TRY(share_pairs(&pool, body->functions[i]));
    }
    return NULL;
}
