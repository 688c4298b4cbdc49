#include "workflow/tests/indexing.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "coverage/tests/frame.h"
#include "os/file.h"
#include "os/output_file.h"
#include "os/parallel.h"
#include "profile/input/read.h"
#include "workflow/tests/journal.h"
#include "workflow/tests/marks.h"
#include "workflow/tests/reducer.h"

#include <stdatomic.h>

static pt_error *add_file_as_test(pt_test_inputs *inputs, const char *path, pt_string name) {
    pt_test test = {.name = pt_arena_string(&inputs->arena, name)};
    pt_test_piece piece = {(uint32_t)inputs->starts.count, .path = path};
    PT_TRY_ALLOC(test.name && PT_PUSH(&inputs->starts, test) && PT_PUSH(&inputs->pieces, piece));
    return NULL;
}

pt_error *pt_add_profiles_as_tests(pt_test_inputs *inputs, const pt_merge_input *profiles,
                                   size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *path = profiles[i].path, *name = pt_file_name_of(path);
        uint8_t start[8];
        if (!pt_is_regular_file(path) ||
            pt_profile_file_kind(pt_peek_file(path, start, sizeof start)) == PT_FILE_INDEXED)
            return pt_error_in_file(
                pt_error_new(PT_ERROR_USAGE, "--per-test takes files with raw profiles"), path);
        const char *dot = strrchr(name, '.');
        PT_TRY(add_file_as_test(
            inputs, path,
            (pt_string){name, dot && dot > name ? (size_t)(dot - name) : strlen(name)}));
    }
    return NULL;
}

typedef struct {
    pt_test_inputs *inputs;
    pt_run_files run;
    size_t first_start;
    pt_map by_id, by_name, sums; /* the last leads to a piece that has loaded the sum */
    pt_map shared;               /* the ids of tests that have left processes behind */
    pt_map copies;               /* from a start to those that get its pieces too */
    pt_words others;             /* the profiles of no test */
} journal_reader;

static void free_journal_reader(journal_reader *self) {
    pt_map_free(&self->by_id);
    pt_map_free(&self->by_name);
    pt_map_free(&self->sums);
    pt_map_free(&self->shared);
    pt_map_free(&self->copies);
    PT_VECTOR_FREE(&self->others);
}

static pt_error *add_counts(journal_reader *self, const pt_journal_entry *entry, uint32_t start) {
    pt_test_inputs *inputs = self->inputs;
    pt_test_piece piece = {start, .counters = entry->data};
    uint64_t key = pt_hash(entry->text.data, entry->text.size);
    uint32_t earlier;
    if (pt_map_get(&self->sums, key, &earlier)) {
        piece.sum = inputs->pieces.items[earlier].sum;
    } else {
        const char *name = pt_arena_string(&inputs->arena, entry->text);
        const char *path =
            name ? pt_arena_format(&inputs->arena, "%s/%s", self->run.folder, pt_file_name_of(name))
                 : NULL;
        PT_TRY_ALLOC(path && pt_map_add(&self->sums, key, inputs->pieces.count));
        if (pt_is_regular_file(path)) /* that of a build script is removed */
            PT_TRY(pt_read_file(path, &inputs->arena, &piece.sum));
    }
    PT_TRY_ALLOC(PT_PUSH(&inputs->pieces, piece));
    return NULL;
}

/* Only the runner knows that a failure was expected, and a skipped test has not passed. */
static void overrule(pt_test *test, pt_test_outcome verdict) {
    bool stands = verdict == PT_TEST_PASSED ? test->outcome == PT_TEST_SKIPPED
                                            : test->outcome == PT_TEST_FAILED;
    test->outcome = stands ? test->outcome : verdict;
}

static void apply_verdict(journal_reader *self, const pt_journal_entry *entry) {
    pt_test *starts = self->inputs->starts.items;
    for (size_t i = self->first_start; !entry->text.size && i < self->inputs->starts.count; i++)
        if (starts[i].outcome == PT_TEST_FAILED)
            starts[i].outcome = entry->outcome;
    pt_map_search search = pt_map_find(&self->by_name, pt_hash(entry->text.data, entry->text.size));
    for (uint32_t i; pt_map_next(&search, &i);) {
        overrule(&starts[i], entry->outcome);
        if (!starts[i].microseconds) /* it was killed before it could tell */
            starts[i].microseconds = entry->microseconds;
    }
}

/* `test` gets the entry's name and origin. */
static pt_error *add_start(journal_reader *self, const pt_journal_entry *entry, pt_test test) {
    pt_test_inputs *inputs = self->inputs;
    test.name = pt_arena_string(&inputs->arena, entry->text);
    test.origins = pt_arena_string(&inputs->arena, pt_string_of_bytes(entry->data));
    PT_TRY_ALLOC(test.name && test.origins &&
                 pt_map_add(&self->by_name, pt_hash(entry->text.data, entry->text.size),
                            inputs->starts.count) &&
                 PT_PUSH(&inputs->starts, test));
    return NULL;
}

