#include "workflow/tests/journal.h"

#include "base/path.h"
#include "coverage/tests/frame.h"
#include "os/file.h"
#include "os/output_file.h"
#include "profile/values.h"

#include <errno.h>
#include <inttypes.h>

/* The lock on the journal also guards the sums. */
static pt_error *lock_journal(const pt_run_files *run, pt_arena *arena, const char **path,
                              int *descriptor) {
    PT_TRY_ALLOC(*path = pt_side_file(run, PT_JOURNAL_FILE, arena));
    *descriptor = pt_open(*path, PT_OPEN_LOG);
    return *descriptor < 0 || !pt_lock_descriptor(*descriptor, PT_LOCK_EXCLUSIVE)
               ? pt_error_system(errno, *path)
               : NULL;
}

static pt_error *write_entry(int descriptor, const char *path, const pt_journal_entry *entry) {
    PT_SCOPED(pt_output_free) pt_output bytes = {0};
    pt_put_uleb128(&bytes, entry->kind);
    pt_put_word(&bytes, entry->id);
    pt_put_uleb128(&bytes, entry->outcome);
    pt_put_uleb128(&bytes, entry->microseconds);
    pt_put_uleb128(&bytes, entry->text.size);
    pt_put_string(&bytes, entry->text);
    pt_put_uleb128(&bytes, entry->data.size);
    pt_put_bytes(&bytes, entry->data.data, entry->data.size);
    PT_TRY(pt_output_finish(&bytes));
    return pt_write_all(descriptor, bytes.data, bytes.size, PT_IN_TURN)
               ? NULL
               : pt_error_system(errno, path);
}

pt_error *pt_journal_append(const pt_run_files *run, const pt_journal_entry *entry) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_close_descriptor) int descriptor = -1;
    const char *path = NULL;
    PT_TRY(lock_journal(run, &arena, &path, &descriptor));
    return write_entry(descriptor, path, entry);
}

bool pt_journal_next(pt_cursor *journal, pt_journal_entry *entry) {
    if (!pt_cursor_left(journal))
        return false;
    uint64_t kind = pt_cursor_uleb128(journal);
    entry->id = pt_cursor_u64(journal);
    uint64_t outcome = pt_cursor_uleb128(journal);
    entry->microseconds = pt_cursor_uleb128(journal);
    entry->text = pt_string_of_bytes(pt_cursor_bytes(journal, pt_cursor_uleb128(journal)));
    entry->data = pt_cursor_bytes(journal, pt_cursor_uleb128(journal));
    if (kind >= PT_ENTRY_KIND_COUNT || outcome > PT_TEST_SKIPPED)
        pt_cursor_fail(journal);
    entry->kind = (pt_entry_kind)kind;
    entry->outcome = (pt_test_outcome)outcome;
    return !journal->overrun;
}

pt_error *pt_take_raw_part(pt_cursor *file, pt_raw_part *part) {
    PT_TRY(pt_read_raw_part(file, part));
    for (size_t i = 0; pt_cursor_left(file) && i < part->record_count; i++) {
        pt_raw_record record = pt_decode_record(&part->reader, part->records.data, i);
        bool has_sites = false;
        for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
            has_sites |= record.site_counts[kind] != 0;
        if (has_sites)
            PT_TRY(pt_read_value_block(file, &(pt_value_block){0}));
    }
    return NULL;
}

static void add_part(const pt_raw_part *sum, const pt_raw_part *part) {
    uint8_t *counters = (uint8_t *)sum->counters.data, *bitmaps = (uint8_t *)sum->bitmaps.data;
    bool big_endian = part->reader.big_endian;
    for (size_t i = 0; pt_counter_size(part) == 1 && i < part->counters.size; i++)
        counters[i] &= part->counters.data[i]; /* zero means that it ran */
    for (size_t i = 0; pt_counter_size(part) == 8 && i < part->counters.size; i += 8) {
        uint64_t count = pt_saturating_add(pt_load64(counters + i, big_endian),
                                           pt_load64(part->counters.data + i, big_endian));
        pt_store64_le(counters + i, big_endian ? __builtin_bswap64(count) : count);
    }
    for (size_t i = 0; i < part->bitmaps.size; i++)
        bitmaps[i] |= part->bitmaps.data[i];
}

