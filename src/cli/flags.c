/* The words that build a program or library with the runtime. */
#include "cli/flags.h"

#include "format/raw.h"
#include "os/installation.h"

#include <stdarg.h>

#define RUNTIME_FOLDER "lib/proftally"
#define RUNTIME_NAME "proftally_rt"
#define RUNTIME_ARCHIVE RUNTIME_FOLDER "/lib" RUNTIME_NAME ".a"

enum { FIRST_CLANG_WITH_CONFIGURATION_FILES = 16 };

/* This has the link take the runtime even from an archive that stands before the objects. */
#define TAKE_RUNTIME "-Wl,-u,pt_runtime"
#define ADD_BUILD_ID "-Wl,--build-id"

/* For PGO, rustc has no other option, and clang before 18 ignores its own. */
#define ALL_ATOMIC "-instrprof-atomic-counter-update-all"

/* Updates that the optimiser has merged name no counter, so the runtime must leave them atomic. */
#define KEEP_UPDATES_APART "-sink-common-insts=false"

pt_error *pt_flags_add(pt_flags *flags, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *word = pt_arena_vformat(&flags->arena, format, arguments);
    va_end(arguments);
    PT_TRY_ALLOC(word && PT_PUSH(&flags->words, word));
    return NULL;
}

pt_error *pt_flags_add_path(pt_flags *flags, const char *prefix, const char *relative_path) {
    const char *path;
    PT_TRY(pt_installed_path(relative_path, &flags->arena, &path));
    return pt_flags_add(flags, "%s%s", prefix, path);
}

static bool names_other_compiler(const pt_flags *flags) {
    return flags->compiler && !flags->clang_release;
}

pt_error *pt_flags_add_compile(pt_flags *flags) {
    if (names_other_compiler(flags))
        return pt_error_in_file(
            pt_error_new(PT_ERROR_USAGE, "is not clang, which --compile's flags are for"),
            flags->compiler);
    /* Through -Xclang, or a command that only links would warn that the option is unused. */
    static const char *const words[] = {"-fprofile-update=atomic", "-mllvm", ALL_ATOMIC, "-mllvm",
                                        KEEP_UPDATES_APART};
    for (size_t i = 0; i < PT_COUNT_OF(words); i++)
        PT_TRY_ALLOC(PT_PUSH(&flags->words, "-Xclang") && PT_PUSH(&flags->words, words[i]));
    return NULL;
}

/* The last --build-id wins. Clang puts a configuration file's options before the project's own. */
static pt_error *add_build_id(pt_flags *flags) {
    if (flags->clang_release < FIRST_CLANG_WITH_CONFIGURATION_FILES)
        return pt_flags_add(flags, ADD_BUILD_ID);
    return pt_flags_add_path(flags, "--config=", RUNTIME_FOLDER "/build-id.cfg");
}

/* As an option for the linker: libtool would copy a bare archive into the project's own. */
pt_error *pt_flags_add_archive(pt_flags *flags, const char *relative_path) {
    const char *path;
    PT_TRY(pt_installed_path(relative_path, &flags->arena, &path));
    return pt_flags_add(flags, "%s%s", strchr(path, ',') ? "--for-linker=" : "-Wl,", path);
}

pt_error *pt_flags_add_link(pt_flags *flags) {
    if (!names_other_compiler(flags))
        PT_TRY(pt_flags_add(flags, "-noprofilelib"));
    PT_TRY(add_build_id(flags));
    PT_TRY(pt_flags_add(flags, TAKE_RUNTIME));
    const pt_raw_format *format = pt_raw_format_of_llvm(flags->clang_release);
    if (format)
        PT_TRY(pt_flags_add(flags, "-Wl,-u,pt_raw_version_%u", format->version));
    PT_TRY(pt_flags_add_archive(flags, RUNTIME_ARCHIVE));
    return pt_flags_add(flags, "-lpthread"); /* part of libc from glibc 2.34 on */
}

/* A native library comes before rustc's own runtime in the link, which a link argument does not. */
pt_error *pt_flags_add_rust(pt_flags *flags) {
    const char *archive;
    PT_TRY(pt_installed_path(RUNTIME_ARCHIVE, &flags->arena, &archive));
    PT_TRY(pt_flags_add_path(flags, "-Lnative=", RUNTIME_FOLDER));
    PT_TRY(pt_flags_add(flags, "-lstatic:-bundle=" RUNTIME_NAME));
    PT_TRY(pt_flags_add(flags, "-Clink-arg=" ADD_BUILD_ID
                               ",-u,pt_runtime,--defsym=pt_is_rust=pt_runtime"));
    PT_TRY(pt_flags_add(flags, "-Cllvm-args=" KEEP_UPDATES_APART));
    return pt_flags_add(flags, "-Cllvm-args=" ALL_ATOMIC);
}
