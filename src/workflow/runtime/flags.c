#include "workflow/runtime/flags.h"

#include "base/path.h"
#include "os/installation.h"
#include "workflow/run/words.h"
#include "workflow/runtime/build.h"

#include <stdarg.h>

enum { FIRST_CLANG_WITH_CONFIGURATION_FILES = 16 };

/* Asking for this has the link take the runtime even from an archive that stands first. */
#define ANCHOR "pt_runtime"
#define ADD_BUILD_ID "-Wl,--build-id"

/* For PGO, rustc has no other option, and clang before 18 ignores its own. */
#define ALL_ATOMIC "-instrprof-atomic-counter-update-all"

/* Updates that the optimiser has merged name no counter, so the runtime must leave them atomic. */
#define KEEP_UPDATES_APART "-sink-common-insts=false"

/* Windows cannot map a file over a program's counters, so the code must add a bias to reach it. */
#define RELOCATE_COUNTERS "-runtime-counter-relocation"

static bool relocates_counters(const pt_flags *flags) {
    return flags->target.style == PT_LINK_MINGW || flags->target.style == PT_LINK_MSVC;
}

void pt_flags_free(pt_flags *flags) {
    pt_target_free(&flags->target);
    PT_VECTOR_FREE(&flags->words);
    pt_arena_free(&flags->arena);
}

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
    return flags->target.compiler.count && !flags->target.clang_release;
}

pt_error *pt_flags_add_compile(pt_flags *flags) {
    if (names_other_compiler(flags))
        return pt_error_in_file(
            pt_error_new(PT_ERROR_USAGE, "is not clang, which --compile's flags are for"),
            flags->target.compiler.items[0]);
    /* Through -Xclang, or a command that only links would warn that the option is unused. */
    const char *const words[] = {"-fprofile-update=atomic", "-mllvm", ALL_ATOMIC, "-mllvm",
                                 relocates_counters(flags) ? RELOCATE_COUNTERS
                                                           : KEEP_UPDATES_APART};
    for (size_t i = 0; i < PT_COUNT_OF(words); i++)
        PT_TRY_ALLOC(PT_PUSH(&flags->words, "-Xclang") && PT_PUSH(&flags->words, words[i]));
    /* These warn that MC/DC bits are not relocated, but the runtime sees to that. */
    unsigned release = flags->target.clang_release;
    if (relocates_counters(flags) && (release == 18 || release == 19))
        PT_TRY_ALLOC(PT_PUSH(&flags->words, "-Xclang") &&
                     PT_PUSH(&flags->words, "-Wno-backend-plugin"));
    return NULL;
}

/* The last --build-id wins. Clang puts a configuration file's options before the project's own. */
static pt_error *add_build_id(pt_flags *flags) {
    if (flags->target.clang_release < FIRST_CLANG_WITH_CONFIGURATION_FILES || flags->target.is_zig)
        return pt_flags_add(flags, ADD_BUILD_ID);
    return pt_flags_add_path(flags, "--config=", PT_RUNTIME_FOLDER "/build-id.cfg");
}

/* As an option for the linker: libtool would copy a bare archive into the project's own. */
pt_error *pt_flags_add_archive(pt_flags *flags, const char *path) {
    if (flags->target.is_zig) /* which takes it in no other way */
        return pt_flags_add(flags, "%s", path);
    return pt_flags_add(flags, "%s%s", strchr(path, ',') ? "--for-linker=" : "-Wl,", path);
}

static pt_error *link_elf(pt_flags *flags) {
    PT_TRY(add_build_id(flags));
    PT_TRY(pt_flags_add(flags, "-Wl,-u," ANCHOR));
    if (flags->target.raw_version)
        PT_TRY(pt_flags_add(flags, "-Wl,-u,pt_raw_version_%u", flags->target.raw_version));
    PT_TRY(pt_flags_add_archive(flags, flags->archive));
    return pt_flags_add(flags, "-lpthread"); /* part of libc from glibc 2.34 on */
}

/*
 * Apple's linker puts the records or the names right after the counters and the bitmaps, and any
 * data after those. Starting both on a page keeps that off the pages that a file is mapped over.
 */
#define START_ON_PAGE(section) "-sectalign,__DATA,__llvm_prf_" section ",0x4000"

#define MACHO_LAYOUT START_ON_PAGE("data") "," START_ON_PAGE("names")
/* Nothing refers to the coverage mapping, so collecting unused sections would drop it. */
#define MINGW_LAYOUT "--build-id,--no-gc-sections"

