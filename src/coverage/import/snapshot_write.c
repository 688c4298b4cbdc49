/* The database is made in memory, so that it replaces its file atomically like any other output. */
#include "coverage/import/snapshot.h"

#include "base/inflate.h"
#include "base/path.h"
#include "base/sort.h"
#include "coverage/import/database.h"
#include "coverage/import/packing.h"
#include "coverage/tabulate.h"
#include "os/parallel.h"

#include <inttypes.h>
#include <time.h>
#include <zstd.h>

#define SPELLED(number) #number
#define SPELL(number) SPELLED(number)

static const char schema[] =
    "PRAGMA page_size = 4096; PRAGMA journal_mode = OFF;"
    "PRAGMA application_id = " SPELL(
        PT_SNAPSHOT_APPLICATION_ID) ";"
                                    "PRAGMA user_version = " SPELL(
                                        PT_SNAPSHOT_VERSION) ";"
                                                             "BEGIN;"
                                                             "CREATE TABLE about (key TEXT PRIMARY "
                                                             "KEY, value TEXT) WITHOUT ROWID;"
                                                             "CREATE TABLE files (id INTEGER "
                                                             "PRIMARY KEY, path TEXT, status TEXT, "
                                                             "reason TEXT,"
                                                             " source_hash TEXT, lines INTEGER, "
                                                             "lines_covered INTEGER, functions "
                                                             "INTEGER,"
                                                             " functions_covered INTEGER, regions "
                                                             "INTEGER, regions_covered INTEGER, "
                                                             "branches INTEGER,"
                                                             " branches_covered INTEGER, "
                                                             "conditions INTEGER, "
                                                             "conditions_covered INTEGER,"
                                                             " uncovered_lines TEXT, data BLOB);";

typedef struct {
    const pt_source_file *file;
    const pt_coverage_function **functions;
    size_t function_count;
    pt_totals totals;
    pt_string uncovered_lines;
    pt_bytes data;
} file_row;

typedef struct {
    pt_tabulator tabulator;
    pt_output packed, text;
    ZSTD_CCtx *compressor;
    pt_arena arena;
} pack_worker;

typedef struct {
    const pt_coverage *coverage;
    const char *root;
    PT_VECTOR(file_row) rows;
    uint32_t *file_ids;
    pt_keyed *order; /* of the rows, largest first */
    pack_worker *workers;
    unsigned threads;
    sqlite3 *database;
    uint64_t digest, tests_digest, origins_digest;
    pt_arena arena;
} snapshot_writer;

static void free_writer(snapshot_writer *self) {
    for (unsigned i = 0; self->workers && i < self->threads; i++) {
        pt_tabulator_free(&self->workers[i].tabulator);
        pt_output_free(&self->workers[i].packed);
        pt_output_free(&self->workers[i].text);
        ZSTD_freeCCtx(self->workers[i].compressor);
        pt_arena_free(&self->workers[i].arena);
    }
    free(self->workers);
    PT_VECTOR_FREE(&self->rows);
    pt_close_database(&self->database);
    pt_arena_free(&self->arena);
}

/* A file that does not count has a row too if a function or macro lies in it. */
static pt_error *list_rows(snapshot_writer *self) {
    const pt_coverage *coverage = self->coverage;
    PT_TRY_ALLOC(self->file_ids = PT_ARENA_NEW(&self->arena, uint32_t, coverage->all_files.count));
    for (size_t i = 0; i < coverage->all_files.count; i++) {
        self->file_ids[i] = (uint32_t)self->rows.count;
        if (coverage->all_files.items[i]->is_used)
            PT_TRY_ALLOC(PT_PUSH(&self->rows, (file_row){.file = coverage->all_files.items[i]}));
    }
    for (size_t i = 0; i < coverage->functions.count; i++)
        self->rows.items[self->file_ids[pt_function_file(coverage->functions.items[i])->index]]
            .function_count++;
    PT_TRY_ALLOC(self->order = PT_ARENA_NEW(&self->arena, pt_keyed, self->rows.count));
    for (size_t i = 0; i < self->rows.count; i++) {
        file_row *row = &self->rows.items[i];
        self->order[i] = (pt_keyed){~(uint64_t)row->file->last_line, i};
        PT_TRY_ALLOC(row->functions = PT_ARENA_NEW(&self->arena, const pt_coverage_function *,
                                                   row->function_count));
        row->function_count = 0;
    }
    for (size_t i = 0; i < coverage->functions.count; i++) {
        const pt_coverage_function *function = coverage->functions.items[i];
        file_row *row = &self->rows.items[self->file_ids[pt_function_file(function)->index]];
        row->functions[row->function_count++] = function;
    }
    PT_TRY_ALLOC(pt_sort_keyed(self->order, self->rows.count));
    return NULL;
}

