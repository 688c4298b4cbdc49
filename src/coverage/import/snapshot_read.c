#include "coverage/import/snapshot.h"

#include "base/inflate.h"
#include "base/path.h"
#include "coverage/import/database.h"
#include "coverage/import/packing.h"
#include "coverage/import/tables.h"
#include "os/parallel.h"

#include <zstd.h>

#define MAGIC "SQLite format 3"

typedef struct {
    const char *path, *status, *reason, *source_hash;
    pt_bytes data;
} file_row;

typedef struct {
    PT_CACHE_LINE_GAP;
    pt_unpacker unpacker;
    PT_VECTOR(uint8_t) packed;
    ZSTD_DCtx *decompressor;
    pt_arena arena;
} unpack_worker;

typedef struct {
    pt_coverage_builder builder;
    sqlite3 *database;
    PT_VECTOR(file_row) rows;
    pt_source_file **files; /* by row */
    unpack_worker *workers;
    unsigned threads;
    pt_arena scratch;
} snapshot_reader;

static void free_reader(snapshot_reader *self) {
    for (unsigned i = 0; self->workers && i < self->threads; i++) {
        pt_arena_adopt(&self->builder.coverage->arena, &self->workers[i].arena);
        PT_VECTOR_FREE(&self->workers[i].unpacker.functions);
        PT_VECTOR_FREE(&self->workers[i].packed);
        ZSTD_freeDCtx(self->workers[i].decompressor);
    }
    free(self->workers);
    pt_builder_free(&self->builder);
    pt_close_database(&self->database);
    PT_VECTOR_FREE(&self->rows);
    pt_arena_free(&self->scratch);
}

bool pt_looks_like_snapshot(pt_bytes start) {
    return start.size >= sizeof MAGIC && memcmp(start.data, MAGIC, sizeof MAGIC) == 0;
}

static pt_error *check_header(pt_bytes contents) {
    enum {
        PAGE_SIZE_AT = 16,
        PAGE_COUNT_AT = 28,
        VERSION_AT = 60,
        APPLICATION_AT = 68,
        SIZE = 100
    };
    if (!pt_looks_like_snapshot(contents))
        return pt_error_new(PT_ERROR_UNSUPPORTED, "not a snapshot; --format=snapshot writes one");
    const uint8_t *header = contents.data;
    if (contents.size < SIZE || contents.size < (uint64_t)pt_load16(header + PAGE_SIZE_AT, true) *
                                                    pt_load32(header + PAGE_COUNT_AT, true))
        return pt_error_new(PT_ERROR_TRUNCATED, "truncated: the snapshot lacks its last pages");
    if (pt_load32(header + APPLICATION_AT, true) != PT_SNAPSHOT_APPLICATION_ID)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "this SQLite file is not a snapshot");
    uint32_t version = pt_load32(header + VERSION_AT, true);
    return version == PT_SNAPSHOT_VERSION
               ? NULL
               : pt_error_new(PT_ERROR_UNSUPPORTED,
                              "the snapshot has version %u, and this proftally reads version %d",
                              version, PT_SNAPSHOT_VERSION);
}

/* The file may come from anywhere, so nothing in its schema is allowed to run. */
pt_error *pt_open_snapshot(pt_bytes contents, sqlite3 **opened) {
    PT_TRY(check_header(contents));
    PT_TRY_ALLOC(sqlite3_open(":memory:", opened) == SQLITE_OK);
    sqlite3 *database = *opened;
    sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_drop_modules(database, NULL);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, (int)PT_MIN(contents.size, (size_t)INT32_MAX));
    int64_t size = (int64_t)contents.size;
    return pt_check_database(database,
                             sqlite3_deserialize(database, "main", (uint8_t *)contents.data, size,
                                                 size, SQLITE_DESERIALIZE_READONLY));
}

pt_error *pt_copy_column(sqlite3_stmt *query, int column, pt_arena *arena, pt_string *copy) {
    const char *data = sqlite3_column_blob(query, column);
    *copy = (pt_string){data, (size_t)sqlite3_column_bytes(query, column)};
    if (data)
        PT_TRY_ALLOC(copy->data = pt_arena_string(arena, *copy));
    return NULL;
}