/* For clang and rustc alike, outside ELF. */
static const char *linker_options_for(const pt_target *target) {
    if (target->style == PT_LINK_MACHO) /* zig lacks -sectalign */
        return target->is_zig ? "-Wl,-u,_" ANCHOR : "-Wl,-u,_" ANCHOR "," MACHO_LAYOUT;
    return target->style == PT_LINK_MINGW ? "-Wl,-u," ANCHOR "," MINGW_LAYOUT : "-include:" ANCHOR;
}

/*
 * Clang's objects ask for LLVM's runtime under one of two names. -debug gives the binary its id.
 * With clang-cl a build calls the linker itself, or puts its options last, after -link.
 */
static pt_error *link_msvc(pt_flags *flags) {
    static const char *const options[] = {
        ("-include:" ANCHOR), "-nodefaultlib:clang_rt.profile.lib",
        "-nodefaultlib:clang_rt.profile-x86_64.lib", "-debug", "-incremental:no"};
    bool is_direct = flags->target.is_clang_cl;
    if (!is_direct)
        PT_TRY(pt_flags_add(flags, "-noprofilelib"));
    else if (flags->words.count)
        PT_TRY(pt_add_parts(&flags->words, &flags->arena,
                            pt_string_of("-clang:-noprofilelib -link"), ' '));
    for (size_t i = 0; i < PT_COUNT_OF(options); i++)
        PT_TRY(pt_flags_add(flags, "%s%s", is_direct ? "" : "-Wl,", options[i]));
    return is_direct ? pt_flags_add(flags, "%s", flags->archive)
                     : pt_flags_add_archive(flags, flags->archive);
}

pt_error *pt_flags_add_link(pt_flags *flags) {
    PT_TRY(pt_provide_runtime(&flags->target, &flags->arena, &flags->archive));
    if (flags->target.style == PT_LINK_MSVC)
        return link_msvc(flags);
    if (!names_other_compiler(flags) && !flags->target.is_zig)
        PT_TRY(pt_flags_add(flags, "-noprofilelib"));
    if (flags->target.style == PT_LINK_ELF)
        return link_elf(flags);
    PT_TRY(pt_flags_add(flags, "%s", linker_options_for(&flags->target)));
    return pt_flags_add_archive(flags, flags->archive);
}

static pt_error *add_rust_link_arguments(pt_flags *flags) {
    if (flags->target.style == PT_LINK_ELF)
        return pt_flags_add(flags, "-Clink-arg=" ADD_BUILD_ID ",-u," ANCHOR
                                   ",--defsym=pt_is_rust=" ANCHOR);
    return pt_flags_add(flags, "-Clink-arg=%s", linker_options_for(&flags->target));
}

const char *pt_rust_layout_flag(const pt_target *target) {
    if (target->style == PT_LINK_MSVC || (target->style == PT_LINK_MACHO && target->is_zig))
        return "";
    return target->style == PT_LINK_ELF     ? "-Clink-arg=" ADD_BUILD_ID
           : target->style == PT_LINK_MACHO ? "-Clink-arg=-Wl," MACHO_LAYOUT
                                            : "-Clink-arg=-Wl," MINGW_LAYOUT;
}

static pt_error *add_rust_search_path(pt_flags *flags) {
    PT_TRY(pt_provide_runtime(&flags->target, &flags->arena, &flags->archive));
    pt_string folder = pt_folder_of(pt_string_of(flags->archive));
    return pt_flags_add(flags, "-Lnative=%.*s", (int)folder.size - 1, folder.data);
}

static pt_error *add_rust_counter_options(pt_flags *flags) {
    PT_TRY(pt_flags_add(flags, "-Cllvm-args=%s",
                        relocates_counters(flags) ? RELOCATE_COUNTERS : KEEP_UPDATES_APART));
    return pt_flags_add(flags, "-Cllvm-args=" ALL_ATOMIC);
}

/* A native library comes before rustc's own runtime in the link, which a link argument does not. */
pt_error *pt_flags_add_rust(pt_flags *flags) {
    PT_TRY(add_rust_search_path(flags));
    PT_TRY(pt_flags_add(flags, "-lstatic:-bundle=" PT_RUNTIME_NAME));
    PT_TRY(add_rust_link_arguments(flags));
    return add_rust_counter_options(flags);
}

/* rustdoc refuses -l, but the documented library asks for the runtime by name. */
pt_error *pt_flags_add_rustdoc(pt_flags *flags) {
    PT_TRY(add_rust_search_path(flags));
    const char *layout = pt_rust_layout_flag(&flags->target);
    PT_TRY(*layout ? pt_flags_add(flags, "%s", layout) : NULL);
    return add_rust_counter_options(flags);
}