/* Any later test may use what a fixture has left, so it counts as having run outside them too. */
static pt_error *add_fixture(journal_reader *self, pt_string name) {
    pt_test_inputs *inputs = self->inputs;
    pt_map_search search = pt_map_find(&self->by_name, pt_hash(name.data, name.size));
    for (uint32_t start; pt_map_next(&search, &start);)
        PT_TRY_ALLOC(pt_map_get(&self->copies, start, &(uint32_t){0}) ||
                     (pt_map_add(&self->copies, start, inputs->starts.count) &&
                      PT_PUSH(&inputs->starts, (pt_test){.name = ""})));
    return NULL;
}

static pt_error *copy_pieces(const journal_reader *self, size_t first_piece) {
    pt_test_inputs *inputs = self->inputs;
    for (size_t i = first_piece, end = inputs->pieces.count; i < end; i++) {
        pt_test_piece piece = inputs->pieces.items[i];
        pt_map_search search = pt_map_find(&self->copies, piece.start);
        while (pt_map_next(&search, &piece.start))
            PT_TRY_ALLOC(PT_PUSH(&inputs->pieces, piece));
    }
    return NULL;
}

static pt_error *read_entry(journal_reader *self, const pt_journal_entry *entry) {
    pt_test_inputs *inputs = self->inputs;
    uint32_t start;
    if (entry->kind == PT_ENTRY_START) {
        /* Unless its end is noted, it was killed. */
        PT_TRY_ALLOC(pt_map_add(&self->by_id, entry->id, inputs->starts.count));
        return add_start(self, entry, (pt_test){.outcome = PT_TEST_FAILED, .is_partial = true});
    } else if (entry->kind == PT_ENTRY_FIXTURE) {
        return add_fixture(self, entry->text);
    } else if (entry->kind == PT_ENTRY_VERDICT) {
        apply_verdict(self, entry);
    } else if (!pt_map_get(&self->by_id, entry->id, &start)) {
        return pt_error_new(PT_ERROR_MALFORMED, "malformed: it tells of a test that never started");
    } else if (entry->kind == PT_ENTRY_COUNTS) {
        return add_counts(self, entry, start);
    } else if (entry->kind == PT_ENTRY_SHARED) {
        PT_TRY_ALLOC(pt_map_add(&self->shared, entry->id, start));
    } else if (entry->kind == PT_ENTRY_TWIN) {
        PT_TRY_ALLOC(pt_map_add(&self->copies, start, inputs->starts.count));
        return add_start(self, entry, inputs->starts.items[start]);
    } else {
        pt_test *test = &inputs->starts.items[start];
        *test = (pt_test){test->name, entry->outcome, entry->kind == PT_ENTRY_CRASH,
                          entry->microseconds, test->origins};
    }
    return NULL;
}

static pt_error *add_unreduced_file(journal_reader *self, const char *path) {
    pt_string name = pt_string_of(pt_file_name_of(path) + strlen(self->run.prefix));
    if (pt_consume_prefix(&name, PT_SUM_PROFILE) || pt_consume_prefix(&name, PT_LISTING_PROFILE))
        return NULL;
    uint64_t id = 0;
    uint32_t start;
    if (pt_is_profile_of_test(&self->run, path, &id) && pt_map_get(&self->by_id, id, &start)) {
        PT_TRY_ALLOC(PT_PUSH(&self->inputs->pieces, (pt_test_piece){start, .path = path}));
        if (!pt_map_get(&self->shared, id, &start))
            return NULL;
    }
    PT_TRY_ALLOC(PT_PUSH(&self->others, path));
    return NULL;
}

static pt_error *add_journal(pt_test_inputs *inputs, const char *folder, const char *path) {
    pt_string prefix = pt_string_of(pt_file_name_of(path) + strlen(PT_TEMPORARY_PREFIX));
    prefix.size -= strlen(PT_JOURNAL_FILE);
    PT_SCOPED(free_journal_reader) journal_reader self = {
        inputs,
        {folder, pt_arena_string(&inputs->arena, prefix)},
        .first_start = inputs->starts.count};
    PT_TRY_ALLOC(self.run.prefix);
    pt_bytes bytes;
    PT_TRY(pt_read_file(path, &inputs->arena, &bytes));
    size_t first_piece = inputs->pieces.count;
    pt_cursor journal = pt_cursor_on(bytes, false);
    for (pt_journal_entry entry; pt_journal_next(&journal, &entry);)
        PT_TRY(read_entry(&self, &entry));
    PT_TRY(pt_cursor_check(&journal, "the entry of a test"));
    PT_SCOPED(pt_vector_release) pt_words profiles = {0};
    PT_TRY(pt_list_run_profiles(&self.run, &inputs->arena, &profiles));
    for (size_t i = 0; i < profiles.count; i++)
        PT_TRY(add_unreduced_file(&self, profiles.items[i]));
    PT_TRY(copy_pieces(&self, first_piece));
    return pt_add_marked_tests(inputs, &self.run, &self.others);
}

