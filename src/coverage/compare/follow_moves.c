/* Finds the functions that have left one file for another. That takes the hashes of both texts. */
#include "coverage/compare/follow.h"

/* Of the name and the text. */
static uint64_t key_of(const pt_coverage_function *function) {
    const pt_source_file *file = pt_function_file(function);
    uint32_t last = PT_MIN(function->end_line, file->last_line);
    /* The first line may gain or lose a `static` on the way. */
    uint32_t first = PT_MIN(function->start.line + 1, last);
    return pt_hash_pair(pt_function_name_key(function->name),
                        pt_hash(file->line_hashes + first, (last - first + 1) * sizeof(uint32_t)));
}

static uint64_t place_of(const pt_source_file *old, const pt_coverage_function *function) {
    return pt_hash_pair(pt_function_name_key(function->name), old->index + 1);
}

typedef struct {
    PT_VECTOR(const pt_coverage_function *) arrivals; /* that their file did not have before */
    pt_map by_key;                                    /* indexes those */
    pt_map old_names, new_names;                      /* by place_of, of the files that changed */
} move_finder;

static void free_finder(move_finder *self) {
    PT_VECTOR_FREE(&self->arrivals);
    pt_map_free(&self->by_key);
    pt_map_free(&self->old_names);
    pt_map_free(&self->new_names);
}

static pt_error *note_names(pt_map *names, const pt_source_file *old, const pt_source_file *file) {
    for (size_t i = 0; i < file->function_count; i++) {
        uint64_t place = place_of(old, file->functions[i]);
        PT_TRY_ALLOC(pt_map_get(names, place, &(uint32_t){0}) || pt_map_add(names, place, 0));
    }
    return NULL;
}

static pt_error *note_arrivals(move_finder *self, const pt_source_file *old,
                               const pt_source_file *new) {
    if (old) {
        PT_TRY(note_names(&self->old_names, old, old));
        PT_TRY(note_names(&self->new_names, old, new));
    }
    for (size_t i = 0; new->line_hashes && i < new->group_count; i++) {
        const pt_coverage_function *function = new->groups[i].functions[0];
        if (old && pt_map_get(&self->old_names, place_of(old, function), &(uint32_t){0}))
            continue;
        uint64_t key = key_of(function);
        PT_TRY_ALLOC(pt_map_get(&self->by_key, key, &(uint32_t){0}) ||
                     (pt_map_add(&self->by_key, key, self->arrivals.count) &&
                      PT_PUSH(&self->arrivals, function)));
    }
    return NULL;
}

static pt_error *find_departures(const move_finder *self, const pt_source_file *old,
                                 pt_moves *moves) {
    for (size_t i = 0; old->line_hashes && i < old->function_count; i++) {
        const pt_coverage_function *function = old->functions[i];
        uint32_t at;
        if (!pt_map_get(&self->new_names, place_of(old, function), &at) &&
            pt_map_get(&self->by_key, key_of(function), &at))
            PT_TRY_ALLOC(PT_PUSH(moves, (pt_move){function, self->arrivals.items[at]}));
    }
    return NULL;
}

static int compare_moves(const void *left, const void *right) {
    const pt_move *a = left, *b = right;
    int order = PT_COMPARE(pt_function_file(a->new)->index, pt_function_file(b->new)->index);
    if (!order)
        order = PT_COMPARE(pt_function_file(a->old)->index, pt_function_file(b->old)->index);
    return order ? order : PT_COMPARE(a->old->index, b->old->index);
}

pt_error *pt_find_moves(const pt_coverage *baseline, const pt_coverage *current,
                        const pt_source_file *const *partners, const bool *is_unmeasured,
                        pt_moves *moves) {
    PT_SCOPED(free_finder) move_finder self = {0};
    PT_SCOPED(pt_free_pointer) bool *is_same = calloc(baseline->all_files.count + 1, sizeof(bool));
    PT_TRY_ALLOC(is_same);
    for (size_t i = 0; i < current->files.count; i++) {
        if (partners[i] && pt_have_same_text(partners[i], current->files.items[i]))
            is_same[partners[i]->index] = true;
        else
            PT_TRY(note_arrivals(&self, partners[i], current->files.items[i]));
    }
    for (size_t i = 0; i < baseline->files.count && self.arrivals.count; i++) {
        const pt_source_file *old = baseline->files.items[i];
        if (!is_same[old->index] && !is_unmeasured[old->index])
            PT_TRY(find_departures(&self, old, moves));
    }
    PT_SORT(moves, compare_moves);
    return NULL;
}
