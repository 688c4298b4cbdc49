/* Lists what lies in each source file. */
#include "base/sort.h"
#include "coverage/llvm/loader.h"
#include "coverage/totals.h"
#include "os/parallel.h"

static bool is_shown(const pt_record *record) { return record->is_listed && !record->is_refused; }

static int compare_paths(const void *left, const void *right) {
    return strcmp((*(pt_source_file *const *)left)->path, (*(pt_source_file *const *)right)->path);
}

/* Lists the functions, and leaves in each file the number of its functions and uses. */
static pt_error *count_uses(pt_loader *loader) {
    pt_coverage *coverage = loader->coverage;
    PT_TRY_ALLOC(PT_RESERVE(&coverage->functions, loader->ordered.count));
    for (size_t i = 0; i < loader->ordered.count; i++) {
        const pt_record *record = loader->ordered.items[i];
        pt_coverage_function *function = record->function;
        bool shown = is_shown(record);
        for (uint32_t part = 0; part < function->part_count && !record->is_short_of_counters;
             part++) {
            function->parts[part].file->is_used = true;
            function->parts[part].file->use_count += shown;
        }
        if (!shown)
            continue;
        record->file->function_count++;
        function->index = (uint32_t)coverage->functions.count;
        coverage->functions.items[coverage->functions.count++] = function;
    }
    return NULL;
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

static pt_error *group_functions(pt_source_file *file) {
    PT_SCOPED(pt_free_pointer) pt_keyed *order = malloc((file->function_count + 1) * sizeof *order);
    PT_TRY_ALLOC(order);
    for (size_t i = 0; i < file->function_count; i++)
        order[i] = (pt_keyed){pt_position_key(file->functions[i]->start), i};
    PT_TRY_ALLOC(pt_sort_keyed(order, file->function_count));

    const pt_coverage_function **sorted = file->functions + file->function_count;
    for (size_t i = 0; i < file->function_count; i++) {
        sorted[i] = file->functions[order[i].value];
        if (i == 0 || order[i].key != order[i - 1].key)
            file->groups[file->group_count++] = (pt_function_group){sorted + i, 0};
        file->groups[file->group_count - 1].count++;
    }
    return NULL;
}

/* Nearly always, each group has a body of its own. */
static pt_error *join_groups(pt_loader *loader, pt_source_file *file) {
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

    pthread_mutex_lock(&loader->lock);
    pt_arena *arena = &loader->coverage->arena;
    const pt_coverage_function **next =
        PT_ARENA_NEW(arena, const pt_coverage_function *, file->function_count);
    file->bodies = PT_ARENA_NEW(arena, pt_function_group, file->body_count);
    pthread_mutex_unlock(&loader->lock);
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

static pt_error *mark_excluded_lines(pt_loader *loader, pt_source_file *file) {
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++)
        for (uint32_t i = 0; i < use->region_count; i++)
            file->last_line = PT_MAX(file->last_line, use->regions[i].end.line);
    size_t size = (size_t)file->last_line + 1;
    PT_SCOPED(pt_free_pointer) uint8_t *flags = calloc(size, 1);
    PT_TRY_ALLOC(flags);
    PT_TRY(loader->options->mark_lines(loader->options->context, file, flags));
    if (flags[0] == 0 && memcmp(flags, flags + 1, size - 1) == 0)
        return NULL;
    pthread_mutex_lock(&loader->lock);
    file->line_flags = pt_arena_copy(&loader->coverage->arena, flags, size);
    pthread_mutex_unlock(&loader->lock);
    PT_TRY_ALLOC(file->line_flags);
    return NULL;
}

static pt_error *finish_file(void *context, size_t item, unsigned worker) {
    (void)worker;
    pt_loader *loader = context;
    pt_source_file *file = loader->coverage->files.items[item];
    PT_TRY(group_functions(file));
    PT_TRY(join_groups(loader, file));
    return loader->options->mark_lines ? mark_excluded_lines(loader, file) : NULL;
}

static int compare_definitions(const void *left, const void *right) {
    const pt_record *a = *(pt_record *const *)left, *b = *(pt_record *const *)right;
    if (a->file != b->file)
        return PT_COMPARE((uintptr_t)a->file, (uintptr_t)b->file);
    return PT_COMPARE(pt_position_key(a->function->start), pt_position_key(b->function->start));
}

static void keep_larger(pt_ratio *kept, pt_ratio other) {
    *kept = (pt_ratio){PT_MAX(kept->count, other.count), PT_MAX(kept->covered, other.covered)};
}

/* llvm-cov adds up functions, each with the largest figures among its instantiations. */
static pt_error *add_llvm_totals(const pt_loader *loader) {
    PT_SCOPED(pt_vector_release) pt_records records = {0};
    for (size_t i = 0; i < loader->ordered.count; i++)
        if (loader->ordered.items[i]->is_in_llvm_totals && !loader->ordered.items[i]->is_refused)
            PT_TRY_ALLOC(PT_PUSH(&records, loader->ordered.items[i]));
    PT_SORT(&records, compare_definitions);

    for (size_t first = 0, end = 0; first < records.count; first = end) {
        pt_totals best = {0};
        for (; end < records.count &&
               compare_definitions((void *)&records.items[first], (void *)&records.items[end]) == 0;
             end++) {
            const pt_totals *totals = records.items[end]->llvm_totals;
            keep_larger(&best.lines, totals->lines);
            keep_larger(&best.regions, totals->regions);
            keep_larger(&best.branches, totals->branches);
            keep_larger(&best.conditions, totals->conditions);
            keep_larger(&best.functions, totals->functions);
            best.instantiations.count++;
            best.instantiations.covered += totals->instantiations.covered;
        }
        pt_totals_add(&records.items[first]->file->llvm_totals, &best);
    }
    return NULL;
}

pt_error *pt_index_files(pt_loader *loader) {
    pt_coverage *coverage = loader->coverage;
    PT_TRY(count_uses(loader));
    for (size_t i = 0; i < coverage->all_files.count; i++)
        PT_TRY(make_room(coverage, coverage->all_files.items[i]));
    PT_SORT(&coverage->files, compare_paths);
    fill_uses(coverage);
    PT_TRY(add_llvm_totals(loader));
    return pt_parallel_for(coverage->threads, coverage->files.count, finish_file, loader);
}
