#include "workflow/runtime/target.h"

#include "base/messenger.h"
#include "base/path.h"
#include "base/text.h"
#include "format/raw.h"
#include "os/file.h"
#include "os/installation.h"
#include "os/process.h"
#include "workflow/run/words.h"

#include <stdio.h>

/* In both tables the first row that fits counts. `in_triples` lists Rust's spellings. */
static const struct {
    const char *name, *macro, *in_triples;
} processors[] = {
    {"x32", "__x86_64__ __ILP32__", ""},
    {"x86_64", "__x86_64__", " x86_64 "},
    {"i386", "__i386__", " i586 i686 "},
    {"aarch64", "__aarch64__", " aarch64 "},
};

static const struct {
    const char *name, *macro, *end_of_triple;
    pt_link_style style;
} systems[] = {
    {"linux-android", "__ANDROID__", "-linux-android", PT_LINK_ELF},
    {"linux-gnu", "__linux__ __GLIBC__", "-linux-gnu", PT_LINK_ELF},
    {"linux-musl", "__linux__", "-linux-musl", PT_LINK_ELF}, /* musl has no macro */
    {"freebsd", "__FreeBSD__", "-freebsd", PT_LINK_ELF},
    {"darwin", "__APPLE__", "-darwin", PT_LINK_MACHO},
    {"windows-gnu", "__MINGW32__", "-windows-gnu", PT_LINK_MINGW},
    {"windows-msvc", "_WIN32", "-windows-msvc", PT_LINK_MSVC},
    {"unix", "__unix__", "-unix", PT_LINK_ELF},
};

/* Whether a line of `text` begins with `start`. `*rest` is then what follows it. */
static bool find_line(pt_bytes text, const char *start, pt_string *rest) {
    pt_string line;
    for (pt_lines lines = pt_lines_of(text); pt_next_line(&lines, &line);)
        if (pt_consume_prefix(&line, start)) {
            *rest = line;
            return true;
        }
    return false;
}

static bool defines_all(const pt_target *target, const char *names) {
    for (pt_string name, rest = pt_string_of(names); rest.size;) {
        pt_split(rest, ' ', &name, &rest);
        char line[40];
        snprintf(line, sizeof line, "#define %.*s ", PT_STRING_ARGS(name));
        if (!find_line(target->macros, line, &name))
            return false;
    }
    return true;
}

static unsigned clang_release_of(const pt_target *target) {
    uint64_t release = 0;
    pt_string value;
    if (find_line(target->macros, "#define __clang_major__ ", &value))
        pt_parse_u64(value, 10, &release);
    return (unsigned)release;
}

static unsigned raw_version_of(unsigned llvm_release) {
    const pt_raw_format *format = pt_raw_format_of_llvm(llvm_release);
    return format ? format->version : 0;
}

/* clang-cl then takes the usual options. It would also go back to this machine's target. */
static pt_error *leave_cl_mode(pt_target *target) {
    pt_bytes facts;
    pt_string triple;
    PT_TRY(pt_ask_quietly(&target->compiler, (const char *[]){"--version", NULL}, &target->arena,
                          &facts));
    PT_TRY_ALLOC(PT_PUSH(&target->compiler, "--driver-mode=gcc"));
    return find_line(facts, "Target: ", &triple)
               ? pt_add_word(&target->compiler, &target->arena, "--target=%.*s",
                             PT_STRING_ARGS(pt_trim(triple)))
               : NULL;
}

