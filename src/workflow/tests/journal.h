/*
 * What the tests of a run leave behind. Each test's processes write profiles under its own name.
 * When it ends, those are added to one raw profile for each binary, and only its compressed
 * counters go into the run's journal. What a test that was killed has left is still its own.
 *
 *     run-0123456789ab-test-ID-5572329815162899120_0.profraw    while the test runs
 *     run-0123456789ab-sum-KEY-0.profraw
 *     .proftally.run-0123456789ab-tests                         the journal
 */
#ifndef PT_WORKFLOW_TESTS_JOURNAL_H
#define PT_WORKFLOW_TESTS_JOURNAL_H

#include "coverage/tests/index.h"
#include "profile/raw/part.h"
#include "workflow/run/folder.h"

#define PT_JOURNAL_FILE "tests"

/* How the names of profiles go on after the run's prefix. */
#define PT_TEST_PROFILE "test-"
#define PT_SUM_PROFILE "sum-"
#define PT_LISTING_PROFILE "listing-" /* of a program that only lists its tests */

enum { PT_TEST_ID_SIZE = 16 };

typedef enum {
    PT_ENTRY_START,   /* `id` has the name `text` */
    PT_ENTRY_COUNTS,  /* `id` had the counters `data`, laid out as in the profile `text` */
    PT_ENTRY_END,     /* `id` ended with `outcome`, after `microseconds` */
    PT_ENTRY_CRASH,   /* likewise by a signal, for which LLVM's runtime writes no profile */
    PT_ENTRY_SHARED,  /* `id` has left processes behind, which may serve any later test */
    PT_ENTRY_VERDICT, /* the runner says that the test `text`, or each if empty, has `outcome` */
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

/* Any number of processes may append at once. */
pt_error *pt_journal_append(const pt_run_files *run, const pt_journal_entry *entry);

/* False at the end, or where the rest is not whole. */
bool pt_journal_next(pt_cursor *journal, pt_journal_entry *entry);

/* Moves the profiles of a test that has ended into the sums and the journal. */
pt_error *pt_reduce_test(const pt_run_files *run, uint64_t id);

/* Reads the next part of a raw file and steps over its value data. */
pt_error *pt_take_raw_part(pt_cursor *file, pt_raw_part *part);

#endif
