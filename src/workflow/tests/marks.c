#include "workflow/tests/marks.h"

#include "coverage/tests/frame.h"
#include "os/file.h"
#include "workflow/tests/reducer.h"

/* The counts of one binary that no test has. */
typedef struct {
    pt_raw_part part;
    pt_bytes profile;
    int64_t *counters;
} leftover;

typedef struct {
    pt_test_inputs *inputs;
    PT_VECTOR(leftover) leftovers;
    pt_arena scratch;
} marks_reader;

static void free_reader(marks_reader *self) {
    PT_VECTOR_FREE(&self->leftovers);
    pt_arena_free(&self->scratch);
}

/* A line end and the origin follow the name. */
static pt_error *add_start(pt_test_inputs *inputs, pt_string name) {
    char *text = pt_arena_string(&inputs->arena, name), *end = text ? strrchr(text, '\n') : NULL;
    if (end)
        *end++ = '\0';
    PT_TRY_ALLOC(text && PT_PUSH(&inputs->starts, (pt_test){text, .origins = end}));
    return NULL;
}

/* To the latest start. */
static pt_error *add_counters(pt_test_inputs *inputs, pt_bytes profile, pt_bytes counters) {
    pt_test_piece piece = {(uint32_t)inputs->starts.count - 1, .sum = profile};
    PT_TRY(pt_make_frame(NULL, counters, &inputs->arena, &piece.counters));
    PT_TRY_ALLOC(PT_PUSH(&inputs->pieces, piece));
    return NULL;
}

static leftover *find_leftover(const marks_reader *self, const pt_raw_part *part) {
    for (size_t i = 0; i < self->leftovers.count; i++)
        if (pt_raw_parts_match(&self->leftovers.items[i].part, part))
            return &self->leftovers.items[i];
    return NULL;
}

static pt_error *find_or_add_leftover(marks_reader *self, pt_bytes profile, leftover **found) {
    leftover added = {0};
    pt_cursor cursor = pt_cursor_on(profile, false);
    PT_TRY(pt_read_raw_part(&cursor, &added.part));
    if ((*found = find_leftover(self, &added.part)))
        return NULL;
    pt_arena *arena = &self->inputs->arena;
    added.profile = (pt_bytes){pt_arena_copy(arena, profile.data, profile.size), profile.size};
    PT_TRY_ALLOC(added.profile.data && (added.counters = PT_ARENA_NEW(&self->scratch, int64_t,
                                                                      added.part.counter_count)));
    cursor = pt_cursor_on(added.profile, false);
    PT_TRY(pt_read_raw_part(&cursor, &added.part));
    PT_TRY_ALLOC(PT_PUSH(&self->leftovers, added));
    *found = &self->leftovers.items[self->leftovers.count - 1];
    return NULL;
}

static void add_to_leftover(const leftover *rest, pt_bytes counters, bool subtracts) {
    for (size_t i = 0; pt_counter_size(&rest->part) == 8 && i < counters.size / 8; i++) {
        uint64_t count = pt_load64(counters.data + i * 8, rest->part.reader.big_endian);
        rest->counters[i] = (int64_t)((uint64_t)rest->counters[i] + (subtracts ? -count : count));
    }
}

/* Counters of one byte stay set, so there a test gets all that has run so far. */
static pt_error *add_test_counts(marks_reader *self, const leftover *rest, const uint64_t *words,
                                 const uint64_t *gains) {
    size_t offset = (size_t)(rest->part.counters.data - rest->profile.data);
    pt_bytes counters = {(const uint8_t *)(pt_counter_size(&rest->part) == 8 ? gains : words) +
                             offset,
                         rest->part.counters.size};
    add_to_leftover(rest, counters, true);
    return add_counters(self->inputs, rest->profile, counters);
}