/* The path of an existing program is one word, spaces or not. */
static pt_error *split_compiler(pt_target *target, const char *compiler) {
    char *text = pt_arena_string(&target->arena, pt_string_of(compiler));
    PT_TRY_ALLOC(text);
    pt_use_forward_slashes(text);
    if (pt_may_run(text))
        PT_TRY_ALLOC(PT_PUSH(&target->compiler, text));
    else
        PT_TRY(pt_split_words((pt_bytes){(uint8_t *)text, strlen(text)}, &target->arena,
                              &target->compiler));
    if (!target->compiler.count)
        return pt_error_new(PT_ERROR_USAGE, "--cc needs the name of a compiler");
    for (size_t i = 0; i < target->compiler.count; i++) {
        pt_string name = pt_program_name_of(target->compiler.items[i]);
        target->is_clang_cl |=
            pt_consume_prefix(&name, "clang-cl") || pt_consume_prefix(&name, "--driver-mode=cl");
    }
    return target->is_clang_cl ? leave_cl_mode(target) : NULL;
}

/* Apple's clang has release numbers of its own, so the version is read from its output. */
static pt_error *ask_raw_version(pt_target *target, const char *probe) {
    const char *const arguments[] = {
        "-w", "-fprofile-generate", "-S", "-emit-llvm", "-o", "-", "-x", "c", probe, NULL};
    pt_bytes code;
    PT_TRY(pt_ask_quietly(&target->compiler, arguments, &target->arena, &code));
    pt_string line;
    if (!find_line(code, "@__llvm_profile_raw_version = ", &line))
        return NULL;
    const char *type = pt_memmem(line.data, line.size, "i64 ", 4);
    if (type)
        target->raw_version = (unsigned)(strtoull(type + 4, NULL, 10) & UINT32_MAX);
    return NULL;
}

static pt_error *name_target(pt_target *target) {
    const char *processor = "other";
    for (size_t i = PT_COUNT_OF(processors); i--;)
        if (defines_all(target, processors[i].macro))
            processor = processors[i].name;
    for (size_t i = 0; i < PT_COUNT_OF(systems) && !target->name; i++)
        if (defines_all(target, systems[i].macro)) {
            target->style = systems[i].style;
            target->name = pt_arena_format(&target->arena, "%s-%s", processor, systems[i].name);
            PT_TRY_ALLOC(target->name);
        }
    return NULL;
}

pt_error *pt_target_of_compiler(pt_target *target, const char *compiler) {
    PT_TRY(split_compiler(target, compiler));
    const char *probe;
    PT_TRY(pt_installed_path(PT_RUNTIME_SOURCES "/probe.c", &target->arena, &probe));
    PT_TRY(pt_ask(&target->compiler,
                  (const char *[]){"-w", "-std=gnu11", "-dM", "-E", "-x", "c", probe, NULL},
                  "does not work as a C compiler", &target->arena, &target->macros));
    PT_TRY(name_target(target));
    target->is_zig = defines_all(target, "IS_ZIG");
    target->has_settings = find_line(target->macros, "#define PT_", &(pt_string){0});
    target->clang_release = clang_release_of(target);
    target->raw_version = raw_version_of(target->clang_release);
    return defines_all(target, "__apple_build_version__") ? ask_raw_version(target, probe) : NULL;
}

/* A program that runs on any Linux comes with glibc's runtime, and may be on a musl system. */
pt_error *pt_target_of_machine(pt_target *target) {
    bool has_glibc = pt_system.is_linux && pt_exists("/usr/include/gnu-versions.h");
    if (has_glibc || (pt_system.is_linux && !pt_find_in_path("clang", &target->arena)))
        return NULL;
    return pt_target_of_compiler(target, "clang");
}

pt_error *pt_installed_runtime(const char *name, pt_arena *arena, const char **path) {
    const char *folder;
    PT_TRY(pt_installed_path(PT_RUNTIME_FOLDER, arena, &folder));
    const char *candidate = pt_arena_format(arena, "%s/%s/" PT_RUNTIME_ARCHIVE, folder, name);
    PT_TRY_ALLOC(candidate);
    *path = NULL;
    return pt_exists(candidate) ? pt_resolve_path(candidate, arena, path) : NULL;
}

/* ---- Rust ---- */