pt_error *pt_read_about(sqlite3 *database, const char *key, pt_arena *arena, const char **value) {
    PT_SCOPED(pt_close_statement) sqlite3_stmt *query = NULL;
    PT_TRY(pt_check_database(
        database,
        sqlite3_prepare_v2(database, "SELECT value FROM about WHERE key = ?", -1, &query, NULL)));
    sqlite3_bind_text(query, 1, key, -1, SQLITE_STATIC);
    PT_TRY(pt_check_database(database, sqlite3_step(query)));
    pt_string text;
    PT_TRY(pt_copy_column(query, 0, arena, &text));
    *value = text.data;
    return NULL;
}

static pt_error *read_about(const snapshot_reader *self, const char *key, const char **value) {
    return pt_read_about(self->database, key, &self->builder.coverage->arena, value);
}

static pt_error *read_rows(snapshot_reader *self, size_t file_size) {
    enum { FIELD_COUNT = 5 };
    const char *stated = NULL;
    PT_TRY(read_about(self, "digest", &stated));
    PT_SCOPED(pt_close_statement) sqlite3_stmt *query = NULL;
    int status = sqlite3_prepare_v2(
        self->database, "SELECT path, status, reason, source_hash, data FROM files ORDER BY id", -1,
        &query, NULL);
    uint64_t digest = 0, expected = 0, size = 0;
    bool is_whole = stated && pt_parse_u64(pt_string_of(stated), 16, &expected);
    while (query && is_whole && (status = sqlite3_step(query)) == SQLITE_ROW) {
        pt_string fields[FIELD_COUNT];
        for (int i = 0; i < FIELD_COUNT; i++) {
            PT_TRY(pt_copy_column(query, i, &self->scratch, &fields[i]));
            digest = pt_add_to_digest(digest, fields[i]);
            size += fields[i].size;
        }
        is_whole =
            fields[0].data && fields[1].data && size <= file_size; /* pages may form a loop */
        PT_TRY_ALLOC(
            PT_PUSH(&self->rows, (file_row){fields[0].data, fields[1].data, fields[2].data,
                                            fields[3].data, pt_bytes_of_string(fields[4])}));
    }
    PT_TRY(pt_check_database(self->database, status));
    return is_whole && digest == expected
               ? NULL
               : pt_error_new(PT_ERROR_MALFORMED, "its files do not match their digest");
}

static bool is_counted(const file_row *row) { return strcmp(row->status, PT_STATUS_COUNTED) == 0; }

static pt_error *add_file(snapshot_reader *self, size_t index, const char *root) {
    pt_coverage *coverage = self->builder.coverage;
    const file_row *row = &self->rows.items[index];
    const char *path =
        pt_arena_format(&coverage->arena, "%s%s",
                        pt_is_absolute_path(pt_string_of(row->path)) ? "" : root, row->path);
    PT_TRY_ALLOC(path);
    if (row->reason) {
        const char *reason = pt_arena_string(&coverage->arena, pt_string_of(row->reason));
        PT_TRY_ALLOC(reason && PT_PUSH(&coverage->excluded_files,
                                       (pt_absent_file){.path = path, .reason = reason}));
    }
    PT_TRY(pt_builder_add_file(&self->builder, pt_string_of(path), is_counted(row),
                               &self->files[index]));
    pt_source_file *file = self->files[index];
    if (file->is_used && (row->data.size || is_counted(row)))
        return pt_error_new(PT_ERROR_INCOMPATIBLE, "two of its sources are now the one file %s",
                            file->path);
    file->is_used |= row->data.size || is_counted(row);
    if (row->source_hash)
        pt_parse_u64(pt_string_of(row->source_hash), 16, &file->source_hash);
    return NULL;
}

