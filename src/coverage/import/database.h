/* What writing and reading a snapshot share. Private to import/. */
#ifndef PT_COVERAGE_IMPORT_DATABASE_H
#define PT_COVERAGE_IMPORT_DATABASE_H

#include "base/error.h"
#include "base/hash.h"
#include "coverage/tests/index.h"

#include <sqlite3.h>

#define PT_SNAPSHOT_VERSION 1
#define PT_SNAPSHOT_APPLICATION_ID 1414290521 /* "TLLY" */

/* What became of a file. */
#define PT_STATUS_COUNTED "counted"
#define PT_STATUS_EXCLUDED "excluded"
#define PT_STATUS_REFERENCED "referenced"

static inline void pt_close_database(sqlite3 **database) { sqlite3_close(*database); }

static inline void pt_close_statement(sqlite3_stmt **statement) { sqlite3_finalize(*statement); }

/* NULL if `status` is a success. */
static inline pt_error *pt_check_database(sqlite3 *database, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return NULL;
    if (status == SQLITE_FULL || status == SQLITE_TOOBIG)
        return pt_error_new(PT_ERROR_LIMIT, "the snapshot is larger than the limit of 1 GB");
    return status == SQLITE_NOMEM
               ? pt_error_no_memory()
               : pt_error_new(PT_ERROR_MALFORMED, "%s", sqlite3_errmsg(database));
}

/* SQLite has no checksums, so each field that is read back goes into one digest. */
static inline uint64_t pt_add_to_digest(uint64_t digest, pt_string field) {
    uint8_t both[2 * sizeof digest];
    pt_store64_le(both, digest);
    pt_store64_le(both + sizeof digest, pt_stored_hash(field));
    return pt_stored_hash((pt_string){(const char *)both, sizeof both});
}

/* Checks the header, and reads the database in place. Close it after a failure too. */
pt_error *pt_open_snapshot(pt_bytes contents, sqlite3 **opened);

/* A copy with a NUL after it, or no data for NULL. */
pt_error *pt_copy_column(sqlite3_stmt *query, int column, pt_arena *arena, pt_string *copy);

/* `*value` is NULL if the table lacks the key. */
pt_error *pt_read_about(sqlite3 *database, const char *key, pt_arena *arena, const char **value);

/* Says of a fault in the contents that the snapshot is damaged. `error` may be NULL. */
pt_error *pt_explain_damage(pt_error *error);

/* Makes and fills the tables of tests. */
pt_error *pt_insert_tests(sqlite3 *database, const pt_test_index *index, uint64_t *digest,
                          uint64_t *origins_digest);

#endif
