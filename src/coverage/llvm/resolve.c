/*
 * Settles which candidates are shown, and whose counts they get.
 *
 * A profile knows a function only by name and hash, which is enough until several candidates share
 * a name. They may be a compiled function and the placeholder of a binary that never used it,
 * variants of one function from different builds, or unrelated, like two programs' `main`. For each
 * such name:
 *
 * 1. Counts go to the candidates whose hash they have. If several do, those in binaries that are
 * known not to have run give way to the others, and the rest share the counts.
 * 2. A candidate whose hash the profile lacks is stale, unless every function of that name in the
 *    profile has found an owner in step 1. Then it merely never ran.
 * 3. Within one file, placeholders give way to a compiled function, or else to the first of them.
 */
#include "base/sort.h"
#include "coverage/llvm/evaluation.h"

#include <assert.h>

typedef PT_VECTOR(pt_match *) match_list;

static int compare_name_and_file(const void *left, const void *right) {
    const pt_candidate *a = *(pt_candidate *const *)left, *b = *(pt_candidate *const *)right;
    if (a->record->name_md5 != b->record->name_md5)
        return PT_COMPARE(a->record->name_md5, b->record->name_md5);
    if (a->file != b->file)
        return strcmp(a->file->path, b->file->path);
    return PT_COMPARE(a->order, b->order);
}

/* By profile and counters, the likeliest owner first. Mismatches, without counters, come last. */
static int compare_matches(const void *left, const void *right) {
    const pt_match *a = *(pt_match *const *)left, *b = *(pt_match *const *)right;
    if (a->profile != b->profile)
        return PT_COMPARE((uintptr_t)a->profile, (uintptr_t)b->profile);
    if (a->counts != b->counts)
        return PT_COMPARE((uintptr_t)b->counts, (uintptr_t)a->counts);
    return PT_COMPARE(b->evidence, a->evidence);
}

/* Whether a placeholder has met counts, which belong to a function compiled elsewhere. */
static bool stands_for_code_that_ran(const pt_candidate *candidate) {
    const pt_match *match = candidate->matches;
    return candidate->record->is_placeholder && match && match->counts &&
           match->counts->counter_count && match->counts->counters[0];
}

/* `matches` are those of one name on one profile, sorted. */
static void settle_matches(pt_match **matches, size_t count) {
    size_t unexplained = 0;
    const pt_profile *profile = matches[0]->profile;
    uint64_t name_md5 = matches[0]->candidate->record->name_md5;
    for (const pt_function *function = pt_profile_first_named(profile, name_md5); function;
         function = pt_profile_next_named(profile, function))
        unexplained++;

    const pt_match *owner = NULL;
    for (size_t i = 0; i < count; i++) {
        pt_match *match = matches[i];
        pt_candidate *candidate = match->candidate;
        if (!match->counts) {
            /* If other candidates own all that the profile has, this one is not stale but unrun. */
            match->withdrawn |= unexplained == 0;
            candidate->fits |= unexplained == 0;
        } else if (!owner || owner->counts != match->counts) {
            assert(unexplained > 0);
            owner = match;
            unexplained--;
        } else if (match->evidence == PT_NEVER_RAN && owner->evidence != PT_NEVER_RAN) {
            match->withdrawn = true;
        } else {
            if (!owner->candidate->counter_set)
                owner->candidate->counter_set = owner->candidate;
            candidate->counter_set = owner->candidate->counter_set;
        }
    }
}

/*
 * `candidates` have one name and file, and are in order. llvm-cov keeps the first per list of
 * files.
 */
static pt_error *mark_llvm_choices(pt_candidate **candidates, size_t count) {
    PT_SCOPED(pt_map_free) pt_map seen = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t earlier;
        if (!candidates[i]->is_in_llvm_totals)
            continue;
        if (pt_map_get(&seen, candidates[i]->record->files_key, &earlier))
            candidates[i]->is_in_llvm_totals = false;
        else
            PT_TRY_ALLOC(pt_map_add(&seen, candidates[i]->record->files_key, i));
    }
    return NULL;
}

/*
 * Of candidates with one name and file, a placeholder is shown only if there is nothing else, and
 * only once.
 */
static void drop_placeholders(pt_candidate **candidates, size_t count) {
    pt_candidate *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (candidates[i]->is_listed &&
            (!best || (best->record->is_placeholder && !candidates[i]->record->is_placeholder)))
            best = candidates[i];
    for (size_t i = 0; best && i < count; i++) {
        if (!candidates[i]->record->is_placeholder || candidates[i] == best)
            continue;
        candidates[i]->is_listed = false;
        if (candidates[i]->is_in_llvm_totals)
            best->order = PT_MIN(best->order, candidates[i]->order);
    }
}

