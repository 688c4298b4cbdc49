/* The builder's last step: lists what lies in each source file, and groups its functions. */
#include "base/sort.h"
#include "coverage/builder.h"
#include "os/parallel.h"

typedef struct {
    pt_coverage *coverage;
    pt_arena *arena;
    pt_mutex lock; /* guards the arena */
} indexer;

static int compare_paths(const void *left, const void *right) {
    return strcmp((*(pt_source_file *const *)left)->path, (*(pt_source_file *const *)right)->path);
}

static pt_error *make_room(pt_coverage *coverage, pt_source_file *file) {
    size_t function_count = file->function_count, use_count = file->use_count;
    file->function_count = file->use_count = 0;
    if (!file->is_used || !file->kept)
        return NULL;
    /* The second half of the functions is sorted for the groups. */
    pt_arena *arena = &coverage->arena;
    PT_TRY_ALLOC(
        (file->functions = pt_arena_alloc(arena, 2 * function_count * sizeof(void *))) &&
        (file->groups = pt_arena_alloc(arena, function_count * sizeof(pt_function_group))) &&
        (file->uses = pt_arena_alloc(arena, use_count * sizeof(pt_part_use))) &&
        PT_PUSH(&coverage->files, file));
    return NULL;
}

static void fill_uses(const pt_coverage *coverage) {
    for (uint32_t i = 0; i < coverage->functions.count; i++) {
        const pt_coverage_function *function = coverage->functions.items[i];
        for (uint32_t part = 0; part < function->part_count; part++) {
            const pt_part *range = &function->parts[part];
            pt_source_file *file = range->file;
            if (!file->kept)
                continue;
            file->uses[file->use_count++] =
                (pt_part_use){.regions = function->regions + range->first_region,
                              .region_count = range[1].first_region - range->first_region,
                              .has_branches = range[1].first_branch != range->first_branch,
                              .may_expand = function->part_count > 1,
                              .function = i,
                              .part = part};
            if (part == PT_MAIN_PART)
                file->functions[file->function_count++] = function;
        }
    }
}

/* The sort by place that follows is stable, and so keeps this order within each place. */
static pt_error *sort_by_use(const pt_source_file *file, pt_keyed *order) {
    for (size_t i = 0; i < file->function_count; i++)
        order[i].key = file->functions[i]->use_key;
    PT_TRY_ALLOC(pt_sort_keyed(order, file->function_count));
    for (size_t i = 0; i < file->function_count; i++)
        order[i].key = pt_position_key(file->functions[order[i].value]->start);
    return NULL;
}

static pt_error *group_functions(pt_source_file *file) {
    PT_SCOPED(pt_free_pointer) pt_keyed *order = malloc((file->function_count + 1) * sizeof *order);
    PT_TRY_ALLOC(order);
    uint64_t use_keys = 0;
    for (size_t i = 0; i < file->function_count; i++) {
        order[i] = (pt_keyed){pt_position_key(file->functions[i]->start), i};
        use_keys |= file->functions[i]->use_key;
    }
    if (use_keys)
        PT_TRY(sort_by_use(file, order));
    PT_TRY_ALLOC(pt_sort_keyed(order, file->function_count));

    const pt_coverage_function **sorted = file->functions + file->function_count;
    file->group_count = 0;
    for (size_t i = 0; i < file->function_count; i++) {
        sorted[i] = file->functions[order[i].value];
        if (i == 0 || order[i].key != order[i - 1].key ||
            (use_keys && sorted[i]->use_key != sorted[i - 1]->use_key))
            file->groups[file->group_count++] = (pt_function_group){sorted + i, 0};
        file->groups[file->group_count - 1].count++;
    }
    return NULL;
}

/* Nearly always, each group has a body of its own. */
static pt_error *join_groups(indexer *self, pt_source_file *file) {
    PT_SCOPED(pt_map_free) pt_map first_groups = {0};
    PT_SCOPED(pt_free_pointer) pt_keyed *order = calloc(file->group_count + 1, sizeof *order);
    PT_TRY_ALLOC(order && pt_map_reserve(&first_groups, file->group_count));
    for (uint32_t i = 0; i < file->group_count; i++) {
        uint32_t first = i;
        if (!pt_map_get(&first_groups, file->groups[i].functions[0]->body_key, &first))
            PT_TRY_ALLOC(pt_map_add(&first_groups, file->groups[i].functions[0]->body_key, i));
        order[i] = (pt_keyed){first, i};
    }
    file->bodies = file->groups;
    file->body_count = first_groups.count;
    if (file->body_count == file->group_count)
        return NULL;

    pt_mutex_lock(&self->lock);
    pt_arena *arena = self->arena;
    const pt_coverage_function **next =
        PT_ARENA_NEW(arena, const pt_coverage_function *, file->function_count);
    file->bodies = PT_ARENA_NEW(arena, pt_function_group, file->body_count);
    pt_mutex_unlock(&self->lock);
    PT_TRY_ALLOC(next && file->bodies && pt_sort_keyed(order, file->group_count));
    for (size_t i = 0, body = 0; i < file->group_count; i++) {
        const pt_function_group *group = &file->groups[order[i].value];
        body += i && order[i].key != order[i - 1].key;
        if (file->bodies[body].count == 0)
            file->bodies[body].functions = next;
        file->bodies[body].count += group->count;
        for (size_t j = 0; j < group->count; j++)
            *next++ = group->functions[j];
    }
    return NULL;
}

static pt_error *finish_file(void *context, size_t item, unsigned worker) {
    (void)worker;
    indexer *self = context;
    pt_source_file *file = self->coverage->files.items[item];
    PT_TRY(group_functions(file));
    return join_groups(self, file);
}

pt_error *pt_regroup_functions(pt_source_file *file, pt_arena *arena) {
    PT_TRY(group_functions(file));
    return join_groups(&(indexer){.arena = arena, .lock = PT_MUTEX_INITIALIZER}, file);
}

pt_error *pt_builder_finish(pt_coverage_builder *builder) {
    pt_coverage *coverage = builder->coverage;
    for (size_t i = 0; i < coverage->all_files.count; i++)
        PT_TRY(make_room(coverage, coverage->all_files.items[i]));
    PT_SORT(&coverage->files, compare_paths);
    fill_uses(coverage);
    indexer self = {coverage, &coverage->arena, PT_MUTEX_INITIALIZER};
    return pt_parallel_for(coverage->threads, coverage->files.count, finish_file, &self);
}
