#include "coverage/llvm/evaluation.h"
#include "coverage/totals.h"

static pt_error *add_files(pt_evaluation *evaluation) {
    const pt_coverage_mapping *mapping = evaluation->mapping;
    PT_TRY_ALLOC(evaluation->files =
                     PT_ARENA_NEW(&evaluation->arena, pt_source_file *, mapping->files.count));
    for (size_t i = 0; i < mapping->files.count; i++) {
        const pt_mapped_file *file = &mapping->files.items[i];
        PT_TRY(pt_builder_add_file(&evaluation->builder, file->path, file->is_source,
                                   &evaluation->files[i]));
    }
    return NULL;
}

static pt_error *warn_of_unread_images(pt_evaluation *evaluation) {
    for (size_t i = 0; i < evaluation->mapping->binaries.count; i++) {
        const pt_mapped_binary *binary = &evaluation->mapping->binaries.items[i];
        if (binary->unread_reason)
            PT_TRY(pt_builder_warn(&evaluation->builder, "%s: %s", binary->path,
                                   binary->unread_reason));
    }
    return NULL;
}

static pt_error *copy_known_names(pt_evaluation *evaluation, const pt_candidates *nameless) {
    const pt_coverage_mapping *mapping = evaluation->mapping;
    for (size_t i = 0; i < nameless->count; i++) {
        pt_string *name = &nameless->items[i]->name;
        *name = mapping->names[nameless->items[i]->record - mapping->records.items];
        PT_TRY_ALLOC(name->data = pt_arena_copy(&evaluation->builder.coverage->arena, name->data,
                                                name->size));
    }
    return NULL;
}

/*
 * A function that a profile knows has its name from there. The rest get theirs from the binaries.
 */
static pt_error *find_names(pt_evaluation *evaluation) {
    PT_SCOPED(pt_vector_release) pt_candidates nameless = {0};
    for (size_t i = 0; i < evaluation->ordered.count; i++)
        if (!evaluation->ordered.items[i]->matches)
            PT_TRY_ALLOC(PT_PUSH(&nameless, evaluation->ordered.items[i]));
    if (nameless.count == 0 || evaluation->mapping->names)
        return copy_known_names(evaluation, &nameless);

    PT_SCOPED(pt_profile_free) pt_profile names = {0}; /* only for its symbols */
    PT_TRY_ALLOC(pt_profile_reserve(&names, 0, nameless.count));
    for (size_t i = 0; i < nameless.count; i++)
        PT_TRY_ALLOC(
            pt_profile_add_symbol(&names, nameless.items[i]->record->name_md5, (pt_string){0}));
    PT_TRY(pt_look_up_names(evaluation->mapping, &names));
    for (size_t i = 0; i < nameless.count; i++)
        nameless.items[i]->name = pt_profile_name(&names, nameless.items[i]->record->name_md5);
    pt_arena_adopt(&evaluation->builder.coverage->arena, &names.arena);
    return NULL;
}

static pt_error *warn_of_missing_counters(pt_evaluation *evaluation) {
    size_t count = 0;
    for (size_t i = 0; i < evaluation->ordered.count; i++) {
        const pt_candidate *candidate = evaluation->ordered.items[i];
        if (candidate->is_short_of_counters && count++ < pt_warning_limit(evaluation))
            PT_TRY(pt_builder_warn(&evaluation->builder,
                                   "%s: function %.*s has mismatched data and is left out: the "
                                   "profile has too few counters for it",
                                   candidate->image_name,
                                   PT_STRING_ARGS(pt_candidate_name(candidate))));
    }
    return NULL;
}

/* A name without a file in front is no static function's: the other was weak, and never runs. */
static pt_error *warn_of_hidden_namesakes(pt_evaluation *evaluation) {
    size_t count = 0;
    for (size_t i = 0; i < evaluation->ordered.count; i++) {
        const pt_candidate *candidate = evaluation->ordered.items[i];
        if (!candidate->record->hides_namesake || !candidate->is_listed)
            continue;
        pt_string name = pt_candidate_name(candidate);
        if ((!name.size || memchr(name.data, ':', name.size)) &&
            count++ < pt_warning_limit(evaluation))
            PT_TRY(pt_builder_warn(
                &evaluation->builder,
                "%s: static function %.*s%sat %s:%u has a namesake in another file of the same "
                "name. The linker dropped that one's mapping, and this one may show the counts of "
                "both; compile with -funique-internal-linkage-names to keep them apart",
                candidate->image_name, PT_STRING_ARGS(name), name.size ? " " : "",
                candidate->file->path, candidate->function->start.line));
    }
    return NULL;
}

