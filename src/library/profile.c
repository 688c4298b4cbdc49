/* Opening a profile, and looking inside it. */
#include "library/boundary.h"

#include "base/hash.h"
#include "profile/merge/merge.h"

_Static_assert(sizeof(proftally_value) == sizeof(pt_value) &&
                   offsetof(proftally_value, count) == offsetof(pt_value, count) &&
                   (int)PROFTALLY_VTABLES == (int)PT_VALUE_VTABLE,
               "values are handed out as they are");

/* A merge of one input, since a raw or text file may hold a function more than once. */
static pt_error *read_one(pt_merge_input input, pt_profile *model) {
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    const pt_trace_limits every_trace = {UINT64_MAX, UINT64_MAX};
    PT_TRY(pt_merge(&input, 1, &(pt_merge_options){.trace_limits = &every_trace}, model, &outcome));
    return outcome.empty_count
               ? pt_error_in_file(pt_error_new(PT_ERROR_TRUNCATED, "is empty"), input.path)
               : NULL;
}

static proftally_error *open_one(pt_merge_input input, proftally_profile **profile) {
    *profile = calloc(1, sizeof **profile);
    pt_error *error = *profile ? read_one(input, &(*profile)->model) : pt_error_no_memory();
    if (error) {
        proftally_profile_free(*profile);
        *profile = NULL;
    }
    return pt_publish_error(error);
}

proftally_error *proftally_profile_open(const char *path, proftally_profile **profile) {
    return open_one((pt_merge_input){.path = path, .weight = 1}, profile);
}

proftally_error *proftally_profile_open_memory(const void *data, size_t size,
                                               proftally_profile **profile) {
    return open_one((pt_merge_input){.path = PT_NAME_OF_MEMORY,
                                     .weight = 1,
                                     .memory = {size ? data : "", size}},
                    profile);
}

void proftally_profile_free(proftally_profile *profile) {
    if (profile)
        pt_profile_free(&profile->model);
    free(profile);
}

bool proftally_profile_is_ir(const proftally_profile *profile) {
    return profile->model.variant & PT_VARIANT_IR;
}

static const proftally_function *handle_of(const pt_function *function) {
    return (const proftally_function *)function;
}

static const pt_function *function_of(const proftally_function *handle) {
    return (const pt_function *)handle;
}

static proftally_string publish_string(pt_string text) {
    return (proftally_string){text.data, text.size};
}

size_t proftally_profile_function_count(const proftally_profile *profile) {
    return profile->model.functions.count;
}

const proftally_function *proftally_profile_function(const proftally_profile *profile,
                                                     size_t index) {
    const pt_profile *model = &profile->model;
    return index < model->functions.count ? handle_of(&model->functions.items[index]) : NULL;
}

const proftally_function *proftally_profile_find(const proftally_profile *profile, const char *name,
                                                 const proftally_function *previous) {
    return handle_of(previous
                         ? pt_profile_next_named(&profile->model, function_of(previous))
                         : pt_profile_first_named(&profile->model, pt_md5(pt_string_of(name))));
}

proftally_string proftally_function_name(const proftally_function *function) {
    return publish_string(function_of(function)->name);
}

uint64_t proftally_function_hash(const proftally_function *function) {
    return function_of(function)->hash;
}

const uint64_t *proftally_function_counters(const proftally_function *function, size_t *count) {
    *count = function_of(function)->counter_count;
    return function_of(function)->counters;
}

size_t proftally_function_site_count(const proftally_function *function,
                                     proftally_value_kind kind) {
    return (unsigned)kind < PT_VALUE_KIND_COUNT ? function_of(function)->site_counts[kind] : 0;
}

const proftally_value *proftally_function_values(const proftally_function *function,
                                                 proftally_value_kind kind, size_t site,
                                                 size_t *count) {
    *count = 0;
    if (site >= proftally_function_site_count(function, kind))
        return NULL;
    const pt_value_site *sites = pt_function_sites(function_of(function), (pt_value_kind)kind);
    *count = sites[site].count;
    return (const proftally_value *)sites[site].values;
}

proftally_string proftally_profile_target_name(const proftally_profile *profile, uint64_t value) {
    return publish_string(pt_profile_name(&profile->model, value));
}
