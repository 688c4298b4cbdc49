/* Two small files of one name may have a function at the same place, but hardly under one name. */
#include "coverage/outline/definitions.h"

#include "base/text.h"

/* The first that ends on `line` or later. */
static const pt_definition *definition_from(const pt_outline *outline, uint32_t line) {
    size_t first = 0;
    for (size_t end = outline->functions.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (outline->functions.items[middle].lines.last < line)
            first = middle + 1;
        else
            end = middle;
    }
    return outline->functions.items + first;
}

/* Mangling keeps a plain name whole, and that of the function around a lambda. */
static bool has_other_name(const pt_outline *outline, const pt_coverage_function *function) {
    const pt_definition *first = definition_from(outline, function->end_line);
    const pt_definition *end = definition_from(outline, function->end_line + 1);
    pt_string file, name;
    if (!pt_split(function->name, ':', &file, &name)) /* as before a static function's */
        name = function->name;
    for (const pt_definition *next = first; next < end; next++)
        if (pt_is_in_capitals(next->name) || pt_is_listed(" operator ", next->name) ||
            pt_contains(name, next->name))
            return false;
    return first < end && function->name.size;
}

bool pt_is_namesake(const pt_outline *outline, const pt_source_file *file) {
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++) {
        if (use->part == PT_MAIN_PART || !use->region_count)
            continue;
        const char *start = pt_source_at(&outline->marks.source, use->regions->start);
        if (!start || (!file->function_count && outline->macros.count &&
                       !pt_macro_at(outline, use->regions->start.line)))
            return true;
    }
    /* A macro may rename a few. The file's own may be there too, if it was built as well. */
    size_t count = 0;
    for (size_t i = 0; i < file->function_count; i++)
        count += has_other_name(outline, file->functions[i]);
    return count && 4 * count >= file->function_count;
}