static pt_error *summarise(const pt_coverage *coverage, pack_worker *worker, file_row *row) {
    PT_TRY(pt_tabulate(&worker->tabulator, coverage, row->file, true));
    row->totals = worker->tabulator.totals;
    pt_output *text = &worker->text;
    text->size = 0;
    size_t next = 0;
    for (pt_line_range range;
         pt_next_missed_range(row->file, &worker->tabulator.table, &next, &range);) {
        pt_put(text, text->size ? "," : "");
        pt_put_u64(text, range.first);
        if (range.last != range.first) {
            pt_put_char(text, '-');
            pt_put_u64(text, range.last);
        }
    }
    PT_TRY(pt_output_finish(text));
    row->uncovered_lines =
        (pt_string){pt_arena_string(&worker->arena, pt_output_text(text)), text->size};
    PT_TRY_ALLOC(row->uncovered_lines.data);
    return NULL;
}

static pt_error *pack_row(void *context, size_t item, unsigned worker_index) {
    enum { LEVEL = 1, SKIPPABLE_HEADER_SIZE = 8 };
    const snapshot_writer *self = context;
    pack_worker *worker = &self->workers[worker_index];
    file_row *row = &self->rows.items[self->order[item].value];
    if (row->file->kept)
        PT_TRY(summarise(self->coverage, worker, row));
    else if (!row->function_count)
        return NULL;
    worker->packed.size = worker->text.size = 0;
    pt_pack_file(&worker->packed, row->file, row->functions, row->function_count, self->file_ids);
    PT_TRY(pt_output_finish(&worker->packed));
    size_t room = ZSTD_compressBound(worker->packed.size);
    char *frame = pt_output_room(&worker->text, room);
    PT_TRY_ALLOC(frame && (worker->compressor || (worker->compressor = ZSTD_createCCtx())));
    size_t size = ZSTD_compressCCtx(worker->compressor, frame, room, worker->packed.data,
                                    worker->packed.size, LEVEL);
    /* Readers refuse data that expands out of all proportion, so that is padded. */
    size_t least = worker->packed.size / PT_PLAUSIBLE_RATIO + SKIPPABLE_HEADER_SIZE;
    if (!ZSTD_isError(size) && worker->packed.size > PT_PLAUSIBLE_SIZE && size < least) {
        pt_store32_le(frame + size, ZSTD_MAGIC_SKIPPABLE_START);
        pt_store32_le(frame + size + sizeof(uint32_t), (uint32_t)least);
        memset(frame + size + SKIPPABLE_HEADER_SIZE, 0, least);
        size += SKIPPABLE_HEADER_SIZE + least;
    }
    PT_TRY_ALLOC(!ZSTD_isError(size) &&
                 (row->data.data = pt_arena_copy(&worker->arena, frame, size)));
    row->data.size = size;
    return NULL;
}

static void bind_field(snapshot_writer *self, sqlite3_stmt *insert, int column, pt_string text) {
    self->digest = pt_add_to_digest(self->digest, text);
    if (text.data)
        sqlite3_bind_text64(insert, column, text.data, text.size, SQLITE_STATIC, SQLITE_UTF8);
}

static pt_error *step(const snapshot_writer *self, sqlite3_stmt *insert) {
    PT_TRY(pt_check_database(self->database, sqlite3_step(insert)));
    sqlite3_reset(insert);
    sqlite3_clear_bindings(insert);
    return NULL;
}

static pt_error *insert_file(snapshot_writer *self, sqlite3_stmt *insert, size_t id,
                             const char *path, const char *reason, const file_row *row) {
    bool counts = row->file && row->file->kept;
    const char *hash = NULL;
    if (counts && row->file->source_hash)
        PT_TRY_ALLOC(hash = pt_arena_format(&self->arena, "%016" PRIx64, row->file->source_hash));
    sqlite3_bind_int64(insert, 1, (int64_t)id);
    bind_field(self, insert, 2, pt_relative_path(path, self->root));
    bind_field(self, insert, 3,
               pt_string_of(counts   ? PT_STATUS_COUNTED
                            : reason ? PT_STATUS_EXCLUDED
                                     : PT_STATUS_REFERENCED));
    bind_field(self, insert, 4, reason ? pt_string_of(reason) : (pt_string){0});
    bind_field(self, insert, 5, hash ? pt_string_of(hash) : (pt_string){0});
    const pt_ratio ratios[] = {row->totals.lines, row->totals.functions, row->totals.regions,
                               row->totals.branches, row->totals.conditions};
    for (int i = 0; counts && i < (int)PT_COUNT_OF(ratios); i++) {
        sqlite3_bind_int64(insert, 6 + 2 * i, (int64_t)ratios[i].count);
        sqlite3_bind_int64(insert, 7 + 2 * i, (int64_t)ratios[i].covered);
    }
    if (counts)
        sqlite3_bind_text64(insert, 16, row->uncovered_lines.data, row->uncovered_lines.size,
                            SQLITE_STATIC, SQLITE_UTF8);
    self->digest = pt_add_to_digest(self->digest, pt_string_of_bytes(row->data));
    PT_TRY(pt_check_database(self->database, sqlite3_bind_blob64(insert, 17, row->data.data,
                                                                 row->data.size, SQLITE_STATIC)));
    return step(self, insert);
}

