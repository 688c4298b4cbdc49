/* One file of the index as bytes. docs/snapshots.md has the layout, which users have stored. */
#include "base/cursor.h"
#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"
#include "coverage/tests/frame.h"
#include "coverage/tests/index.h"

enum { KIND_MASK = 3, COUNTS = 4 };

typedef struct {
    PT_VECTOR(pt_test_set) sets; /* the distinct ones */
    pt_map by_contents, by_address;
    uint64_t *marks; /* a bit for each test; all clear between unions */
    PT_VECTOR(uint32_t) words, ids;
    pt_output set_bytes, site_bytes;
    pt_arena arena;
} packer;

static void free_packer(packer *self) {
    PT_VECTOR_FREE(&self->sets);
    PT_VECTOR_FREE(&self->words);
    PT_VECTOR_FREE(&self->ids);
    pt_map_free(&self->by_contents);
    pt_map_free(&self->by_address);
    pt_output_free(&self->set_bytes);
    pt_output_free(&self->site_bytes);
    pt_arena_free(&self->arena);
}

static int compare_sites(const void *left, const void *right) {
    const pt_test_site *a = left, *b = right;
    if (a->kind != b->kind)
        return PT_COMPARE(a->kind, b->kind);
    if (pt_position_key(a->start) != pt_position_key(b->start))
        return PT_COMPARE(pt_position_key(a->start), pt_position_key(b->start));
    if (pt_position_key(a->end) != pt_position_key(b->end))
        return PT_COMPARE(pt_position_key(b->end), pt_position_key(a->end));
    return PT_COMPARE(a->number, b->number);
}

