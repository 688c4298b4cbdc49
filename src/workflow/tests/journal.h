/*
 * What the tests of a run leave behind. Each test's processes write profiles under its own name.
 * When it has ended, the run adds those to one raw profile for each binary, and only its compressed
 * counters go into the journal. What a test that was killed has left is still its own.
 *
 *     run-0123456789ab-test-ID-5572329815162899120_0.profraw    while the test runs
 *     run-0123456789ab-sum-KEY-0.profraw
 *     .proftally.run-0123456789ab-tests                         the journal
 */
#ifndef PT_WORKFLOW_TESTS_JOURNAL_H
#define PT_WORKFLOW_TESTS_JOURNAL_H

#include "base/cursor.h"
#include "coverage/tests/index.h"
#include "workflow/run/folder.h"

#define PT_JOURNAL_FILE "tests"

/* How the names of profiles go on after the run's prefix. */
#define PT_TEST_PROFILE "test-"
#define PT_SUM_PROFILE "sum-"
#define PT_LISTING_PROFILE "listing-" /* of a program that only lists its tests */

enum { PT_TEST_ID_SIZE = 16 };

typedef enum {
    PT_ENTRY_START,   /* `id` has the name `text`, and the origin `data` */
    PT_ENTRY_COUNTS,  /* `id` had the counters `data`, laid out as in the profile `text` */
    PT_ENTRY_END,     /* `id` ended with `outcome`, after `microseconds` */
    PT_ENTRY_CRASH,   /* likewise by a signal, for which LLVM's runtime writes no profile */
    PT_ENTRY_SHARED,  /* `id` has left processes behind, which may serve any later test */
    PT_ENTRY_VERDICT, /* the test `text`, or if empty each that seems to fail, has `outcome` */
    PT_ENTRY_TWIN,    /* `id` has ended, and cannot be told from the test `text` */
    PT_ENTRY_FIXTURE, /* the test `text` prepares something for others */
    PT_ENTRY_KIND_COUNT,
} pt_entry_kind;

typedef struct {
    pt_entry_kind kind;
    uint64_t id; /* of one start of a test */
    pt_test_outcome outcome;
    uint64_t microseconds;
    pt_string text;
    pt_bytes data;
} pt_journal_entry;

/* A journal that nobody else appends to until it is closed. Zero-initialise it. */
typedef struct {
    const char *path;
    int descriptor;
    pt_arena arena;
} pt_journal;

pt_error *pt_lock_journal(const pt_run_files *run, pt_journal *journal);
pt_error *pt_write_entry(const pt_journal *journal, const pt_journal_entry *entry);
void pt_close_journal(pt_journal *journal);

/* All three. Any number of processes may append at once. */
pt_error *pt_journal_append(const pt_run_files *run, const pt_journal_entry *entry);
pt_error *pt_note_verdict(const pt_run_files *run, pt_string name, pt_test_outcome outcome);

/* False at the end, or where the rest is not whole. */
bool pt_journal_next(pt_cursor *journal, pt_journal_entry *entry);

/* Whether the profile's name says that it is a test's. If so, sets `*id`. */
bool pt_is_profile_of_test(const pt_run_files *run, const char *path, uint64_t *id);

#endif
