#include "coverage/impact/choice.h"

#include "coverage/impact/texts.h"

pt_error *pt_choice_start(pt_test_choice *choice, const pt_test_index *index) {
    choice->index = index;
    PT_TRY_ALLOC(choice->reasons = PT_ARENA_NEW(&choice->arena, const char *, index->tests.count));
    return NULL;
}

void pt_choose_set(pt_test_choice *choice, pt_test_set tests, const char *reason) {
    for (size_t i = 0; i < tests.count; i++)
        if (!choice->reasons[tests.ids[i]])
            choice->reasons[tests.ids[i]] = reason;
}

bool pt_choose_sites(pt_test_choice *choice, const pt_site_list *list, pt_site_kind kind,
                     pt_line_range lines, const char *reason) {
    const pt_test_site *sites = list->sites.items;
    uint32_t first_line = kind == PT_SITE_LINE ? lines.first : 0; /* others have a length */
    size_t low = 0;
    for (size_t high = list->sites.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sites[middle].kind < kind ||
            (sites[middle].kind == kind && sites[middle].start.line < first_line))
            low = middle + 1;
        else
            high = middle;
    }
    const pt_test_site *last = NULL;
    for (size_t i = low;
         i < list->sites.count && sites[i].kind == kind && sites[i].start.line <= lines.last; i++) {
        if (sites[i].end.line < lines.first)
            continue;
        if (!last || last->tests.ids != sites[i].tests.ids)
            pt_choose_set(choice, sites[i].tests, reason);
        last = &sites[i];
    }
    return last != NULL;
}

/* Where a line of the new text was. One that has changed gives the start or end of its hunk. */
static uint32_t old_line_of(const pt_hunks *hunks, uint32_t line, bool is_end) {
    int64_t shift = 0;
    for (size_t i = 0; i < hunks->count && hunks->items[i].new_first <= line; i++) {
        pt_hunk hunk = hunks->items[i];
        if (line < hunk.new_end)
            return is_end ? hunk.old_end - 1 : hunk.old_first;
        shift = (int64_t)hunk.old_end - hunk.new_end;
    }
    return (uint32_t)PT_MIN(line + shift, (int64_t)UINT32_MAX);
}

static pt_error *follow_lines(const pt_tested_file *latest, const pt_tested_file *earlier,
                              pt_line_range *lines) {
    if (!latest->source_hash || !earlier->source_hash) {
        *lines = PT_ALL_LINES;
        return NULL;
    }
    PT_SCOPED(pt_lexed_text_free) pt_lexed_text before = {0}, after = {0};
    PT_SCOPED(pt_vector_release) pt_hunks hunks = {0};
    PT_TRY(pt_unpack_text(earlier, &before.source));
    PT_TRY(pt_unpack_text(latest, &after.source));
    PT_TRY(pt_compare_texts(&before, &after, latest->path, &hunks));
    *lines = (pt_line_range){old_line_of(&hunks, lines->first, false),
                             old_line_of(&hunks, lines->last, true)};
    return NULL;
}

pt_error *pt_choose_lines(pt_test_choice *choice, const pt_tested_file *versions, size_t count,
                          pt_line_range lines, const char *reason, bool *has_code) {
    PT_SCOPED(pt_site_list_free) pt_site_list list = {0};
    for (size_t i = 0; i < count; i++) {
        pt_line_range own = lines;
        PT_TRY(i ? follow_lines(versions, &versions[i], &own) : NULL);
        PT_TRY(pt_unpack_sites(choice->index, &versions[i], &list));
        *has_code |= pt_choose_sites(choice, &list, PT_SITE_LINE, own, reason);
    }
    return NULL;
}

static pt_error *add_unique_lines(const pt_test_index *index, const pt_tested_file *file,
                                  uint32_t test, pt_source_ranges *ranges) {
    PT_SCOPED(pt_site_list_free) pt_site_list list = {0};
    PT_TRY(pt_unpack_sites(index, file, &list));
    size_t version_count;
    pt_find_tested_file(index, pt_string_of(file->path), &version_count);
    bool goes_on = false;
    for (size_t i = 0; i < list.sites.count && list.sites.items[i].kind == PT_SITE_LINE; i++) {
        pt_test_site site = list.sites.items[i];
        bool is_unique = site.counts && site.tests.count == 1 && site.tests.ids[0] == test;
        if (is_unique && version_count > 1) {
            PT_SCOPED(pt_choice_free) pt_test_choice others = {0};
            PT_TRY(pt_choice_start(&others, index));
            PT_TRY(pt_choose_lines(&others, file, version_count,
                                   (pt_line_range){site.start.line, site.start.line}, "",
                                   &(bool){false}));
            for (size_t other = 0; other < index->tests.count; other++)
                is_unique &= other == test || !others.reasons[other];
        }
        if (is_unique && goes_on)
            ranges->items[ranges->count - 1].lines.last = site.start.line;
        else if (is_unique)
            PT_TRY_ALLOC(
                PT_PUSH(ranges, (pt_source_range){file->path, {site.start.line, site.start.line}}));
        goes_on = is_unique;
    }
    return NULL;
}

pt_error *pt_find_unique_lines(const pt_test_index *index, uint32_t test,
                               pt_source_ranges *ranges) {
    for (size_t i = 0; i < index->files.count; i++)
        PT_TRY(add_unique_lines(index, &index->files.items[i], test, ranges));
    return NULL;
}