static pt_error *insert_files(snapshot_writer *self) {
    PT_SCOPED(pt_close_statement) sqlite3_stmt *insert = NULL;
    PT_TRY(pt_check_database(
        self->database,
        sqlite3_prepare_v2(self->database,
                           "INSERT INTO files VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", -1,
                           &insert, NULL)));
    for (size_t i = 0; i < self->rows.count; i++)
        PT_TRY(insert_file(self, insert, i, self->rows.items[i].file->path, NULL,
                           &self->rows.items[i]));
    const pt_absent_files *excluded = &self->coverage->excluded_files;
    for (size_t i = 0; i < excluded->count; i++)
        PT_TRY(insert_file(self, insert, self->rows.count + i, excluded->items[i].path,
                           excluded->items[i].reason, &(file_row){0}));
    return NULL;
}

static pt_error *insert_about(snapshot_writer *self, const char *commit, bool has_tests) {
    char created[sizeof "2027-01-31T23:59:59Z"] = "";
    struct tm now;
    if (pt_calendar_time(time(NULL), false, &now))
        strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", &now);
    const char *digest = pt_arena_format(&self->arena, "%016" PRIx64, self->digest);
    const char *tests_digest = pt_arena_format(&self->arena, "%016" PRIx64, self->tests_digest);
    const char *origins_digest = pt_arena_format(&self->arena, "%016" PRIx64, self->origins_digest);
    PT_TRY_ALLOC(digest && tests_digest && origins_digest);
    const char *const rows[][2] = {{"writer", "proftally " PT_VERSION},
                                   {"created", created},
                                   {"root", self->root},
                                   {"commit", commit},
                                   {"binary_counts", self->coverage->binary_counts ? "1" : "0"},
                                   {"digest", digest},
                                   {"tests_digest", has_tests ? tests_digest : NULL},
                                   {"origins_digest", has_tests ? origins_digest : NULL}};
    PT_SCOPED(pt_close_statement) sqlite3_stmt *insert = NULL;
    PT_TRY(pt_check_database(
        self->database,
        sqlite3_prepare_v2(self->database, "INSERT INTO about VALUES (?,?)", -1, &insert, NULL)));
    for (size_t i = 0; i < PT_COUNT_OF(rows); i++) {
        sqlite3_bind_text(insert, 1, rows[i][0], -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 2, rows[i][1], -1, SQLITE_STATIC);
        PT_TRY(step(self, insert));
    }
    return NULL;
}

pt_error *pt_put_snapshot(pt_output *output, const pt_coverage *coverage,
                          const pt_test_index *tests, const pt_snapshot_origin *origin,
                          pt_totals *sum) {
    PT_SCOPED(free_writer) snapshot_writer self = {.coverage = coverage, .root = origin->root};
    PT_TRY(list_rows(&self));
    self.threads = pt_thread_count(coverage->threads, self.rows.count);
    PT_TRY_ALLOC(self.workers = pt_new_workers(self.threads, sizeof(pack_worker)));
    PT_TRY(pt_parallel_for(self.threads, self.rows.count, pack_row, &self));
    *sum = (pt_totals){0};
    for (size_t i = 0; i < self.rows.count; i++)
        pt_totals_add(sum, &self.rows.items[i].totals);

    /* An empty image makes the database one buffer, which is then written without a copy. */
    PT_TRY_ALLOC(sqlite3_open(":memory:", &self.database) == SQLITE_OK &&
                 sqlite3_deserialize(self.database, "main", NULL, 0, 0,
                                     SQLITE_DESERIALIZE_FREEONCLOSE |
                                         SQLITE_DESERIALIZE_RESIZEABLE) == SQLITE_OK);
    PT_TRY(pt_check_database(self.database, sqlite3_exec(self.database, schema, NULL, NULL, NULL)));
    PT_TRY(insert_files(&self));
    if (tests->tests.count)
        PT_TRY(pt_insert_tests(self.database, tests, &self.tests_digest, &self.origins_digest));
    PT_TRY(insert_about(&self, origin->commit, tests->tests.count));
    PT_TRY(
        pt_check_database(self.database, sqlite3_exec(self.database, "COMMIT", NULL, NULL, NULL)));
    sqlite3_int64 size = 0;
    const uint8_t *image = sqlite3_serialize(self.database, "main", &size, SQLITE_SERIALIZE_NOCOPY);
    PT_TRY_ALLOC(image);
    pt_put_bytes(output, image, (size_t)size);
    return NULL;
}
