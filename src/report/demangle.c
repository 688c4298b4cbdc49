#include "report/demangle.h"

#include "base/text.h"
#include "os/file.h"

#include <errno.h>
#include <libiberty/demangle.h>
#include <spawn.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void collect_piece(const char *text, size_t size, void *output) {
    pt_put_bytes(output, text, size);
}

/* Rust's older scheme is that of C++, with a hash as the last part of the name. */
static bool may_be_rust(pt_string name) {
    return name.data[1] == 'R' || pt_contains(name, pt_string_of("17h"));
}

void put_demangled_name(void *unused, const pt_coverage_function *function, pt_output *output) {
    (void)unused;
    /* A local function's name comes after that of its file. */
    pt_string name = function->name;
    const char *colon = name.size ? memrchr(name.data, ':', name.size) : NULL;
    size_t start = colon ? (size_t)(colon + 1 - name.data) : 0;
    pt_string mangled = {name.data + start, name.size - start};

    /* A demangler may fail after it has given some pieces, so they are held back. */
    enum { STYLE = DMGL_PARAMS | DMGL_ANSI };
    PT_SCOPED(pt_free_pointer) char *text = NULL;
    PT_SCOPED(pt_output_free) pt_output plain = {0};
    if (mangled.size > 2 && mangled.data[0] == '_' && pt_output_room(&plain, 4 * mangled.size))
        text = strndup(mangled.data, mangled.size);
    bool is_done =
        text && may_be_rust(mangled) && rust_demangle_callback(text, STYLE, collect_piece, &plain);
    if (text && !is_done) {
        plain.size = 0;
        is_done = cplus_demangle_v3_callback(text, STYLE, collect_piece, &plain);
    }
    is_done &= !plain.error_number;
    pt_put_bytes(output, name.data, is_done ? start : name.size);
    pt_put_bytes(output, plain.data, is_done ? plain.size : 0);
}

static void close_descriptor(const int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
}

static pt_error *run_between(const pt_words *command, int input, int output) {
    PT_SCOPED(pt_free_pointer) char **words = (char **)calloc(command->count + 1, sizeof *words);
    PT_TRY_ALLOC(words);
    memcpy((void *)words, (const void *)command->items, command->count * sizeof *words);

    posix_spawn_file_actions_t actions;
    PT_TRY_ALLOC(posix_spawn_file_actions_init(&actions) == 0);
    pid_t child = 0;
    int failure = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    failure = failure ? failure : posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    failure = failure ? failure : posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return pt_error_new(PT_ERROR_SYSTEM, "could not start the demangler: %s",
                            strerror(failure));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0 ? NULL : pt_error_new(PT_ERROR_SYSTEM, "the demangler failed");
}

static pt_error *write_names(const pt_coverage *coverage, int descriptor) {
    PT_SCOPED(pt_output_free) pt_output names = {0};
    for (size_t i = 0; i < coverage->functions.count; i++) {
        pt_put_string(&names, coverage->functions.items[i]->name);
        pt_put_char(&names, '\n');
    }
    PT_TRY(pt_output_finish(&names));
    for (size_t done = 0; done < names.size;) {
        ssize_t written = pwrite(descriptor, names.data + done, names.size - done, (off_t)done);
        if (written < 0)
            return pt_error_system(errno, NULL);
        done += (size_t)written;
    }
    return NULL;
}

static pt_error *exchange_names(const pt_words *command, const pt_coverage *coverage,
                                demangler_results *results) {
    /* Files in memory rather than pipes, so that neither side can wait for the other. */
    PT_SCOPED(close_descriptor) int input = memfd_create("mangled", MFD_CLOEXEC);
    PT_SCOPED(close_descriptor) int output = memfd_create("demangled", MFD_CLOEXEC);
    if (input < 0 || output < 0)
        return pt_error_system(errno, NULL);
    PT_TRY(write_names(coverage, input));
    PT_TRY(run_between(command, input, output));

    pt_file written = {.path = command->items[0], .descriptor = output};
    written.size = (uint64_t)lseek(written.descriptor, 0, SEEK_END);
    pt_bytes text;
    PT_TRY(pt_file_load(&written, 0, written.size, &results->arena, &text));
    pt_string line;
    for (pt_lines lines = pt_lines_of(text); pt_next_line(&lines, &line);)
        if (line.size)
            PT_TRY_ALLOC(PT_PUSH(&results->names, pt_trim(line)));
    if (results->names.count != coverage->functions.count)
        return pt_error_new(PT_ERROR_MALFORMED, "the demangler gave %zu lines for %zu names",
                            results->names.count, coverage->functions.count);
    return NULL;
}

pt_error *run_demangler(const pt_words *command, const pt_coverage *coverage,
                        demangler_results *results) {
    return pt_error_in_file(exchange_names(command, coverage, results), command->items[0]);
}

void put_demangler_result(void *results, const pt_coverage_function *function, pt_output *output) {
    pt_put_string(output, ((const demangler_results *)results)->names.items[function->index]);
}

void demangler_results_free(demangler_results *results) {
    PT_VECTOR_FREE(&results->names);
    pt_arena_free(&results->arena);
}
