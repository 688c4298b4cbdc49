#include "report/demangle.h"

#include "base/text.h"
#include "os/process.h"

#include <ctype.h>
#include <errno.h>
#include <libiberty/demangle.h>

static void collect_piece(const char *text, size_t size, void *output) {
    pt_put_bytes(output, text, size);
}

/* Rust's older scheme is that of C++, with a hash as the last part of the name. */
static bool may_be_rust(pt_string name) {
    return name.data[1] == 'R' || pt_contains(name, pt_string_of("17h"));
}

enum { STYLE = DMGL_PARAMS | DMGL_ANSI };

/* A demangler may fail after it has given some pieces, so they are held back in `plain`. */
static bool demangle_cxx(const char *mangled, pt_output *plain) {
    plain->size = 0;
    return cplus_demangle_v3_callback(mangled, STYLE, collect_piece, plain);
}

/* The size of an identifier, a numbered reference or a literal at `at`, or else 1. */
static size_t token_size(const char *at) {
    static const char digits[] = "0123456789";
    if (isdigit((uint8_t)*at)) {
        char *name;
        size_t size = strtoul(at, &name, 10);
        return (size_t)(name - at) + pt_strnlen(name, size);
    }
    if (strchr("STA", *at)) {
        size_t size =
            1 + strspn(at + 1, *at == 'S' ? "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" : digits);
        if (at[size] == '_')
            return size + 1;
    }
    if (*at == 'L' && islower((uint8_t)at[1]))
        return 2 + strspn(at + 2, digits);
    return at[1] && (strchr("SCDT", *at) || (at[0] == 'c' && at[1] == 'v')) ? 2 : 1;
}

enum { CUT_LIMIT = 24 };

/* A mangled name made easier, and the places at which template arguments start in it. */
typedef struct {
    pt_output text;
    size_t cuts[CUT_LIMIT], cut_count;
} simpler_name;

static void free_simpler_name(simpler_name *name) { pt_output_free(&name->text); }

/*
 * libiberty cannot resolve the template parameters in the type of a conversion operator. Each
 * becomes a vendor's type, "T" or "T1", which has the same place among the substitutions.
 */
static bool simplify(const char *mangled, simpler_name *name) {
    bool in_conversion = false, is_readable = true;
    for (size_t size; *mangled; mangled += size) {
        size = token_size(mangled);
        in_conversion |= strncmp(mangled, "cv", 2) == 0;
        is_readable &= strncmp(mangled, "Tn", 2) != 0; /* clang 18's, and newer than libiberty */
        if (*mangled == 'I' && is_readable && name->cut_count < CUT_LIMIT)
            name->cuts[name->cut_count++] = name->text.size;
        if (in_conversion && *mangled == 'T' && mangled[size - 1] == '_' && size <= 3)
            pt_putf(&name->text, size == 2 ? "u1T" : "u2T%c",
                    mangled[1] == '9' ? 'n' : mangled[1] + 1);
        else
            pt_put_bytes(&name->text, mangled, size);
    }
    pt_put_bytes(&name->text, "\0", 2); /* room to close a cut */
    return !name->text.error_number;
}

/*
 * For a name that libiberty refuses. If it cannot be had whole, this gives the longest start that
 * can, and then the mangled name, which keeps it apart from others.
 */
static bool demangle_cxx_loosely(const char *mangled, pt_output *plain) {
    PT_SCOPED(free_simpler_name) simpler_name name = {0};
    if (!simplify(mangled, &name)) {
        plain->error_number = ENOMEM;
        return false;
    }
    char *text = name.text.data;
    if (demangle_cxx(text, plain))
        return true;
    /* A local name starts with that of its function. */
    size_t depth = strspn(text + 2, "Z");
    text += depth;
    text[0] = '_';
    while (name.cut_count) {
        memcpy(name.text.data + name.cuts[--name.cut_count], text[2] == 'N' ? "E" : "\0", 2);
        if (!demangle_cxx(text, plain))
            continue;
        static const char *const qualifiers[] = {" &&", " &", " volatile", " const"};
        for (size_t i = 0; i < PT_COUNT_OF(qualifiers); i++)
            if (pt_ends_with(pt_output_text(plain), qualifiers[i]))
                plain->size -= strlen(qualifiers[i]);
        pt_putf(plain, "<...> [%s]", mangled);
        return true;
    }
    return false;
}

void pt_put_demangled_name(void *unused, const pt_coverage_function *function, pt_output *output) {
    (void)unused;
    /* A local function's name comes after that of its file. */
    pt_string name = function->name;
    const char *colon = name.size ? pt_memrchr(name.data, ':', name.size) : NULL;
    size_t start = colon ? (size_t)(colon + 1 - name.data) : 0;
    pt_string mangled = {name.data + start, name.size - start};

    PT_SCOPED(pt_free_pointer) char *text = NULL;
    PT_SCOPED(pt_output_free) pt_output plain = {0};
    bool is_mangled = mangled.size > 2 && mangled.data[0] == '_';
    if (is_mangled && pt_output_room(&plain, 4 * mangled.size))
        text = pt_strndup(mangled.data, mangled.size);
    bool is_done =
        text && may_be_rust(mangled) && rust_demangle_callback(text, STYLE, collect_piece, &plain);
    if (text && !is_done)
        is_done =
            demangle_cxx(text, &plain) || (text[1] == 'Z' && demangle_cxx_loosely(text, &plain));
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
