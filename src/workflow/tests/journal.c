#include "workflow/tests/journal.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"

#include <errno.h>

pt_error *pt_lock_journal(const pt_run_files *run, pt_journal *journal) {
    PT_TRY_ALLOC(journal->path = pt_side_file(run, PT_JOURNAL_FILE, &journal->arena));
    journal->descriptor = pt_open(journal->path, PT_OPEN_LOG);
    return journal->descriptor < 0 || !pt_lock_descriptor(journal->descriptor, PT_LOCK_EXCLUSIVE)
               ? pt_error_system(errno, journal->path)
               : NULL;
}

void pt_close_journal(pt_journal *journal) {
    if (journal->path)
        pt_close_descriptor(&journal->descriptor);
    pt_arena_free(&journal->arena);
}

pt_error *pt_write_entry(const pt_journal *journal, const pt_journal_entry *entry) {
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
    return pt_write_all(journal->descriptor, bytes.data, bytes.size, PT_IN_TURN)
               ? NULL
               : pt_error_system(errno, journal->path);
}

pt_error *pt_journal_append(const pt_run_files *run, const pt_journal_entry *entry) {
    PT_SCOPED(pt_close_journal) pt_journal journal = {0};
    PT_TRY(pt_lock_journal(run, &journal));
    return pt_write_entry(&journal, entry);
}

pt_error *pt_note_verdict(const pt_run_files *run, pt_string name, pt_test_outcome outcome) {
    return pt_journal_append(
        run, &(pt_journal_entry){PT_ENTRY_VERDICT, .outcome = outcome, .text = name});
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

bool pt_is_profile_of_test(const pt_run_files *run, const char *path, uint64_t *id) {
    pt_string name = pt_string_of(pt_file_name_of(path) + strlen(run->prefix));
    return pt_consume_prefix(&name, PT_TEST_PROFILE) && name.size > PT_TEST_ID_SIZE &&
           pt_parse_u64((pt_string){name.data, PT_TEST_ID_SIZE}, 16, id);
}
