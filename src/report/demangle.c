#include "report/demangle.h"

#include "base/demangle/demangle.h"
#include "base/text.h"
#include "os/process.h"

void pt_put_demangled_name(void *unused, const pt_coverage_function *function, pt_output *output) {
    (void)unused;
    pt_string name = function->name, symbol = pt_symbol_of(name);
    pt_put_bytes(output, name.data, name.size - symbol.size);
    if (!pt_demangle_rust(symbol, output) && !pt_demangle_cxx(symbol, true, output))
        pt_put_string(output, symbol);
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
