/* A run's journal, the sites of one file, and a source that is compared with its other half. */
#include "coverage/impact/edits.h"
#include "coverage/import/snapshot.h"
#include "coverage/tests/frame.h"
#include "support/fuzz.h"
#include "workflow/tests/journal.h"

static pt_error *load_text(pt_bytes bytes, pt_lexed_text *text) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_tested_file file = {0};
    PT_TRY(pt_make_frame(NULL, bytes, &arena, &file.packed_text));
    return pt_unpack_text(&file, &text->source);
}

static pt_error *judge(const pt_test_index *index, const pt_site_list *sites, pt_bytes input,
                       const char *path) {
    PT_SCOPED(pt_choice_free) pt_test_choice choice = {0};
    PT_SCOPED(pt_lexed_text_free) pt_lexed_text before = {0}, after = {0};
    size_t half = input.size / 2;
    PT_TRY(pt_choice_start(&choice, index));
    PT_TRY(load_text((pt_bytes){input.data, half}, &before));
    PT_TRY(load_text((pt_bytes){input.data + half, input.size - half}, &after));
    PT_TRY(pt_choose_for_edits(&choice, &(pt_constexpr_macros){0}, path, sites, &before, &after,
                               &(uint32_t){0}));
    pt_may_export_data(&after);
    return NULL;
}

static pt_error *exercise(pt_bytes input) {
    PT_SCOPED(pt_test_index_free) pt_test_index index = {0};
    if (pt_looks_like_snapshot(input))
        return pt_parse_snapshot_tests(input, &index);
    pt_cursor journal = pt_cursor_on(input, false);
    for (pt_journal_entry entry; pt_journal_next(&journal, &entry);)
        continue;

    PT_TRY_ALLOC(PT_PUSH(&index.tests, (pt_test){.name = "a"}) &&
                 PT_PUSH(&index.tests, (pt_test){.name = "b"}));
    PT_SCOPED(pt_site_list_free) pt_site_list list = {0};
    pt_tested_file file = {.path = "a.c"};
    PT_TRY(pt_make_frame(NULL, input, &index.arena, &file.packed_sites));
    pt_error *damage = pt_unpack_sites(&index, &file, &list);
    if (damage) {
        pt_error_free(damage);
        pt_test_site all = {{1, 1}, {1, UINT32_MAX}, .kind = PT_SITE_FUNCTION, .name = "f"};
        list.sites.count = 0;
        for (uint32_t line = 1; line < 20; line++)
            PT_TRY_ALLOC(
                PT_PUSH(&list.sites, (pt_test_site){.start.line = line, .end.line = line}));
        PT_TRY_ALLOC(PT_PUSH(&list.sites, all));
    }
    PT_TRY(judge(&index, &list, input, "a.c"));
    PT_TRY(judge(&index, &list, input, "a.rs"));
    return pt_pack_sites(&list.sites, index.tests.count, NULL, &index.arena, &file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size)
        pt_error_free(exercise((pt_bytes){data, size}));
    return 0;
}