static pt_error *write_back(const char *path, pt_bytes file, pt_bytes section) {
    if (!section.size)
        return NULL;
    PT_SCOPED(pt_close_descriptor) int descriptor = pt_open(path, PT_OPEN_WRITE);
    return descriptor >= 0 &&
                   pt_write_all(descriptor, section.data, section.size, section.data - file.data)
               ? NULL
               : pt_error_system(errno, path);
}

/* `whole` is all of the part's bytes. Sets `*path` to the sum that it went into. */
static pt_error *add_to_sum(const pt_run_files *run, const pt_raw_part *part, pt_bytes whole,
                            pt_arena *arena, const char **path) {
    for (unsigned number = 0;; number++) {
        PT_TRY_ALLOC(*path =
                         pt_arena_format(arena, "%s/%s" PT_SUM_PROFILE "%016" PRIx64 "-%u.profraw",
                                         run->folder, run->prefix, pt_raw_part_key(part), number));
        if (!pt_is_regular_file(*path))
            break;
        pt_bytes file;
        pt_raw_part sum;
        PT_TRY(pt_read_file(*path, arena, &file));
        pt_cursor cursor = pt_cursor_on(file, false);
        PT_TRY(pt_error_in_file(pt_read_raw_part(&cursor, &sum), *path));
        if (!pt_raw_parts_match(&sum, part))
            continue;
        add_part(&sum, part);
        PT_TRY(write_back(*path, file, sum.counters));
        return write_back(*path, file, sum.bitmaps);
    }
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, *path));
    pt_put_bytes(&output, whole.data, whole.size);
    return pt_output_finish(&output);
}

typedef struct {
    pt_raw_part part;
    pt_bytes whole, frame;
} reduced_part;

/* A file that is not whole stays, and the report tells of it. */
static pt_error *reduce_file(const pt_run_files *run, uint64_t id, const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) PT_VECTOR(reduced_part) parts = {0};
    pt_bytes bytes;
    PT_TRY(pt_read_file(path, &arena, &bytes));
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);) {
        size_t start = file.position;
        reduced_part next;
        pt_error *damage = pt_take_raw_part(&file, &next.part);
        if (damage) {
            pt_error_free(damage);
            return NULL;
        }
        next.whole = (pt_bytes){bytes.data + start, file.position - start};
        PT_TRY(pt_make_frame(next.part.counters, &arena, &next.frame));
        PT_TRY_ALLOC(!next.part.counter_count || PT_PUSH(&parts, next));
    }
    PT_SCOPED(pt_close_descriptor) int descriptor = -1;
    const char *journal = NULL, *sum = NULL;
    PT_TRY(lock_journal(run, &arena, &journal, &descriptor));
    for (size_t i = 0; i < parts.count; i++) {
        PT_TRY(add_to_sum(run, &parts.items[i].part, parts.items[i].whole, &arena, &sum));
        PT_TRY(write_entry(descriptor, journal,
                           &(pt_journal_entry){PT_ENTRY_COUNTS, id,
                                               .text = pt_string_of(pt_file_name_of(sum)),
                                               .data = parts.items[i].frame}));
    }
    return pt_unlink(path) ? NULL : pt_error_system(errno, path);
}

pt_error *pt_reduce_test(const pt_run_files *run, uint64_t id) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    pt_run_files own = {
        run->folder, pt_arena_format(&arena, "%s" PT_TEST_PROFILE "%016" PRIx64, run->prefix, id)};
    PT_TRY_ALLOC(own.prefix);
    PT_TRY(pt_list_run_profiles(&own, &arena, &paths));
    for (size_t i = 0; i < paths.count; i++)
        PT_TRY(reduce_file(run, id, paths.items[i]));
    return NULL;
}