pt_error *pt_add_journals(pt_test_inputs *inputs, const pt_run_files *runs) {
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(pt_list_side_files(runs, PT_JOURNAL_FILE, &inputs->arena, &paths));
    for (size_t i = 0; i < paths.count; i++)
        if (pt_ends_with(pt_string_of(paths.items[i]), "-" PT_JOURNAL_FILE))
            PT_TRY(pt_error_in_file(add_journal(inputs, runs->folder, paths.items[i]),
                                    paths.items[i]));
    return NULL;
}

enum { SAW_CODE = 1, SAW_DAMAGE = 2 };

typedef struct {
    pt_arena buffer;
    pt_framer framer;
} piece_reader;

typedef struct {
    const pt_test_inputs *inputs;
    pt_test_recorder *recorder;
    uint32_t *test_of_start;
    _Atomic uint8_t *seen; /* SAW_*, by test */
    piece_reader *readers; /* by worker */
    unsigned workers;
    pt_arena arena;
} indexer;

static void free_indexer(indexer *self) {
    for (unsigned i = 0; self->readers && i < self->workers; i++) {
        pt_arena_free(&self->readers[i].buffer);
        pt_framer_free(&self->readers[i].framer);
    }
    pt_recorder_free(&self->recorder);
    pt_arena_free(&self->arena);
}

static pt_error *record_piece(const indexer *self, const pt_test_piece *piece, unsigned worker,
                              bool *saw_code) {
    pt_arena *buffer = &self->readers[worker].buffer;
    pt_arena_reset(buffer);
    pt_bytes bytes = piece->sum, counters = {0};
    PT_TRY(piece->path ? pt_load_profile_bytes(piece->path, (pt_bytes){0}, 1, buffer, &bytes)
                       : pt_expand_frame(&self->readers[worker].framer, piece->counters, buffer,
                                         &counters));
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);) {
        pt_raw_part part;
        PT_TRY(pt_take_raw_part(&file, &part));
        if (!piece->path && counters.size != part.counters.size)
            return pt_error_new(PT_ERROR_MALFORMED, "the counters are those of another program");
        part.counters = piece->path ? part.counters : counters;
        if (part.counter_count)
            PT_TRY(pt_record_part(self->recorder, worker, self->test_of_start[piece->start], &part,
                                  saw_code));
    }
    return NULL;
}

static pt_error *piece_task(void *context, size_t item, unsigned worker) {
    const indexer *self = context;
    const pt_test_piece *piece = &self->inputs->pieces.items[item];
    bool saw_code = false;
    pt_error *error = record_piece(self, piece, worker, &saw_code);
    if (error && error->code == PT_ERROR_NO_MEMORY)
        return error;
    self->seen[self->test_of_start[piece->start]] |= error ? SAW_DAMAGE : saw_code ? SAW_CODE : 0;
    pt_error_free(error);
    return NULL;
}

static pt_string name_of_start(const void *inputs, uint64_t start) {
    return pt_string_of(((const pt_test_inputs *)inputs)->starts.items[start].name);
}

/* The starts of one name are one test. */
static pt_error *list_tests(indexer *self, pt_test_index *index) {
    size_t count = self->inputs->starts.count;
    pt_keyed *order = PT_ARENA_NEW(&self->arena, pt_keyed, count);
    PT_TRY_ALLOC(order && (self->test_of_start = PT_ARENA_NEW(&self->arena, uint32_t, count)));
    for (size_t i = 0; i < count; i++)
        order[i].value = i;
    PT_TRY_ALLOC(pt_sort_by_text(order, count, name_of_start, self->inputs));
    for (size_t i = 0; i < count; i++) {
        pt_test start = self->inputs->starts.items[order[i].value];
        pt_test *last = i ? &index->tests.items[index->tests.count - 1] : NULL;
        if (last && strcmp(last->name, start.name) == 0) {
            PT_TRY(pt_unite_tests(last, &start, &index->arena));
        } else {
            PT_TRY_ALLOC((start.name = pt_arena_string(&index->arena, pt_string_of(start.name))) &&
                         (start.origins = pt_arena_string(&index->arena, pt_origins_of(&start))) &&
                         PT_PUSH(&index->tests, start));
        }
        self->test_of_start[order[i].value] = (uint32_t)index->tests.count - 1;
    }
    return NULL;
}

pt_error *pt_index_tests(const pt_test_inputs *inputs, pt_recorder_options options,
                         const pt_coverage *report, pt_test_index *index) {
    options.workers = pt_thread_count(options.model.threads, SIZE_MAX);
    PT_SCOPED(free_indexer) indexer self = {.inputs = inputs, .workers = options.workers};
    PT_TRY(list_tests(&self, index));
    PT_TRY_ALLOC(
        (self.seen = pt_arena_zeroed(&self.arena, index->tests.count, sizeof *self.seen)) &&
        (self.readers = PT_ARENA_NEW(&self.arena, piece_reader, self.workers)));
    PT_TRY(pt_recorder_start(&options, &self.recorder));
    PT_TRY(pt_parallel_for(self.workers, inputs->pieces.count, piece_task, &self));
    for (size_t i = 0; i < index->tests.count; i++)
        index->tests.items[i].is_partial |= self.seen[i] != SAW_CODE;
    return pt_recorder_finish(self.recorder, report, index);
}
