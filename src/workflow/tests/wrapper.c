#include "workflow/tests/wrapper.h"

#include "base/path.h"
#include "workflow/tests/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool pt_is_unaffected(const pt_wrapper *wrapper, const char *name) {
    const pt_words *names = &wrapper->unaffected;
    return names->count && bsearch((const void *)&name, (const void *)names->items, names->count,
                                   sizeof name, compare_words);
}

const char *pt_profile_variable(pt_wrapper *wrapper, const char *infix) {
    const char *rest = pt_file_name_of(wrapper->pattern) + strlen(wrapper->run.prefix);
    return pt_arena_format(&wrapper->arena, PT_PROFILE_VARIABLE "=%s/%s%s%s", wrapper->run.folder,
                           wrapper->run.prefix, infix, rest);
}

static uint64_t microseconds_now(void) { return (uint64_t)pt_nanoseconds_now() / 1000; }

/* Processes that were just killed get time. */
static bool has_survivors(void) {
    enum { TRIES = 10 };
    for (int i = 0; i < TRIES; i++) {
        if (!pt_has_descendants())
            return false;
        pt_sleep_microseconds(2000);
    }
    return true;
}

pt_error *pt_run_test(pt_wrapper *wrapper, const char *name, const char *const *command,
                      pt_child_ending *ending) {
    enum { EXIT_SKIPPED = 77 };
    pt_journal_entry entry = {PT_ENTRY_START, .text = pt_string_of(name)};
    if (!pt_fill_randomly(&entry.id, sizeof entry.id))
        return pt_error_system(errno, "random numbers");
    char infix[sizeof PT_TEST_PROFILE + PT_TEST_ID_SIZE + 1];
    snprintf(infix, sizeof infix, PT_TEST_PROFILE "%016" PRIx64 "-", entry.id);
    const char *variables[] = {pt_profile_variable(wrapper, infix), NULL};
    PT_TRY_ALLOC(variables[0]);
    PT_TRY(pt_journal_append(&wrapper->run, &entry));

    pt_watch_descendants();
    uint64_t start = microseconds_now();
    PT_TRY(pt_run_in_foreground(command, variables, ending));
    entry = (pt_journal_entry){PT_ENTRY_END, entry.id, .microseconds = microseconds_now() - start};
    entry.outcome = !ending->exit_code                  ? PT_TEST_PASSED
                    : ending->exit_code == EXIT_SKIPPED ? PT_TEST_SKIPPED
                                                        : PT_TEST_FAILED;
    /* A survivor is still counting in its files, so they stay. */
    PT_TRY(has_survivors() ? pt_journal_append(&wrapper->run,
                                               &(pt_journal_entry){PT_ENTRY_SHARED, .id = entry.id})
                           : pt_reduce_test(&wrapper->run, entry.id));
    entry.kind = ending->signal ? PT_ENTRY_CRASH : PT_ENTRY_END;
    return pt_journal_append(&wrapper->run, &entry);
}
