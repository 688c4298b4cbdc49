/* What writing and reading a snapshot share. Private to import/. */
#ifndef PT_COVERAGE_IMPORT_DATABASE_H
#define PT_COVERAGE_IMPORT_DATABASE_H

#include "base/error.h"
#include "base/hash.h"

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

#endif