static int compare_definitions(const void *left, const void *right) {
    const pt_candidate *a = *(pt_candidate *const *)left, *b = *(pt_candidate *const *)right;
    if (a->file != b->file)
        return PT_COMPARE((uintptr_t)a->file, (uintptr_t)b->file);
    return PT_COMPARE(pt_position_key(a->function->start), pt_position_key(b->function->start));
}

static void keep_larger(pt_ratio *kept, pt_ratio other) {
    *kept = (pt_ratio){PT_MAX(kept->count, other.count), PT_MAX(kept->covered, other.covered)};
}

/* llvm-cov adds up functions, each with the largest figures among its instantiations. */
static pt_error *state_llvm_totals(const pt_evaluation *evaluation) {
    PT_SCOPED(pt_vector_release) pt_candidates candidates = {0};
    for (size_t i = 0; i < evaluation->ordered.count; i++)
        if (evaluation->ordered.items[i]->is_in_llvm_totals &&
            !evaluation->ordered.items[i]->is_refused)
            PT_TRY_ALLOC(PT_PUSH(&candidates, evaluation->ordered.items[i]));
    PT_SORT(&candidates, compare_definitions);

    for (size_t first = 0, end = 0; first < candidates.count; first = end) {
        pt_totals best = {0};
        for (; end < candidates.count && compare_definitions((void *)&candidates.items[first],
                                                             (void *)&candidates.items[end]) == 0;
             end++) {
            const pt_totals *totals = candidates.items[end]->llvm_totals;
            keep_larger(&best.lines, totals->lines);
            keep_larger(&best.regions, totals->regions);
            keep_larger(&best.branches, totals->branches);
            keep_larger(&best.conditions, totals->conditions);
            keep_larger(&best.functions, totals->functions);
            best.instantiations.count++;
            best.instantiations.covered += totals->instantiations.covered;
        }
        pt_totals_add(&candidates.items[first]->file->stated_totals, &best);
    }
    return NULL;
}

static pt_error *add_functions(pt_evaluation *evaluation) {
    PT_TRY_ALLOC(PT_RESERVE(&evaluation->builder.coverage->functions, evaluation->ordered.count));
    for (size_t i = 0; i < evaluation->ordered.count; i++) {
        const pt_candidate *candidate = evaluation->ordered.items[i];
        if (candidate->is_listed && !candidate->is_refused)
            PT_TRY(pt_builder_add_function(&evaluation->builder, candidate->function));
        else if (!candidate->is_short_of_counters)
            pt_builder_add_files_of(candidate->function);
    }
    return NULL;
}

static void free_evaluation(pt_evaluation *evaluation) {
    pt_builder_free(&evaluation->builder);
    PT_VECTOR_FREE(&evaluation->namesakes);
    PT_VECTOR_FREE(&evaluation->ordered);
    pt_arena_free(&evaluation->arena);
}

pt_error *pt_mapping_evaluate(const pt_coverage_mapping *mapping, pt_profiled_binary *binaries,
                              size_t binary_count, const pt_evaluation_options *options,
                              pt_coverage *coverage) {
    PT_SCOPED(free_evaluation) pt_evaluation evaluation = {
        .mapping = mapping,
        .options = options,
        .builder = pt_builder_start(coverage, &options->model)};
    coverage->has_stated_totals = options->llvm_totals;
    coverage->has_all_functions = options->load_all_functions;
    for (size_t i = 0; i < binary_count; i++)
        coverage->binary_counts |=
            binaries[i].profile && (binaries[i].profile->variant & PT_VARIANT_ONE_BYTE);

    PT_TRY(add_files(&evaluation));
    PT_TRY(warn_of_unread_images(&evaluation));
    PT_TRY(pt_match_functions(&evaluation, binaries, binary_count));
    PT_TRY(pt_resolve_candidates(&evaluation));
    if (!mapping->options.skip_names)
        PT_TRY(find_names(&evaluation));
    PT_TRY(pt_count_candidates(&evaluation));
    PT_TRY(warn_of_missing_counters(&evaluation));
    PT_TRY(warn_of_hidden_namesakes(&evaluation));
    PT_TRY(pt_relate_variants(&evaluation));
    if (options->llvm_totals)
        PT_TRY(state_llvm_totals(&evaluation));
    PT_TRY(add_functions(&evaluation));
    return pt_builder_finish(&evaluation.builder);
}
