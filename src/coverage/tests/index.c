#include "coverage/tests/index.h"

#include "base/text.h"

const char *const pt_test_outcome_names[] = {"unknown", "passed", "failed", "skipped", NULL};

#define REPLACED UINT32_MAX

void pt_test_index_free(pt_test_index *index) {
    PT_VECTOR_FREE(&index->tests);
    PT_VECTOR_FREE(&index->files);
    pt_arena_free(&index->arena);
    index->root = NULL;
}

static int compare_with_test(const void *name, const void *test) {
    return strcmp(name, ((const pt_test *)test)->name);
}

const pt_test *pt_find_test(const pt_test_index *index, const char *name) {
    return index->tests.count ? bsearch(name, index->tests.items, index->tests.count,
                                        sizeof(pt_test), compare_with_test)
                              : NULL;
}

const pt_tested_file *pt_find_tested_file(const pt_test_index *index, pt_string path,
                                          size_t *count) {
    const pt_tested_file *files = index->files.items;
    size_t low = 0;
    for (size_t high = index->files.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pt_string_compare(pt_string_of(files[middle].path), path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0; low + *count < index->files.count &&
                     pt_string_equal(pt_string_of(files[low + *count].path), path);)
        ++*count;
    return *count ? &files[low] : NULL;
}

static bool has_origin(const pt_test *test, pt_string wanted) {
    pt_lines origins = pt_lines_of(pt_bytes_of_string(pt_origins_of(test)));
    for (pt_string origin; pt_next_line(&origins, &origin);)
        if (pt_string_equal(origin, wanted))
            return true;
    return false;
}

static bool has_origins_of(const pt_test *test, const pt_test *other) {
    pt_lines origins = pt_lines_of(pt_bytes_of_string(pt_origins_of(other)));
    for (pt_string origin; pt_next_line(&origins, &origin);)
        if (!has_origin(test, origin))
            return false;
    return true;
}

pt_error *pt_unite_tests(pt_test *test, const pt_test *other, pt_arena *arena) {
    if (test->outcome != PT_TEST_FAILED && other->outcome != PT_TEST_SKIPPED)
        test->outcome = other->outcome;
    test->is_partial |= other->is_partial;
    test->microseconds = pt_saturating_add(test->microseconds, other->microseconds);
    pt_lines origins = pt_lines_of(pt_bytes_of_string(pt_origins_of(other)));
    for (pt_string origin; pt_next_line(&origins, &origin);) {
        pt_string known = pt_origins_of(test);
        PT_TRY_ALLOC(
            has_origin(test, origin) ||
            (test->origins = pt_arena_format(arena, "%s%s%.*s", known.data, known.size ? "\n" : "",
                                             PT_STRING_ARGS(origin))));
    }
    return NULL;
}

/* One of two indexes that are being added. */
typedef struct {
    const pt_test_index *index;
    uint32_t *new_ids; /* by test: its place in the sum, or REPLACED */
    size_t kept_count; /* of tests that are not replaced */
    pt_site_list list;
} addend;

static void free_addend(addend *self) {
    free(self->new_ids);
    pt_site_list_free(&self->list);
}

static pt_error *add_tests(addend *early, addend *late, pt_test_index *sum) {
    size_t early_count = early->index->tests.count, late_count = late->index->tests.count;
    PT_TRY_ALLOC((early->new_ids = calloc(early_count + 1, sizeof(uint32_t))) &&
                 (late->new_ids = calloc(late_count + 1, sizeof(uint32_t))));
    const pt_test *a = early->index->tests.items, *b = late->index->tests.items;
    for (size_t i = 0, j = 0; i < early_count || j < late_count;) {
        int order = i == early_count ? 1 : j == late_count ? -1 : strcmp(a[i].name, b[j].name);
        uint32_t id = (uint32_t)sum->tests.count;
        PT_TRY_ALLOC(PT_PUSH(&sum->tests, order < 0 ? a[i] : b[j]));
        /* Each shard has its own set-up, so what ran outside the tests adds up. */
        bool adds_up = order == 0 && (!*a[i].name || !has_origins_of(&b[j], &a[i]));
        PT_TRY(adds_up ? pt_unite_tests(&sum->tests.items[id], &a[i], &sum->arena) : NULL);
        if (order <= 0)
            early->new_ids[i] = order < 0 || adds_up ? id : REPLACED;
        early->kept_count += order < 0 || adds_up;
        if (order >= 0)
            late->new_ids[j] = id;
        i += order <= 0;
        j += order >= 0;
    }
    return NULL;
}

/* Appends the file's sites with their tests renumbered. Sets `*is_used` if any test is left. */
static pt_error *take_sites(addend *from, const pt_tested_file *file, pt_test_sites *sites,
                            bool *is_used) {
    PT_TRY(pt_unpack_sites(from->index, file, &from->list));
    PT_SCOPED(pt_map_free) pt_map done = {0};
    for (size_t i = 0; i < from->list.sites.count; i++) {
        pt_test_site site = from->list.sites.items[i];
        uint32_t earlier;
        if (pt_map_get(&done, (uintptr_t)site.tests.ids, &earlier)) {
            site.tests = sites->items[earlier].tests;
        } else {
            uint32_t *ids = PT_ARENA_NEW(&from->list.arena, uint32_t, site.tests.count + 1);
            PT_TRY_ALLOC(ids && pt_map_add(&done, (uintptr_t)site.tests.ids, sites->count));
            size_t count = 0;
            for (size_t j = 0; j < site.tests.count; j++)
                if (from->new_ids[site.tests.ids[j]] != REPLACED)
                    ids[count++] = from->new_ids[site.tests.ids[j]];
            site.tests = (pt_test_set){ids, count};
        }
        *is_used |= site.tests.count > 0;
        PT_TRY_ALLOC(PT_PUSH(sites, site));
    }
    return NULL;
}

static const pt_tested_file *same_version(const pt_test_index *index, const pt_tested_file *file) {
    size_t count;
    const pt_tested_file *versions = pt_find_tested_file(index, pt_string_of(file->path), &count);
    for (size_t i = 0; i < count; i++)
        if (versions[i].source_hash == file->source_hash)
            return &versions[i];
    return NULL;
}

static pt_error *add_file(addend *from, const pt_tested_file *file, addend *early,
                          pt_test_index *sum) {
    PT_SCOPED(pt_vector_release) pt_test_sites sites = {0};
    bool is_used = from != early;
    if (is_used && !early->kept_count) { /* as after a whole run, where no number changes */
        PT_TRY_ALLOC(PT_PUSH(&sum->files, *file));
        return NULL;
    }
    PT_TRY(take_sites(from, file, &sites, &is_used));
    const pt_tested_file *twin = from == early ? NULL : same_version(early->index, file);
    if (twin)
        PT_TRY(take_sites(early, twin, &sites, &is_used));
    bool is_outdated =
        sum->files.count && strcmp(sum->files.items[sum->files.count - 1].path, file->path) == 0;
    if (!is_used && is_outdated)
        return NULL;
    pt_tested_file added = *file;
    PT_TRY(pt_pack_sites(&sites, sum->tests.count, &from->list.framer, &sum->arena, &added));
    PT_TRY_ALLOC(PT_PUSH(&sum->files, added));
    return NULL;
}

static pt_error *add_indexes(const pt_test_index *first, const pt_test_index *second,
                             pt_test_index *sum) {
    PT_SCOPED(free_addend) addend early = {.index = first}, late = {.index = second};
    PT_TRY(add_tests(&early, &late, sum));
    const pt_tested_file *a = first->files.items, *b = second->files.items;
    for (size_t i = 0, j = 0; i < first->files.count || j < second->files.count;) {
        if (j < second->files.count &&
            (i == first->files.count || strcmp(b[j].path, a[i].path) <= 0))
            PT_TRY(add_file(&late, &b[j++], &early, sum));
        else if (!same_version(second, &a[i++]))
            PT_TRY(add_file(&early, &a[i - 1], &early, sum));
    }
    return NULL;
}

pt_error *pt_add_test_index(pt_test_index *sum, pt_test_index *later) {
    if (!later->tests.count)
        return NULL;
    PT_SCOPED(pt_test_index_free) pt_test_index earlier = *sum;
    if (!earlier.tests.count) {
        *sum = *later;
        *later = (pt_test_index){0};
        return NULL;
    }
    *sum = (pt_test_index){.root = later->root};
    pt_error *error = add_indexes(&earlier, later, sum);
    pt_arena_adopt(&sum->arena, &earlier.arena);
    pt_arena_adopt(&sum->arena, &later->arena);
    return error;
}
