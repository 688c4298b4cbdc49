/* The tables of a snapshot that hold the index of tests. A snapshot need not have them. */
#include "base/text.h"
#include "coverage/import/database.h"
#include "coverage/import/snapshot.h"

enum { MOST_FIELDS = 4 };

static pt_error *insert_row(sqlite3 *database, sqlite3_stmt *insert, size_t id,
                            const pt_string *fields, int first_blob, uint64_t *digest) {
    sqlite3_bind_int64(insert, 1, (int64_t)id);
    for (int i = 0; i + 1 < sqlite3_bind_parameter_count(insert); i++) {
        *digest = pt_add_to_digest(*digest, fields[i]);
        PT_TRY(pt_check_database(
            database, i < first_blob
                          ? sqlite3_bind_text64(insert, i + 2, fields[i].data, fields[i].size,
                                                SQLITE_STATIC, SQLITE_UTF8)
                          : sqlite3_bind_blob64(insert, i + 2, fields[i].data, fields[i].size,
                                                SQLITE_STATIC)));
    }
    PT_TRY(pt_check_database(database, sqlite3_step(insert)));
    sqlite3_reset(insert);
    return NULL;
}

static pt_error *prepare(sqlite3 *database, const char *text, sqlite3_stmt **statement) {
    return pt_check_database(database, sqlite3_prepare_v2(database, text, -1, statement, NULL));
}

pt_error *pt_insert_tests(sqlite3 *database, const pt_test_index *index, uint64_t *digest,
                          uint64_t *origins_digest) {
    static const char schema[] =
        "CREATE TABLE tests (id INTEGER PRIMARY KEY, name TEXT, outcome TEXT,"
        " microseconds INTEGER, partial INTEGER);"
        "CREATE TABLE tested_files (id INTEGER PRIMARY KEY, path TEXT, source_hash TEXT,"
        " text BLOB, sites BLOB);"
        "CREATE TABLE test_origins (id INTEGER PRIMARY KEY, origins TEXT);";
    PT_TRY(pt_check_database(database, sqlite3_exec(database, schema, NULL, NULL, NULL)));
    PT_SCOPED(pt_close_statement) sqlite3_stmt *tests = NULL, *files = NULL, *origins = NULL;
    PT_TRY(prepare(database, "INSERT INTO test_origins VALUES (?,?)", &origins));
    PT_TRY(prepare(database, "INSERT INTO tests VALUES (?,?,?,?,?)", &tests));
    PT_TRY(prepare(database, "INSERT INTO tested_files VALUES (?,?,?,?,?)", &files));
    char number[PT_U64_DIGITS + 1];
    for (size_t i = 0; i < index->tests.count; i++) {
        const pt_test *test = &index->tests.items[i];
        *pt_format_u64(number, PT_MIN(test->microseconds, (uint64_t)INT64_MAX)) = '\0';
        pt_string fields[] = {pt_string_of(test->name),
                              pt_string_of(pt_test_outcome_names[test->outcome]),
                              pt_string_of(number), pt_string_of(test->is_partial ? "1" : "0")};
        PT_TRY(insert_row(database, tests, i, fields, MOST_FIELDS, digest));
        PT_TRY(insert_row(database, origins, i, (pt_string[MOST_FIELDS]){pt_origins_of(test)},
                          MOST_FIELDS, origins_digest));
    }
    for (size_t i = 0; i < index->files.count; i++) {
        const pt_tested_file *file = &index->files.items[i];
        sqlite3_snprintf(sizeof number, number, "%016llx", (sqlite3_uint64)file->source_hash);
        pt_string fields[] = {
            pt_string_of(file->path), file->source_hash ? pt_string_of(number) : (pt_string){0},
            pt_string_of_bytes(file->packed_text), pt_string_of_bytes(file->packed_sites)};
        PT_TRY(insert_row(database, files, i, fields, 2, digest));
    }
    return NULL;
}

typedef struct {
    sqlite3 *database;
    pt_test_index *index;
    uint64_t digest;
    size_t origin_count;
    uint64_t room; /* the rows cannot be larger than the file, whose pages may form a loop */
} tests_reader;

static pt_error *damaged(void) {
    return pt_error_new(PT_ERROR_MALFORMED, "its tests do not match their digest");
}

