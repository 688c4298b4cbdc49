#include "coverage/marks.h"

#include "coverage/line_table.h"
#include "os/parallel.h"

typedef struct {
    pt_coverage *coverage;
    pt_error *(*mark)(void *context, pt_marks *marks);
    void *context;
    pt_marks *workers;
} mark_job;

void pt_marks_free(pt_marks *marks) {
    PT_VECTOR_FREE(&marks->exclusions);
    pt_source_free(&marks->source);
    pt_arena_free(&marks->arena);
}

void pt_flag_lines(pt_marks *marks, uint32_t first, uint32_t last, unsigned flags) {
    for (uint64_t line = first; line <= PT_MIN(last, marks->file->last_line); line++)
        marks->flags[line] |= (uint8_t)flags;
}

pt_error *pt_exclude(pt_marks *marks, pt_exclusion exclusion) {
    static const uint8_t flags[] = {[PT_EXCLUDES_LINES] = PT_LINE_EXCLUDED,
                                    [PT_EXCLUDES_BRANCHES] = PT_LINE_BRANCHES_EXCLUDED,
                                    [PT_EXCLUDES_CODE] = PT_LINE_IN_RANGE,
                                    [PT_SPARES_CODE] = PT_LINE_IN_RANGE};
    if (exclusion.start.line > marks->file->last_line)
        return NULL;
    pt_flag_lines(marks, exclusion.start.line, exclusion.end.line, flags[exclusion.effect]);
    PT_TRY_ALLOC(PT_PUSH(&marks->exclusions, exclusion));
    return NULL;
}

pt_standing pt_standing_at(const pt_source_file *file, pt_position site, unsigned flags) {
    if (pt_line_is_excluded(file, site.line, flags))
        return file->line_flags[site.line] & PT_LINE_UNCHANGED ? PT_UNCHANGED : PT_EXCLUDED;
    uint64_t key = pt_position_key(site);
    size_t after = 0;
    for (size_t end = file->exclusion_count; after < end;) {
        size_t middle = (after + end) / 2;
        if (pt_position_key(file->exclusions[middle].start) <= key)
            after = middle + 1;
        else
            end = middle;
    }
    pt_standing standing = PT_COUNTS;
    for (; after && file->exclusions[after - 1].reach > key; after--) {
        const pt_exclusion *exclusion = &file->exclusions[after - 1];
        if (exclusion->effect == PT_EXCLUDES_CODE && pt_position_key(exclusion->end) > key)
            return PT_EXCLUDED;
        if (exclusion->effect == PT_SPARES_CODE && pt_position_key(exclusion->end) > key)
            standing = PT_SPARED;
    }
    return standing;
}

static uint32_t find_last_line(const pt_source_file *file) {
    uint32_t last = file->last_line;
    for (size_t i = 0; i < file->function_count; i++)
        last = PT_MAX(last, file->functions[i]->end_line);
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++)
        for (uint32_t i = 0; use->part != PT_MAIN_PART && i < use->region_count; i++)
            last = PT_MAX(last, use->regions[i].end.line);
    const pt_line_table *table = file->table;
    if (table && table->lines.count)
        last = PT_MAX(last, table->lines.items[table->lines.count - 1].line);
    if (table && table->outcomes.count)
        last = PT_MAX(last, table->outcomes.items[table->outcomes.count - 1].line);
    if (table && table->conditions.count)
        last = PT_MAX(last, table->conditions.items[table->conditions.count - 1].line);
    return last;
}

static int compare_exclusions(const void *left, const void *right) {
    const pt_exclusion *a = left, *b = right;
    int order = PT_COMPARE(pt_position_key(a->start), pt_position_key(b->start));
    order = order ? order : PT_COMPARE(pt_position_key(b->end), pt_position_key(a->end));
    order = order ? order : PT_COMPARE(a->effect, b->effect);
    return order ? order : strcmp(a->reason, b->reason);
}

/* Results that are added up bring the same exclusions, which are kept once. */
static pt_error *keep_exclusions(pt_marks *marks) {
    pt_source_file *file = marks->file;
    PT_SORT(&marks->exclusions, compare_exclusions);
    PT_TRY_ALLOC(file->exclusions =
                     PT_ARENA_NEW(&marks->arena, pt_exclusion, marks->exclusions.count));
    file->exclusion_count = 0;
    uint64_t reach = 0;
    for (size_t i = 0; i < marks->exclusions.count; i++) {
        pt_exclusion *exclusion = &marks->exclusions.items[i];
        if (exclusion->effect >= PT_EXCLUDES_CODE)
            reach = PT_MAX(reach, pt_position_key(exclusion->end));
        exclusion->reach = reach;
        if (i == 0 || compare_exclusions(exclusion - 1, exclusion))
            file->exclusions[file->exclusion_count++] = *exclusion;
    }
    return NULL;
}

static uint8_t find_used_flags(const uint8_t *flags, size_t count) {
    uint64_t used = 0;
    size_t i = 0;
    for (; i + sizeof used <= count; i += sizeof used)
        used |= pt_load64(flags + i, false);
    for (; i < count; i++)
        used |= flags[i];
    for (unsigned shift = 32; shift >= 8; shift /= 2)
        used |= used >> shift;
    return (uint8_t)used;
}

static pt_error *mark_file(void *context, size_t item, unsigned worker) {
    const mark_job *job = context;
    pt_marks *marks = &job->workers[worker];
    pt_source_file *file = marks->file = job->coverage->files.items[item];
    if (!file->line_flags)
        file->last_line = find_last_line(file);
    marks->flags = file->line_flags
                       ? file->line_flags
                       : PT_ARENA_NEW(&marks->arena, uint8_t, (size_t)file->last_line + 1);
    PT_TRY_ALLOC(marks->flags);
    marks->exclusions.count = 0;
    for (size_t i = 0; i < file->exclusion_count; i++)
        PT_TRY_ALLOC(PT_PUSH(&marks->exclusions, file->exclusions[i]));

    PT_TRY(job->mark(job->context, marks));
    file->used_flags = find_used_flags(marks->flags, (size_t)file->last_line + 1);
    file->line_flags = marks->flags;
    return keep_exclusions(marks);
}

pt_error *pt_mark_files(pt_coverage *coverage, pt_error *(*mark)(void *context, pt_marks *marks),
                        void *context) {
    unsigned threads = pt_thread_count(coverage->threads, coverage->files.count);
    mark_job job = {coverage, mark, context, pt_new_workers(threads, sizeof(pt_marks))};
    PT_TRY_ALLOC(job.workers);
    pt_error *error = pt_parallel_for(threads, coverage->files.count, mark_file, &job);
    for (pt_marks *marks = job.workers; marks < job.workers + threads; marks++) {
        pt_arena_adopt(&coverage->arena, &marks->arena);
        pt_marks_free(marks);
    }
    free(job.workers);
    return error;
}