/* A program that died has left its last mark unfinished, or its last test without an end. */
static pt_error *read_marks(marks_reader *self, pt_bytes bytes) {
    enum { WORD_LIMIT = 1 << 28 };
    pt_test_inputs *inputs = self->inputs;
    PT_SCOPED(pt_free_pointer) uint64_t *words = NULL, *gains = NULL;
    uint64_t word_count = 0, start_time = 0;
    leftover *rest = NULL;
    bool is_in_test = false;
    for (pt_cursor file = pt_cursor_on(bytes, PT_HOST_IS_BIG_ENDIAN); pt_cursor_left(&file);) {
        uint64_t outcome = pt_cursor_u64(&file), time = pt_cursor_u64(&file);
        uint64_t size = pt_cursor_u64(&file);
        pt_string name = pt_string_of_bytes(pt_cursor_bytes(&file, pt_cursor_u64(&file)));
        if (file.overrun)
            break;
        if (outcome > PT_TEST_SKIPPED || size > WORD_LIMIT || (words && size != word_count))
            return pt_error_new(PT_ERROR_MALFORMED, "malformed: this is no mark of a test");
        word_count = size;
        PT_TRY_ALLOC(words || ((words = calloc(size + 1, 8)) && (gains = malloc((size + 1) * 8))));
        memset(gains, 0, size * 8);
        for (uint64_t at; (at = pt_cursor_u64(&file)) < size && !file.overrun;) {
            uint64_t word = pt_cursor_u64(&file);
            gains[at] = word >= words[at] ? word - words[at] : word; /* after a reset */
            words[at] = word;
        }
        if (file.overrun)
            break;
        if (!rest)
            PT_TRY(find_or_add_leftover(self, (pt_bytes){(uint8_t *)words, size * 8}, &rest));
        if ((size_t)(rest->part.counters.data - rest->profile.data) + rest->part.counters.size >
            size * 8)
            return pt_error_new(PT_ERROR_MALFORMED, "malformed: its profile is too short");
        if (!outcome) {
            PT_TRY(add_start(inputs, name));
            pt_test *test = &inputs->starts.items[inputs->starts.count - 1];
            *test =
                (pt_test){test->name, PT_TEST_FAILED, .is_partial = true, .origins = test->origins};
            start_time = time;
        } else if (is_in_test) {
            pt_test *test = &inputs->starts.items[inputs->starts.count - 1];
            *test = (pt_test){test->name, (pt_test_outcome)outcome,
                              .microseconds = time - PT_MIN(time, start_time),
                              .origins = test->origins};
            PT_TRY(add_test_counts(self, rest, words, gains));
        }
        is_in_test = !outcome;
    }
    return NULL;
}

static pt_error *add_other_profile(marks_reader *self, const char *path) {
    pt_test_inputs *inputs = self->inputs;
    pt_bytes bytes;
    PT_TRY(pt_read_file(path, &inputs->arena, &bytes));
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);) {
        size_t start = file.position;
        pt_raw_part part;
        PT_TRY(pt_take_raw_part(&file, &part));
        const leftover *rest = pt_counter_size(&part) == 8 ? find_leftover(self, &part) : NULL;
        if (rest)
            add_to_leftover(rest, part.counters, false);
        else
            PT_TRY(add_counters(inputs, (pt_bytes){bytes.data + start, file.position - start},
                                part.counters));
    }
    return NULL;
}

pt_error *pt_add_marked_tests(pt_test_inputs *inputs, const pt_run_files *run,
                              const pt_words *other_profiles) {
    PT_SCOPED(free_reader) marks_reader self = {.inputs = inputs};
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(pt_list_side_files(run, PT_MARKS_FILE, &self.scratch, &paths));
    for (size_t i = 0; i < paths.count; i++) {
        pt_bytes bytes;
        PT_TRY(pt_read_file(paths.items[i], &self.scratch, &bytes));
        PT_TRY(pt_error_in_file(read_marks(&self, bytes), paths.items[i]));
    }
    if (!other_profiles->count || !inputs->starts.count)
        return NULL;
    PT_TRY(add_start(inputs, pt_string_of("")));
    for (size_t i = 0; i < other_profiles->count; i++) {
        pt_test_piece piece = {(uint32_t)inputs->starts.count - 1,
                               .path = other_profiles->items[i]};
        if (self.leftovers.count)
            PT_TRY(pt_error_in_file(add_other_profile(&self, piece.path), piece.path));
        else
            PT_TRY_ALLOC(PT_PUSH(&inputs->pieces, piece));
    }
    for (size_t i = 0; i < self.leftovers.count; i++) {
        const leftover *rest = &self.leftovers.items[i];
        if (pt_counter_size(&rest->part) != 8)
            continue;
        for (size_t j = 0; j < rest->part.counter_count; j++)
            rest->counters[j] = PT_MAX(rest->counters[j], 0);
        PT_TRY(add_counters(inputs, rest->profile,
                            (pt_bytes){(const uint8_t *)rest->counters, rest->part.counters.size}));
    }
    return NULL;
}