static pt_error *add_test(tests_reader *self, const pt_string *fields) {
    pt_test_index *index = self->index;
    pt_test test = {.name = fields[0].data, .is_partial = strcmp(fields[3].data, "0") != 0};
    for (int i = 0; pt_test_outcome_names[i]; i++)
        if (strcmp(fields[1].data, pt_test_outcome_names[i]) == 0)
            test.outcome = (pt_test_outcome)i;
    if (!pt_parse_u64(fields[2], 10, &test.microseconds) ||
        (index->tests.count &&
         strcmp(index->tests.items[index->tests.count - 1].name, test.name) >= 0))
        return damaged();
    PT_TRY_ALLOC(PT_PUSH(&index->tests, test));
    return NULL;
}

static pt_error *add_file(tests_reader *self, const pt_string *fields) {
    pt_test_index *index = self->index;
    pt_tested_file file = {fields[0].data, 0, pt_bytes_of_string(fields[2]),
                           pt_bytes_of_string(fields[3])};
    if ((fields[1].size && !pt_parse_u64(fields[1], 16, &file.source_hash)) ||
        (index->files.count &&
         strcmp(index->files.items[index->files.count - 1].path, file.path) > 0))
        return damaged();
    PT_TRY_ALLOC(PT_PUSH(&index->files, file));
    return NULL;
}

static pt_error *add_origins(tests_reader *self, const pt_string *fields) {
    if (self->origin_count == self->index->tests.count)
        return damaged();
    self->index->tests.items[self->origin_count++].origins = fields[0].data;
    return NULL;
}

static pt_error *read_table(tests_reader *self, const char *text,
                            pt_error *(*add)(tests_reader *, const pt_string *)) {
    PT_SCOPED(pt_close_statement) sqlite3_stmt *query = NULL;
    PT_TRY(prepare(self->database, text, &query));
    int status;
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        pt_string fields[MOST_FIELDS] = {{"", 0}, {"", 0}, {"", 0}, {"", 0}};
        for (int i = 0; i < sqlite3_column_count(query); i++) {
            PT_TRY(pt_copy_column(query, i, &self->index->arena, &fields[i]));
            fields[i].data = fields[i].data ? fields[i].data : "";
            self->digest = pt_add_to_digest(self->digest, fields[i]);
            if (fields[i].size >= self->room)
                return damaged();
            self->room -= fields[i].size + 1;
        }
        PT_TRY(add(self, fields));
    }
    return pt_check_database(self->database, status);
}

static pt_error *check_digest(const tests_reader *self, const char *stated) {
    uint64_t expected = 0;
    return pt_parse_u64(pt_string_of(stated), 16, &expected) && expected == self->digest
               ? NULL
               : damaged();
}

static pt_error *read_tests(sqlite3 *database, size_t file_size, pt_test_index *index) {
    const char *stated = NULL;
    PT_TRY(pt_read_about(database, "tests_digest", &index->arena, &stated));
    if (!stated)
        return NULL;
    PT_TRY(pt_read_about(database, "root", &index->arena, &index->root));
    tests_reader self = {database, index, .room = 2 * (uint64_t)file_size};
    PT_TRY(read_table(&self, "SELECT name, outcome, microseconds, partial FROM tests ORDER BY id",
                      add_test));
    PT_TRY(read_table(&self, "SELECT path, source_hash, text, sites FROM tested_files ORDER BY id",
                      add_file));
    PT_TRY(index->root && pt_ends_with(pt_string_of(index->root), "/") ? check_digest(&self, stated)
                                                                       : damaged());
    PT_TRY(pt_read_about(database, "origins_digest", &index->arena, &stated));
    if (!stated) /* the table is optional */
        return NULL;
    self.digest = 0;
    PT_TRY(read_table(&self, "SELECT origins FROM test_origins ORDER BY id", add_origins));
    return check_digest(&self, stated);
}

pt_error *pt_parse_snapshot_tests(pt_bytes contents, pt_test_index *index) {
    PT_SCOPED(pt_close_database) sqlite3 *database = NULL;
    pt_error *error = pt_open_snapshot(contents, &database);
    return pt_explain_damage(error ? error : read_tests(database, contents.size, index));
}
