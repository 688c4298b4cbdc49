#include "report/demangle.h"

#include "base/text.h"
#include "os/process.h"

#include <errno.h>
#include <libiberty/demangle.h>

static void collect_piece(const char *text, size_t size, void *output) {
    pt_put_bytes(output, text, size);
}

/* Rust's older scheme is that of C++, with a hash as the last part of the name. */
static bool may_be_rust(pt_string name) {
    return name.data[1] == 'R' || pt_contains(name, pt_string_of("17h"));
}

void pt_put_demangled_name(void *unused, const pt_coverage_function *function, pt_output *output) {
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
    bool is_mangled = mangled.size > 2 && mangled.data[0] == '_';
    if (is_mangled && pt_output_room(&plain, 4 * mangled.size))
        text = strndup(mangled.data, mangled.size);
    bool is_done =
        text && may_be_rust(mangled) && rust_demangle_callback(text, STYLE, collect_piece, &plain);
    if (text && !is_done) {
        plain.size = 0;
        is_done = cplus_demangle_v3_callback(text, STYLE, collect_piece, &plain);
    }
    if (is_mangled && (!text || plain.error_number))
        output->error_number = ENOMEM;
    pt_put_bytes(output, name.data, is_done ? start : name.size);
    pt_put_bytes(output, plain.data, is_done ? plain.size : 0);
}

static pt_error *exchange_names(const char *const *command, const pt_coverage *coverage,
                                pt_demangled_names *results) {
    PT_SCOPED(pt_output_free) pt_output names = {0};
    for (size_t i = 0; i < coverage->functions.count; i++) {
        pt_put_string(&names, coverage->functions.items[i]->name);
        pt_put_char(&names, '\n');
    }
    PT_TRY(pt_output_finish(&names));

    pt_bytes text = {0};
    bool succeeded = false;
    pt_error *error = pt_run_filter(command, pt_bytes_of_string(pt_output_text(&names)),
                                    &results->arena, &text, &succeeded);
    if (error && error->code == PT_ERROR_SYSTEM) {
        pt_error *reworded =
            pt_error_new(PT_ERROR_SYSTEM, "could not start the demangler: %s", error->cause);
        pt_error_free(error);
        return reworded;
    }
    PT_TRY(error);
    if (!succeeded)
        return pt_error_new(PT_ERROR_SYSTEM, "the demangler failed");

    pt_string line;
    for (pt_lines lines = pt_lines_of(text); pt_next_line(&lines, &line);)
        if (line.size)
            PT_TRY_ALLOC(PT_PUSH(&results->names, pt_trim(line)));
    if (results->names.count != coverage->functions.count)
        return pt_error_new(PT_ERROR_MALFORMED, "the demangler gave %zu lines for %zu names",
                            results->names.count, coverage->functions.count);
    return NULL;
}

pt_error *pt_run_demangler(const pt_words *command, const pt_coverage *coverage,
                           pt_demangled_names *results) {
    const char **words = PT_ARENA_NEW(&results->arena, const char *, command->count + 1);
    PT_TRY_ALLOC(words);
    memcpy((void *)words, (const void *)command->items, command->count * sizeof *words);
    return pt_error_in_file(exchange_names(words, coverage, results), words[0]);
}

void pt_put_demangler_result(void *results, const pt_coverage_function *function,
                             pt_output *output) {
    pt_put_string(output, ((const pt_demangled_names *)results)->names.items[function->index]);
}

void pt_demangled_names_free(pt_demangled_names *results) {
    PT_VECTOR_FREE(&results->names);
    pt_arena_free(&results->arena);
}
