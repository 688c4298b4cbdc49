#include "workflow/tests/wrapper.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "workflow/tests/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

pt_error *pt_start_wrapper(pt_wrapper *wrapper) {
    wrapper->pattern = getenv(PT_PER_TEST_VARIABLE);
    return pt_find_run_of_pattern(wrapper->pattern, &wrapper->arena, &wrapper->run);
}

void pt_wrapper_free(pt_wrapper *wrapper) {
    PT_VECTOR_FREE(&wrapper->unaffected);
    PT_VECTOR_FREE(&wrapper->launcher);
    pt_arena_free(&wrapper->arena);
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool pt_is_among_sorted(const pt_words *names, const char *name) {
    return names->count && bsearch((const void *)&name, (const void *)names->items, names->count,
                                   sizeof name, compare_words);
}

bool pt_is_unaffected(pt_wrapper *wrapper, const char *name, const char *origin) {
    const pt_words *keys = &wrapper->unaffected;
    if (!pt_is_among_sorted(keys, name))
        return false;
    const char *own = pt_arena_format(&wrapper->arena, "%s\n%s", name, origin);
    const char *any = pt_arena_format(&wrapper->arena, "%s\n", name);
    return !*origin ||
           (own && any && (pt_is_among_sorted(keys, own) || pt_is_among_sorted(keys, any)));
}

const char *pt_profile_variable(pt_wrapper *wrapper, const char *infix) {
    const char *rest = pt_file_name_of(wrapper->pattern) + strlen(wrapper->run.prefix);
    return pt_arena_format(&wrapper->arena, PT_PROFILE_VARIABLE "=%s/%s%s%s", wrapper->run.folder,
                           wrapper->run.prefix, infix, rest);
}

pt_error *pt_add_launched(const pt_wrapper *wrapper, const char *const *command, pt_words *words) {
    for (size_t i = 0; i < wrapper->launcher.count; i++)
        PT_TRY_ALLOC(PT_PUSH(words, wrapper->launcher.items[i]));
    do
        PT_TRY_ALLOC(PT_PUSH(words, *command));
    while (*command++);
    return NULL;
}

/* Cargo's names have a hash that any setting changes. Its list of sources starts with the root. */
const char *pt_origin_of_program(const char *path, pt_arena *arena) {
    pt_string name = pt_program_name_of(path), root, rest;
    const char *list = pt_arena_format(arena, "%.*s.d", (int)(name.data + name.size - path), path);
    if (!list)
        return NULL;
    char start[PT_PATH_LIMIT + 1] = "";
    pt_peek_file(list, (uint8_t *)start, PT_PATH_LIMIT);
    start[strcspn(start, "\r\n")] = '\0';
    const char *sources = strstr(start, ".d: ");
    if (!sources)
        return pt_arena_string(arena, name);
    pt_split(pt_string_of(sources + strlen(".d: ")), ' ', &root, &rest);
    while (pt_ends_with(root, "\\") && rest.size) { /* an escaped space */
        pt_string more;
        pt_split(rest, ' ', &more, &rest);
        root.size += 1 + more.size;
    }
    return pt_arena_string(arena, root);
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

pt_error *pt_run_test(pt_wrapper *wrapper, const char *name, const char *origin,
                      const char *const *command, pt_child_ending *ending) {
    enum { EXIT_SKIPPED = 77 };
    pt_journal_entry entry = {PT_ENTRY_START, .text = pt_string_of(name),
                              .data = pt_bytes_of_string(pt_string_of(origin))};
    if (!pt_fill_randomly(&entry.id, sizeof entry.id))
        return pt_error_system(errno, "random numbers");
    wrapper->last_id = entry.id;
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
    if (has_survivors())
        PT_TRY(
            pt_journal_append(&wrapper->run, &(pt_journal_entry){PT_ENTRY_SHARED, .id = entry.id}));
    entry.kind = ending->signal ? PT_ENTRY_CRASH : PT_ENTRY_END;
    return pt_journal_append(&wrapper->run, &entry);
}
