/*
 * Which of a group's functions are worth telling apart. A static function in a header is compiled
 * for each file that includes it, and Cargo builds a library with and without its tests. A copy
 * that never ran is then no miss of its own.
 */
#include "report/html/listing.h"

#include "base/demangle/demangle.h"
#include "base/hash.h"
#include "base/text.h"
#include "coverage/language.h"

/* Equal in the copies of one function. In Rust their symbols differ. */
static uint64_t key_of(pt_html_writer *writer, const pt_coverage_function *function) {
    pt_string name = pt_symbol_of(function->name);
    writer->name.size = 0;
    if (pt_demangle_rust(name, &writer->name))
        name = pt_output_text(&writer->name);
    return pt_hash_pair(pt_hash(name.data, name.size), function->shape_key);
}

static pt_error *remember(pt_html_writer *writer, const pt_coverage_function *function,
                          bool *is_new) {
    uint64_t key = key_of(writer, function);
    *is_new = !pt_map_get(&writer->seen, key, &(uint32_t){0});
    PT_TRY_ALLOC(!*is_new || pt_map_add(&writer->seen, key, 0));
    return NULL;
}

static pt_error *drop_copies(pt_html_writer *writer, pt_function_group *group) {
    bool has_compiled = false;
    pt_map_clear(&writer->seen);
    for (size_t i = 0; i < group->count; i++) {
        has_compiled |= !group->functions[i]->is_placeholder;
        if (group->functions[i]->count)
            PT_TRY(remember(writer, group->functions[i], &(bool){0}));
    }
    pt_function_group kept = {writer->instantiations.items + writer->instantiations.count, 0};
    for (size_t i = 0; i < group->count; i++) {
        const pt_coverage_function *function = group->functions[i];
        bool is_kept = function->count;
        if (!is_kept && !(function->is_placeholder && has_compiled))
            PT_TRY(remember(writer, function, &is_kept));
        if (is_kept)
            kept.functions[kept.count++] = function;
    }
    kept.count = writer->seen.count == 1 ? 1 : kept.count; /* so a plain function has no list */
    writer->instantiations.count += kept.count;
    *group = kept;
    return pt_output_finish(&writer->name);
}

pt_error *pt_html_find_instantiations(pt_html_writer *writer) {
    const pt_source_file *file = writer->file;
    size_t total = 0;
    for (size_t i = 0; i < file->group_count; i++)
        total += file->groups[i].count;
    writer->instantiations.count = 0;
    PT_TRY_ALLOC(PT_RESERVE(&writer->groups, file->group_count) &&
                 PT_RESERVE(&writer->instantiations, total));
    /* With the option, they must add up to the total of instantiations. */
    bool wants_all = !writer->options->result || writer->options->instantiations;
    bool is_rust = pt_language_of(file->local_path) == PT_LANGUAGE_RUST;
    for (size_t i = 0; i < file->group_count; i++) {
        pt_function_group *group = &writer->groups.items[i];
        *group = file->groups[i];
        /* The linker leaves one copy of a C++ function that is not static. */
        pt_string name = group->count > 1 ? group->functions[0]->name : pt_string_of("");
        if (!wants_all && name.size && (is_rust || !pt_consume_prefix(&name, "_Z")))
            PT_TRY(drop_copies(writer, group));
    }
    return NULL;
}