static int compare_numbers(const void *a, const void *b) {
    return PT_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Leaves the tests of all the sites in `self->ids`. The time does not depend on other tests. */
static pt_error *unite(packer *self, const pt_test_site *first, const pt_test_site *end) {
    self->words.count = self->ids.count = 0;
    for (const pt_test_site *site = first; site < end; site++) {
        for (size_t i = 0; i < site->tests.count; i++) {
            uint32_t id = site->tests.ids[i];
            PT_TRY_ALLOC(self->marks[id / 64] || PT_PUSH(&self->words, id / 64));
            self->marks[id / 64] |= UINT64_C(1) << id % 64;
        }
    }
    PT_SORT(&self->words, compare_numbers);
    PT_TRY_ALLOC(PT_RESERVE(&self->ids, self->words.count * 64 + 1));
    for (size_t i = 0; i < self->words.count; i++)
        for (uint64_t *word = &self->marks[self->words.items[i]]; *word; *word &= *word - 1)
            self->ids.items[self->ids.count++] =
                self->words.items[i] * 64 + (uint32_t)__builtin_ctzll(*word);
    return NULL;
}

/* The number of the set, which is written if it is new. The empty one is 0. */
static pt_error *intern(packer *self, pt_test_set set, uint32_t *number) {
    size_t size = set.count * sizeof *set.ids;
    uint64_t key = pt_hash(set.ids, size);
    pt_map_search search = pt_map_find(&self->by_contents, key);
    while (pt_map_next(&search, number))
        if (self->sets.items[*number - 1].count == set.count &&
            memcmp(self->sets.items[*number - 1].ids, set.ids, size) == 0)
            return NULL;
    if (set.ids == self->ids.items)
        PT_TRY_ALLOC(set.ids = pt_arena_copy(&self->arena, set.ids, size));
    PT_TRY_ALLOC(PT_PUSH(&self->sets, set) &&
                 pt_map_add(&self->by_contents, key, self->sets.count));
    *number = (uint32_t)self->sets.count;
    pt_put_uleb128(&self->set_bytes, set.count);
    for (size_t i = 0; i < set.count; i++)
        pt_put_uleb128(&self->set_bytes, set.ids[i] - (i ? set.ids[i - 1] + 1 : 0));
    return NULL;
}

static pt_error *number_tests(packer *self, const pt_test_site *first, const pt_test_site *end,
                              uint32_t *number) {
    pt_test_set only = {0};
    for (const pt_test_site *site = first; site < end; site++) {
        if (site->tests.count && only.count && site->tests.ids != only.ids) {
            PT_TRY(unite(self, first, end));
            return intern(self, (pt_test_set){self->ids.items, self->ids.count}, number);
        }
        only = site->tests.count ? site->tests : only;
    }
    *number = 0;
    if (!only.count || pt_map_get(&self->by_address, (uintptr_t)only.ids, number))
        return NULL;
    PT_TRY(intern(self, only, number));
    PT_TRY_ALLOC(pt_map_add(&self->by_address, (uintptr_t)only.ids, *number));
    return NULL;
}

static void put_site(pt_output *output, const pt_test_site *site, uint32_t last_line,
                     uint32_t set) {
    pt_put_uleb128(output, site->kind | (site->counts ? COUNTS : 0));
    pt_put_uleb128(output, site->start.line - last_line);
    pt_put_uleb128(output, set);
    if (site->kind == PT_SITE_LINE)
        return;
    pt_put_uleb128(output, site->start.column);
    pt_put_uleb128(output, site->end.line);
    pt_put_uleb128(output, site->end.column);
    pt_put_uleb128(output, site->number);
    if (site->kind == PT_SITE_FUNCTION) {
        pt_put_uleb128(output, strlen(site->name));
        pt_put(output, site->name);
    }
}

pt_error *pt_pack_sites(pt_test_sites *sites, size_t test_count, pt_framer *framer, pt_arena *arena,
                        pt_tested_file *file) {
    PT_SCOPED(free_packer) packer self = {0};
    PT_TRY_ALLOC(self.marks = PT_ARENA_NEW(&self.arena, uint64_t, test_count / 64 + 1));
    PT_SORT(sites, compare_sites);
    pt_test_site last = {0};
    for (size_t first = 0, end = 0; first < sites->count; first = end) {
        pt_test_site site = sites->items[first];
        for (; end < sites->count && compare_sites(&site, &sites->items[end]) == 0; end++)
            site.counts |= sites->items[end].counts;
        uint32_t set = 0;
        PT_TRY(number_tests(&self, sites->items + first, sites->items + end, &set));
        put_site(&self.site_bytes, &site, site.kind == last.kind ? last.start.line : 0, set);
        last = site;
    }
    PT_TRY(pt_output_finish(&self.site_bytes));
    pt_put_uleb128(&self.set_bytes, 0);
    pt_put_string(&self.set_bytes, pt_output_text(&self.site_bytes));
    PT_TRY(pt_output_finish(&self.set_bytes));
    return pt_make_frame(framer, pt_bytes_of_string(pt_output_text(&self.set_bytes)), arena,
                         &file->packed_sites);
}

void pt_site_list_free(pt_site_list *list) {
    PT_VECTOR_FREE(&list->sites);
    pt_framer_free(&list->framer);
    pt_arena_free(&list->arena);
}

/* A number that is not below `limit` fails the cursor. */
static uint32_t take_any_below(pt_cursor *cursor, uint64_t limit) {
    uint64_t number = pt_cursor_uleb128(cursor);
    if (number >= limit)
        pt_cursor_fail(cursor);
    return cursor->overrun ? 0 : (uint32_t)number;
}

/* Nearly all are one byte. */
static inline uint32_t take_below(pt_cursor *cursor, uint64_t limit) {
    return cursor->position < cursor->size && cursor->data[cursor->position] < PT_MIN(limit, 0x80U)
               ? cursor->data[cursor->position++]
               : take_any_below(cursor, limit);
}

typedef PT_VECTOR(pt_test_set) set_list;

static pt_error *take_sets(pt_cursor *cursor, size_t test_count, pt_arena *arena, set_list *sets) {
    PT_TRY_ALLOC(PT_PUSH(sets, (pt_test_set){0}));
    for (size_t count; (count = take_below(cursor, pt_cursor_left(cursor)));) {
        uint32_t *ids = pt_arena_alloc(arena, count * sizeof *ids);
        PT_TRY_ALLOC(ids && PT_PUSH(sets, (pt_test_set){ids, count}));
        for (uint32_t i = 0, next = 0; i < count && !cursor->overrun; next = ids[i++] + 1)
            ids[i] = next + take_below(cursor, test_count - next);
    }
    return NULL;
}

pt_error *pt_unpack_sites_with(const pt_test_index *index, const pt_tested_file *file,
                               pt_string part, pt_site_list *list) {
    list->sites.count = 0;
    pt_arena_reset(&list->arena);
    pt_bytes bytes;
    PT_TRY(pt_expand_frame(&list->framer, file->packed_sites, &list->arena, &bytes));
    if (part.size && !pt_contains(pt_string_of_bytes(bytes), part))
        return NULL;
    pt_cursor cursor = pt_cursor_on(bytes, false);
    PT_SCOPED(pt_vector_release) set_list sets = {0};
    PT_TRY(take_sets(&cursor, index->tests.count, &list->arena, &sets));
    uint32_t kind = 0, line = 0;
    while (pt_cursor_left(&cursor)) {
        PT_TRY_ALLOC(list->sites.count < list->sites.capacity ||
                     PT_RESERVE(&list->sites, 2 * list->sites.count + 1024));
        pt_test_site *site = &list->sites.items[list->sites.count++];
        uint32_t flags = take_below(&cursor, (uint64_t)2 * COUNTS);
        if ((flags & KIND_MASK) < kind)
            pt_cursor_fail(&cursor);
        line = (flags & KIND_MASK) == kind ? line : 0;
        kind = flags & KIND_MASK;
        line += take_below(&cursor, PT_LINE_LIMIT + 1 - line);
        *site = (pt_test_site){.start.line = line,
                               .end.line = line,
                               .kind = (uint8_t)kind,
                               .counts = flags & COUNTS,
                               .tests = sets.items[take_below(&cursor, sets.count)]};
        if (kind != PT_SITE_LINE) {
            site->start.column = take_below(&cursor, UINT64_C(1) << 32);
            site->end.line = take_below(&cursor, UINT64_C(1) << 32);
            site->end.column = take_below(&cursor, UINT64_C(1) << 32);
            site->number = take_below(&cursor, UINT64_C(1) << 32);
        }
        if (kind == PT_SITE_FUNCTION) {
            pt_bytes name = pt_cursor_bytes(&cursor, pt_cursor_uleb128(&cursor));
            PT_TRY_ALLOC(site->name = pt_arena_string(&list->arena, pt_string_of_bytes(name)));
        }
    }
    return cursor.overrun
               ? pt_error_new(PT_ERROR_MALFORMED, "the tests of %s are damaged", file->path)
               : NULL;
}

pt_error *pt_pack_text(const pt_source_text *text, pt_framer *framer, pt_arena *arena,
                       pt_tested_file *file) {
    PT_TRY(pt_source_hash(text, &file->source_hash));
    return pt_make_frame(framer, pt_bytes_of_string(pt_source_whole(text)), arena,
                         &file->packed_text);
}

pt_error *pt_unpack_text(const pt_tested_file *file, pt_source_text *text) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes bytes;
    PT_TRY(pt_expand_frame(NULL, file->packed_text, &arena, &bytes));
    PT_TRY_ALLOC(PT_RESERVE(&text->text, bytes.size + 1));
    memcpy(text->text.items, bytes.data, bytes.size);
    text->text.items[text->text.count = bytes.size] = '\0';
    return pt_source_find_lines(text);
}
