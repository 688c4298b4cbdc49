/*
 * Settles which records are shown, and whose counts they get.
 *
 * A profile knows a function only by name and hash, which is all it takes until several records
 * share a name. They may be a compiled function and the placeholder of a binary that never used
 * it, variants of one function from different builds, or unrelated, like two programs' `main`.
 */
#include "base/sort.h"
#include "coverage/llvm/loader.h"

typedef PT_VECTOR(pt_claim *) claim_list;

static int compare_name_and_file(const void *left, const void *right) {
    const pt_record *a = *(pt_record *const *)left, *b = *(pt_record *const *)right;
    if (a->name_md5 != b->name_md5)
        return PT_COMPARE(a->name_md5, b->name_md5);
    if (a->file != b->file)
        return strcmp(a->file->path, b->file->path);
    return PT_COMPARE(a->order, b->order);
}

/* By profile and counters, the likeliest owner first. Mismatches, without counters, come last. */
static int compare_claims(const void *left, const void *right) {
    const pt_claim *a = *(pt_claim *const *)left, *b = *(pt_claim *const *)right;
    if (a->profile != b->profile)
        return PT_COMPARE((uintptr_t)a->profile, (uintptr_t)b->profile);
    if (a->counts != b->counts)
        return PT_COMPARE((uintptr_t)b->counts, (uintptr_t)a->counts);
    return PT_COMPARE(b->evidence, a->evidence);
}

/* Whether a placeholder has met counts, which belong to a function compiled elsewhere. */
static bool stands_for_code_that_ran(const pt_record *record) {
    const pt_claim *claim = record->claims;
    return record->is_placeholder && claim && claim->counts && claim->counts->counter_count &&
           claim->counts->counters[0];
}

/* `claims` are those of one name on one profile, sorted. */
static void settle_claims(pt_claim **claims, size_t count) {
    size_t unexplained = 0;
    const pt_profile *profile = claims[0]->profile;
    uint64_t name_md5 = claims[0]->record->name_md5;
    for (const pt_function *function = pt_profile_first_named(profile, name_md5); function;
         function = pt_profile_next_named(profile, function))
        unexplained++;

    const pt_claim *owner = NULL;
    for (size_t i = 0; i < count; i++) {
        pt_claim *claim = claims[i];
        pt_record *record = claim->record;
        if (!claim->counts) {
            /* If other records own all that the profile has, this one is not stale but unrun. */
            claim->withdrawn |= unexplained == 0;
            record->fits |= unexplained == 0;
        } else if (!owner || owner->counts != claim->counts) {
            owner = claim;
            unexplained--;
        } else if (claim->evidence == PT_NEVER_RAN && owner->evidence != PT_NEVER_RAN) {
            claim->withdrawn = true;
        } else {
            if (!owner->record->counter_set)
                owner->record->counter_set = owner->record;
            record->counter_set = owner->record->counter_set;
        }
    }
}

/* `records` have one name and file, and are in order. llvm-cov keeps the first per list of files.
 */
static pt_error *mark_llvm_choices(pt_record **records, size_t count) {
    PT_SCOPED(pt_map_free) pt_map seen = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t earlier;
        if (!records[i]->is_in_llvm_totals)
            continue;
        if (pt_map_get(&seen, records[i]->files_key, &earlier))
            records[i]->is_in_llvm_totals = false;
        else
            PT_TRY_ALLOC(pt_map_add(&seen, records[i]->files_key, i));
    }
    return NULL;
}

/* Of the same records, a placeholder is shown only if there is nothing else, and only once. */
static void drop_placeholders(pt_record **records, size_t count) {
    pt_record *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (records[i]->is_listed &&
            (!best || (best->is_placeholder && !records[i]->is_placeholder)))
            best = records[i];
    for (size_t i = 0; best && i < count; i++) {
        if (!records[i]->is_placeholder || records[i] == best)
            continue;
        records[i]->is_listed = false;
        if (records[i]->is_in_llvm_totals)
            best->order = PT_MIN(best->order, records[i]->order);
    }
}