static pt_error *unpack_row(void *context, size_t item, unsigned worker_index) {
    const snapshot_reader *self = context;
    unpack_worker *worker = &self->workers[worker_index];
    pt_bytes frame = self->rows.items[item].data;
    if (!frame.size)
        return NULL;
    /* One decompressor serves all rows: making one asks the processor for its features, which is
     * slow in a VM. */
    uint64_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
    PT_TRY(pt_check_expansion(frame.size, size));
    PT_TRY_ALLOC(PT_RESERVE(&worker->packed, (size_t)size + 1) &&
                 (worker->decompressor || (worker->decompressor = ZSTD_createDCtx())));
    if (ZSTD_decompressDCtx(worker->decompressor, worker->packed.items, (size_t)size, frame.data,
                            frame.size) != size)
        return pt_error_new(PT_ERROR_MALFORMED, "the data of %s cannot be expanded",
                            self->files[item]->path);
    return pt_unpack_file(&worker->unpacker, (pt_bytes){worker->packed.items, (size_t)size},
                          self->files[item]);
}

static int compare_indexes(const void *a, const void *b) {
    return PT_COMPARE((*(const pt_coverage_function *const *)a)->index,
                      (*(const pt_coverage_function *const *)b)->index);
}

static pt_error *add_functions(snapshot_reader *self) {
    self->threads = pt_thread_count(self->builder.coverage->threads, self->rows.count);
    PT_TRY_ALLOC(self->workers = pt_new_workers(self->threads, sizeof(unpack_worker)));
    for (unpack_worker *worker = self->workers; worker < self->workers + self->threads; worker++)
        worker->unpacker = (pt_unpacker){self->files, self->rows.count, .arena = &worker->arena};
    PT_TRY(pt_parallel_for(self->threads, self->rows.count, unpack_row, self));

    pt_unpacker *all = &self->workers[0].unpacker;
    for (unsigned i = 1; i < self->threads; i++)
        for (size_t j = 0; j < self->workers[i].unpacker.functions.count; j++)
            PT_TRY_ALLOC(PT_PUSH(&all->functions, self->workers[i].unpacker.functions.items[j]));
    PT_SORT(&all->functions, compare_indexes);
    for (size_t i = 0; i < all->functions.count; i++)
        PT_TRY(pt_builder_add_function(&self->builder, all->functions.items[i]));
    return pt_add_table_functions(&self->builder);
}

static pt_error *read_snapshot(snapshot_reader *self, pt_bytes contents,
                               pt_root_chooser *choose_root, void *context,
                               pt_snapshot_origin *origin) {
    PT_TRY(pt_open_snapshot(contents, &self->database));
    const char *binary_counts = NULL, *example = NULL;
    PT_TRY(read_about(self, "root", &origin->root));
    PT_TRY(read_about(self, "commit", &origin->commit));
    PT_TRY(read_about(self, "binary_counts", &binary_counts));
    self->builder.coverage->binary_counts = binary_counts && strcmp(binary_counts, "1") == 0;
    PT_TRY(read_rows(self, contents.size));
    if (!origin->root || !pt_ends_with(pt_string_of(origin->root), "/"))
        return pt_error_new(PT_ERROR_MALFORMED, "it has no root folder");

    for (size_t i = self->rows.count; i--;)
        if (is_counted(&self->rows.items[i]) &&
            !pt_is_absolute_path(pt_string_of(self->rows.items[i].path)))
            example = self->rows.items[i].path;
    const char *root = choose_root(context, origin->root, example ? example : "");
    PT_TRY_ALLOC(root &&
                 (self->files = PT_ARENA_NEW(&self->scratch, pt_source_file *, self->rows.count)));
    for (size_t i = 0; i < self->rows.count; i++)
        PT_TRY(add_file(self, i, root));
    PT_TRY(add_functions(self));
    return pt_builder_finish(&self->builder);
}

pt_error *pt_parse_snapshot(pt_bytes contents, pt_root_chooser *choose_root, void *context,
                            const pt_coverage_options *options, pt_coverage *coverage,
                            pt_snapshot_origin *origin) {
    PT_SCOPED(free_reader) snapshot_reader self = {.builder = pt_builder_start(coverage, options)};
    return pt_explain_damage(read_snapshot(&self, contents, choose_root, context, origin));
}

pt_error *pt_explain_damage(pt_error *error) {
    if (!error || error->code != PT_ERROR_MALFORMED)
        return error;
    pt_error *explained =
        pt_error_new(PT_ERROR_MALFORMED, "the snapshot is damaged: %s", error->cause);
    pt_error_free(error);
    return explained;
}
