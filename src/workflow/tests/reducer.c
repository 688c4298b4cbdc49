#include "workflow/tests/reducer.h"

#include "base/path.h"
#include "os/file.h"
#include "os/output_file.h"
#include "os/system/machine.h"
#include "profile/values.h"
#include "workflow/tests/journal.h"

#include <errno.h>
#include <inttypes.h>

enum { LONG_ROUND_NANOSECONDS = 200000000 };

void pt_reducer_free(pt_reducer *reducer) {
    pt_map_free(&reducer->shared);
    pt_framer_free(&reducer->framer);
    pt_arena_free(&reducer->round);
    pt_arena_free(&reducer->file);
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

typedef struct {
    pt_raw_part part;
    pt_bytes whole; /* all of the part's bytes */
    const char *sum;
} reduced_part;

/* Sets `next->sum`. If that file does not exist yet, it sets `*is_first` and does nothing. */
static pt_error *add_to_sum(pt_reducer *self, reduced_part *next, bool *is_first) {
    for (unsigned number = 0;; number++) {
        PT_TRY_ALLOC(next->sum = pt_arena_format(&self->file,
                                                 "%s/%s" PT_SUM_PROFILE "%016" PRIx64 "-%u.profraw",
                                                 self->run->folder, self->run->prefix,
                                                 pt_raw_part_key(&next->part), number));
        if ((*is_first = !pt_is_regular_file(next->sum)))
            return NULL;
        pt_bytes file;
        pt_raw_part sum;
        PT_TRY(pt_read_file(next->sum, &self->file, &file));
        pt_cursor cursor = pt_cursor_on(file, false);
        PT_TRY(pt_error_in_file(pt_read_raw_part(&cursor, &sum), next->sum));
        if (!pt_raw_parts_match(&sum, &next->part))
            continue;
        add_part(&sum, &next->part);
        PT_TRY(write_back(next->sum, file, sum.counters));
        return write_back(next->sum, file, sum.bitmaps);
    }
}

static pt_error *start_sum(const reduced_part *first) {
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, first->sum));
    pt_put_bytes(&output, first->whole.data, first->whole.size);
    return pt_output_finish(&output);
}

/* A file that is not whole stays, and the report tells of it. `held` may be closed. */
static pt_error *reduce_file(pt_reducer *self, uint64_t id, const char *path,
                             const pt_journal *held) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(reduced_part) parts = {0};
    pt_bytes bytes;
    pt_arena_reset(&self->file);
    PT_TRY(pt_read_file(path, &self->file, &bytes));
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);) {
        size_t start = file.position;
        reduced_part next = {0};
        pt_error *damage = pt_take_raw_part(&file, &next.part);
        if (damage) {
            pt_error_free(damage);
            return NULL;
        }
        next.whole = (pt_bytes){bytes.data + start, file.position - start};
        PT_TRY_ALLOC(!next.part.counter_count || PT_PUSH(&parts, next));
    }
    for (reduced_part *next = parts.items; next && next < parts.items + parts.count; next++) {
        pt_journal_entry entry = {PT_ENTRY_COUNTS, .id = id};
        bool is_first = false;
        PT_TRY(pt_make_frame(&self->framer, next->part.counters, &self->file, &entry.data));
        PT_TRY(add_to_sum(self, next, &is_first));
        bool is_moved = is_first && parts.count == 1 && next->whole.data == bytes.data &&
                        pt_replace(path, next->sum);
        PT_TRY(is_first && !is_moved ? start_sum(next) : NULL);
        entry.text = pt_string_of(pt_file_name_of(next->sum));
        PT_TRY(held->path ? pt_write_entry(held, &entry) : pt_journal_append(self->run, &entry));
        if (is_moved)
            return NULL;
    }
    return pt_remove_file(path);
}

/* An entry that is still being written waits for the next round. */
static pt_error *find_ended_tests(pt_reducer *self, pt_map *ended) {
    const char *path = pt_side_file(self->run, PT_JOURNAL_FILE, &self->round);
    PT_TRY_ALLOC(path);
    pt_file_status status;
    if (!pt_stat(path, &status) || status.size <= self->read_size)
        return NULL;
    PT_SCOPED(pt_file_close) pt_file file = {0};
    pt_bytes news;
    PT_TRY(pt_file_open(&file, path));
    PT_TRY(
        pt_file_load(&file, self->read_size, status.size - self->read_size, &self->round, &news));
    pt_cursor cursor = pt_cursor_on(news, false);
    uint64_t start = self->read_size;
    for (pt_journal_entry entry; pt_journal_next(&cursor, &entry);) {
        self->read_size = start + cursor.position;
        /* A survivor is still counting in its files, so they stay. */
        if (entry.kind == PT_ENTRY_SHARED)
            PT_TRY_ALLOC(pt_map_add(&self->shared, entry.id, 0));
        else if (entry.kind == PT_ENTRY_END || entry.kind == PT_ENTRY_CRASH)
            PT_TRY_ALLOC(pt_map_get(&self->shared, entry.id, &(uint32_t){0}) ||
                         pt_map_add(ended, entry.id, 0));
    }
    return NULL;
}

pt_error *pt_reduce_tests(pt_reducer *reducer) {
    int64_t start = pt_nanoseconds_now();
    pt_arena_reset(&reducer->round);
    /* Tests then wait to start, so that profiles cannot pile up on a machine with many cores. */
    PT_SCOPED(pt_close_journal) pt_journal held = {0};
    PT_TRY(reducer->is_behind ? pt_lock_journal(reducer->run, &held) : NULL);
    PT_SCOPED(pt_map_free) pt_map ended = {0};
    PT_SCOPED(pt_vector_release) pt_words paths = {0};
    PT_TRY(find_ended_tests(reducer, &ended));
    PT_TRY(ended.count ? pt_list_run_profiles(reducer->run, &reducer->round, &paths) : NULL);
    uint64_t id = 0;
    for (size_t i = 0; i < paths.count; i++)
        if (pt_is_profile_of_test(reducer->run, paths.items[i], &id) &&
            pt_map_get(&ended, id, &(uint32_t){0}))
            PT_TRY(reduce_file(reducer, id, paths.items[i], &held));
    reducer->is_behind = pt_nanoseconds_now() - start > LONG_ROUND_NANOSECONDS;
    return NULL;
}