static pt_error *resolve_namesakes(pt_record **records, size_t count, claim_list *claims) {
    claims->count = 0;
    for (size_t i = 0; i < count; i++)
        for (pt_claim *claim = records[i]->claims; claim; claim = claim->next)
            if (!records[i]->is_placeholder || !claim->counts)
                PT_TRY_ALLOC(PT_PUSH(claims, claim));
    PT_SORT(claims, compare_claims);
    for (size_t first = 0, end = 0; first < claims->count; first = end) {
        while (end < claims->count && claims->items[end]->profile == claims->items[first]->profile)
            end++;
        settle_claims(claims->items + first, end - first);
    }

    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && records[end]->file == records[first]->file; end++)
            records[end]->is_listed = records[end]->fits && !stands_for_code_that_ran(records[end]);
        PT_TRY(mark_llvm_choices(records + first, end - first));
        drop_placeholders(records + first, end - first);
    }
    return NULL;
}

static void resolve_alone(pt_record *record) {
    record->is_in_llvm_totals = record->fits && !stands_for_code_that_ran(record);
    record->is_listed = record->is_in_llvm_totals;
    /* A binary that did run is not stale: a sparse profile has left out its unrun function. */
    for (pt_claim *claim = record->claims; claim && !record->is_placeholder; claim = claim->next)
        if (!claim->counts && claim->evidence == PT_RAN)
            claim->withdrawn = record->fits = record->is_listed = true;
}

static pt_error *warn_of_mismatches(pt_loader *loader, const pt_record *record, size_t *count) {
    for (const pt_claim *claim = record->claims; claim; claim = claim->next)
        if (!claim->counts && !claim->withdrawn && (*count)++ < pt_warning_limit(loader))
            PT_TRY(pt_loader_warn(loader,
                                  "%s: function %.*s has mismatched data and is left out: the "
                                  "profile is from another build",
                                  claim->image_name, PT_STRING_ARGS(pt_record_name(record))));
    return NULL;
}

static pt_error *put_in_order(pt_loader *loader) {
    const pt_coverage_options *options = loader->options;
    size_t count = loader->records.count, mismatch_count = 0;
    PT_SCOPED(pt_free_pointer) pt_keyed *order = malloc((count + 1) * sizeof *order);
    PT_TRY_ALLOC(order && PT_RESERVE(&loader->ordered, count));
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        order[i] = (pt_keyed){loader->records.items[i]->order, i};
        is_sorted &= i == 0 || order[i - 1].key <= order[i].key;
    }
    PT_TRY_ALLOC(is_sorted || pt_sort_keyed(order, count));

    for (size_t i = 0; i < count; i++) {
        pt_record *record = loader->records.items[order[i].value];
        if (record->touches_kept_file && !record->is_placeholder)
            PT_TRY(warn_of_mismatches(loader, record, &mismatch_count));
        record->is_in_llvm_totals &= options->llvm_totals;
        if ((record->is_listed || record->is_in_llvm_totals) &&
            (record->touches_kept_file || options->load_all_functions))
            loader->ordered.items[loader->ordered.count++] = record;
    }
    return mismatch_count <= pt_warning_limit(loader)
               ? NULL
               : pt_loader_warn(loader, "%zu functions have mismatched data in all",
                                mismatch_count);
}

pt_error *pt_resolve_records(pt_loader *loader) {
    for (size_t i = 0; i < loader->records.count; i++)
        resolve_alone(loader->records.items[i]);

    pt_records *namesakes = &loader->namesakes;
    PT_SORT(namesakes, compare_name_and_file);
    PT_SCOPED(pt_vector_release) claim_list claims = {0};
    for (size_t first = 0, end = 0; first < namesakes->count; first = end) {
        while (end < namesakes->count &&
               namesakes->items[end]->name_md5 == namesakes->items[first]->name_md5)
            end++;
        PT_TRY(resolve_namesakes(namesakes->items + first, end - first, &claims));
    }
    return put_in_order(loader);
}