static pt_error *resolve_namesakes(pt_candidate **candidates, size_t count, match_list *matches) {
    matches->count = 0;
    for (size_t i = 0; i < count; i++)
        for (pt_match *match = candidates[i]->matches; match; match = match->next)
            if (!candidates[i]->record->is_placeholder || !match->counts)
                PT_TRY_ALLOC(PT_PUSH(matches, match));
    PT_SORT(matches, compare_matches);
    for (size_t first = 0, end = 0; first < matches->count; first = end) {
        while (end < matches->count &&
               matches->items[end]->profile == matches->items[first]->profile)
            end++;
        settle_matches(matches->items + first, end - first);
    }

    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && candidates[end]->file == candidates[first]->file; end++)
            candidates[end]->is_listed =
                candidates[end]->fits && !stands_for_code_that_ran(candidates[end]);
        PT_TRY(mark_llvm_choices(candidates + first, end - first));
        drop_placeholders(candidates + first, end - first);
    }
    return NULL;
}

static void resolve_alone(pt_candidate *candidate) {
    candidate->is_in_llvm_totals = candidate->fits && !stands_for_code_that_ran(candidate);
    candidate->is_listed = candidate->is_in_llvm_totals;
    /*
     * A binary whose id is in the profile is not stale, so a sparse merge has dropped its function.
     */
    for (pt_match *match = candidate->matches; match && !candidate->record->is_placeholder;
         match = match->next)
        if (!match->counts && match->evidence == PT_RAN)
            match->withdrawn = candidate->fits = candidate->is_listed = true;
}

static pt_error *warn_of_mismatches(pt_evaluation *evaluation, const pt_candidate *candidate,
                                    size_t *count) {
    for (const pt_match *match = candidate->matches; match; match = match->next)
        if (!match->counts && !match->withdrawn && (*count)++ < pt_warning_limit(evaluation))
            PT_TRY(pt_builder_warn(&evaluation->builder,
                                   "%s: function %.*s has mismatched data and is left out: the "
                                   "profile is from another build",
                                   match->image_name,
                                   PT_STRING_ARGS(pt_candidate_name(candidate))));
    return NULL;
}

static bool touches_kept_file(const pt_evaluation *evaluation, const pt_candidate *candidate) {
    if (candidate->file->kept)
        return true;
    /* The scan has checked this list of files. */
    const pt_function_record *record = candidate->record;
    pt_cursor cursor = pt_cursor_on(record->encoded, false);
    for (uint64_t left = pt_cursor_uleb128(&cursor); left; left--)
        if (evaluation->files[record->table->files[pt_cursor_uleb128(&cursor)]]->kept)
            return true;
    return false;
}

static pt_error *put_in_order(pt_evaluation *evaluation) {
    const pt_evaluation_options *options = evaluation->options;
    size_t count = evaluation->candidate_count, mismatch_count = 0;
    PT_SCOPED(pt_free_pointer) pt_keyed *order = malloc((count + 1) * sizeof *order);
    PT_TRY_ALLOC(order && PT_RESERVE(&evaluation->ordered, count));
    /* A candidate moves only by taking the place of a placeholder, which then comes before it. */
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        order[i] = (pt_keyed){evaluation->candidates[i].order, i};
        is_sorted &= order[i].key == i;
    }
    PT_TRY_ALLOC(is_sorted || pt_sort_keyed(order, count));

    for (size_t i = 0; i < count; i++) {
        pt_candidate *candidate = &evaluation->candidates[order[i].value];
        bool is_wanted = touches_kept_file(evaluation, candidate);
        if (is_wanted && !candidate->record->is_placeholder)
            PT_TRY(warn_of_mismatches(evaluation, candidate, &mismatch_count));
        candidate->is_in_llvm_totals &= options->llvm_totals;
        if ((candidate->is_listed || candidate->is_in_llvm_totals) &&
            (is_wanted || options->load_all_functions))
            evaluation->ordered.items[evaluation->ordered.count++] = candidate;
    }
    return mismatch_count <= pt_warning_limit(evaluation)
               ? NULL
               : pt_builder_warn(&evaluation->builder, "%zu functions have mismatched data in all",
                                 mismatch_count);
}

pt_error *pt_resolve_candidates(pt_evaluation *evaluation) {
    for (size_t i = 0; i < evaluation->candidate_count; i++)
        resolve_alone(&evaluation->candidates[i]);

    pt_candidates *namesakes = &evaluation->namesakes;
    PT_SORT(namesakes, compare_name_and_file);
    PT_SCOPED(pt_vector_release) match_list matches = {0};
    for (size_t first = 0, end = 0; first < namesakes->count; first = end) {
        while (end < namesakes->count &&
               namesakes->items[end]->record->name_md5 == namesakes->items[first]->record->name_md5)
            end++;
        PT_TRY(resolve_namesakes(namesakes->items + first, end - first, &matches));
    }
    return put_in_order(evaluation);
}
