#include "profile/edit.h"

#include "base/hash.h"
#include "base/text.h"
#include "profile/combine.h"
#include "profile/values.h"

static bool has_run(const pt_function *function) {
    uint64_t bits = 0;
    for (uint32_t i = 0; !bits && i < function->counter_count; i++)
        bits |= function->counters[i];
    for (uint32_t i = 0; !bits && i < function->bitmap_size; i++)
        bits |= function->bitmap[i];
    return bits != 0;
}

static bool is_listed(const void *names, const pt_function *function) {
    uint32_t index;
    return pt_map_get(names, function->name_md5, &index);
}

/* Functions of one name stay or go together: a name with other hashes only would look stale. */
pt_error *pt_profile_drop_unrun(pt_profile *profile) {
    PT_SCOPED(pt_map_free) pt_map names_that_ran = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (has_run(function) && !is_listed(&names_that_ran, function))
            PT_TRY_ALLOC(pt_map_add(&names_that_ran, function->name_md5, i));
    }
    PT_TRY_ALLOC(pt_profile_keep(profile, is_listed, &names_that_ran));
    return NULL;
}

void pt_profile_drop_vtable_names(pt_profile *profile) {
    for (size_t i = 0; i < profile->symbols.count; i++)
        profile->symbols.items[i].is_vtable = false;
}

typedef struct {
    const pt_pattern *wanted;
    const pt_pattern *unwanted;
} name_filter;

static bool passes_filter(const void *context, const pt_function *function) {
    const name_filter *filter = context;
    return (!filter->wanted || pt_pattern_matches(filter->wanted, function->name)) &&
           !(filter->unwanted && pt_pattern_matches(filter->unwanted, function->name));
}

pt_error *pt_profile_filter(pt_profile *profile, const pt_pattern *wanted,
                            const pt_pattern *unwanted) {
    PT_TRY_ALLOC(pt_profile_keep(profile, passes_filter, &(name_filter){wanted, unwanted}));
    return NULL;
}

static pt_string take_word(pt_string *line) {
    size_t size = 0;
    while (size < line->size && line->data[size] != ' ' && line->data[size] != '\t')
        size++;
    pt_string word = {line->data, size};
    *line = pt_trim((pt_string){line->data + size, line->size - size});
    return word;
}

pt_error *pt_renaming_parse(pt_bytes text, pt_renaming *renaming) {
    pt_lines lines = pt_lines_of(text);
    for (pt_string line; pt_next_line(&lines, &line);) {
        line = pt_trim(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;
        pt_string old_name = take_word(&line);
        pt_string new_name = take_word(&line);
        if (new_name.size == 0 || line.size)
            return pt_error_new(PT_ERROR_MALFORMED, "line %zu should be 'OLD_NAME NEW_NAME'",
                                lines.number);
        uint32_t index;
        if (!pt_map_get(&renaming->index, pt_md5(old_name), &index))
            PT_TRY_ALLOC(
                PT_PUSH(&renaming->new_names,
                        (pt_symbol){.md5 = pt_md5(new_name), .name = new_name}) &&
                pt_map_add(&renaming->index, pt_md5(old_name), renaming->new_names.count - 1));
    }
    return NULL;
}

void pt_renaming_free(pt_renaming *renaming) {
    PT_VECTOR_FREE(&renaming->new_names);
    pt_map_free(&renaming->index);
}

static pt_symbol renamed(const pt_renaming *renaming, uint64_t md5, pt_string name) {
    uint32_t index;
    return pt_map_get(&renaming->index, md5, &index) ? renaming->new_names.items[index]
                                                     : (pt_symbol){.md5 = md5, .name = name};
}

static void rename_reference(const pt_renaming *renaming, uint64_t *md5) {
    *md5 = renamed(renaming, *md5, (pt_string){0}).md5;
}

/* Targets that now have one name become one value. */
static void rename_targets(const pt_renaming *renaming, pt_value_site *site) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pt_stored_value_count(site); i++) {
        pt_value value = site->values[i];
        rename_reference(renaming, &value.value);
        uint32_t same = 0;
        while (same < kept && (value.value == 0 || site->values[same].value != value.value))
            same++;
        if (same == kept)
            site->values[kept++] = value;
        else
            site->values[same].count = pt_saturating_add(site->values[same].count, value.count);
    }
    site->count = kept;
}

pt_error *pt_profile_rename(pt_profile *profile, const pt_renaming *renaming,
                            pt_conflicts *conflicts) {
    PT_SCOPED(pt_profile_free) pt_profile old = *profile;
    *profile = (pt_profile){0};
    for (size_t i = 0; i < old.traces.count; i++)
        for (size_t j = 0; j < old.traces.items[i].length; j++)
            rename_reference(renaming, &old.traces.items[i].name_md5s[j]);
    PT_TRY(pt_profile_add_metadata(profile, &old));

    for (size_t i = 0; i < old.functions.count; i++) {
        pt_function *function = &old.functions.items[i];
        for (uint32_t j = 0; j < function->site_counts[PT_VALUE_CALL_TARGET]; j++)
            rename_targets(renaming, &function->sites[j]);
        pt_symbol symbol = renamed(renaming, function->name_md5, function->name);
        PT_TRY(pt_profile_add_as(profile, symbol.name, symbol.md5, function, 1));
    }
    return pt_profile_settle(profile, conflicts);
}