/* NULL if the tables lack the processor or the system. */
static const char *name_of_triple(pt_string triple, pt_arena *arena) {
    pt_string processor;
    pt_split(triple, '-', &processor, &(pt_string){0});
    for (size_t p = 0; p < PT_COUNT_OF(processors); p++)
        for (size_t s = 0; s < PT_COUNT_OF(systems); s++)
            if (pt_is_listed(processors[p].in_triples, processor) &&
                pt_ends_with(triple, systems[s].end_of_triple))
                return pt_arena_format(arena, "%s-%s", processors[p].name, systems[s].name);
    return NULL;
}

/* The compilers that Rust's cc crate would try, and then clang, which has every target. */
static pt_error *list_compilers(const char *triple, bool is_host, pt_arena *arena,
                                pt_words *compilers) {
    char *variable = pt_arena_format(arena, "CC_%s", triple);
    PT_TRY_ALLOC(variable);
    for (char *dash; (dash = strchr(variable, '-'));)
        *dash = '_';
    if (getenv(variable))
        PT_TRY(pt_add_word(compilers, arena, "%s", getenv(variable)));

    int processor = (int)strcspn(triple, "-");
    const char *linux_onward = strstr(triple, "-linux-");
    if (is_host)
        PT_TRY(pt_add_word(compilers, arena, "cc"));
    if (linux_onward) {
        PT_TRY(pt_add_word(compilers, arena, "%.*s%s-gcc", processor, triple, linux_onward));
        PT_TRY(strstr(triple, "-musl") ? pt_add_word(compilers, arena, "musl-gcc") : NULL);
    }
    if (strstr(triple, "-windows-gnu"))
        PT_TRY(pt_add_word(compilers, arena, "%.*s-w64-mingw32-gcc", processor, triple));
    return pt_add_word(compilers, arena, "clang --target=%s", triple);
}

static bool suits(const pt_target *target, const char *name) {
    return target->name && (!name || strcmp(target->name, name) == 0);
}

static pt_error *find_compiler(pt_target *target, const char *triple, bool is_host,
                               const char *name) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words compilers = {0};
    PT_TRY(list_compilers(triple, is_host, &arena, &compilers));
    for (size_t i = 0; i < compilers.count; i++) {
        PT_TRY(pt_demote_to_warning(NULL, pt_target_of_compiler(target, compilers.items[i])));
        if (suits(target, name))
            return NULL;
        pt_target_free(target);
    }
    return pt_error_advise(
        pt_error_new(PT_ERROR_NOT_FOUND, "found no C compiler to build the runtime for %s", triple),
        "Name one with --cc");
}

pt_error *pt_target_of_rust(pt_target *target, const pt_rustc_version *rustc, const char *triple,
                            const char *compiler) {
    if (!triple && *rustc->host)
        triple = rustc->host;
    if (!triple && !compiler)
        return NULL; /* the machine's own runtime */
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *name = triple ? name_of_triple(pt_string_of(triple), &arena) : NULL;

    const char *installed = NULL;
    PT_TRY(name && !compiler ? pt_installed_runtime(name, &arena, &installed) : NULL);
    if (installed)
        PT_TRY_ALLOC(target->name = pt_arena_string(&target->arena, pt_string_of(name)));
    else if (compiler)
        PT_TRY(pt_target_of_compiler(target, compiler));
    else
        PT_TRY(find_compiler(target, triple, strcmp(rustc->host, triple) == 0, name));
    if (name && !suits(target, name))
        return pt_error_in_file(pt_error_new(PT_ERROR_INCOMPATIBLE, "compiles for %s, not for %s",
                                             target->name ? target->name : "bare metal", triple),
                                compiler);
    target->raw_version = raw_version_of(rustc->llvm_release);
    return NULL;
}

void pt_target_free(pt_target *target) {
    PT_VECTOR_FREE(&target->compiler);
    pt_arena_free(&target->arena);
    *target = (pt_target){0};
}
