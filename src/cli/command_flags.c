/* proftally flags: what a build adds to use the runtime. */
#include "base/escape.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "format/raw.h"
#include "os/output_file.h"
#include "workflow/runtime/flags.h"
#include "workflow/runtime/flags_device.h"

#include <stdio.h>

enum { OLDEST_CLANG = 13 };

static struct {
    bool compile;
    bool link;
    bool rust;
    bool rustdoc;
    bool cmake;
    bool freestanding;
    bool hip;
    bool openmp_device;
    const char *compiler;
    const char *triple;
} settings;

static pt_error *identify_rust_target(pt_target *target) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_rustc_version rustc;
    PT_TRY(pt_ask_rustc_version(NULL, &arena, &rustc));
    return pt_target_of_rust(target, &rustc, settings.triple, settings.compiler);
}

static pt_error *identify_target(pt_target *target) {
    if (settings.rust || settings.rustdoc)
        return identify_rust_target(target);
    if (!settings.compiler)
        return settings.link ? pt_target_of_machine(target) : NULL;
    PT_TRY(pt_target_of_compiler(target, settings.compiler));
    if (target->clang_release && target->clang_release < OLDEST_CLANG)
        return pt_error_in_file(pt_error_new(PT_ERROR_UNSUPPORTED,
                                             "is clang %u; the runtime needs clang %d or later",
                                             target->clang_release, OLDEST_CLANG),
                                settings.compiler);
    if (target->clang_release && !pt_raw_format_of(target->raw_version))
        pt_warn("%s is clang %u, which is newer than this runtime; a program says so at start-up "
                "if its records have a layout that the runtime does not know",
                settings.compiler, target->clang_release);
    return NULL;
}

static pt_error *check_choice(const pt_words *arguments) {
    bool for_clang = settings.compile || settings.link;
    if (arguments->count)
        return pt_error_new(PT_ERROR_USAGE, "unexpected argument '%s'; a compiler goes in --cc",
                            arguments->items[0]);
    const char *without_compiler = settings.cmake          ? "--cmake"
                                   : settings.freestanding ? "--freestanding"
                                                           : NULL;
    int kinds = for_clang + settings.rust + settings.rustdoc + settings.cmake +
                settings.freestanding + settings.hip + settings.openmp_device;
    if (kinds != 1)
        return pt_error_new(PT_ERROR_USAGE,
                            "choose --compile, --link or both; or one of --rust, "
                            "--rustdoc, --cmake, --freestanding, --hip and --openmp-device");
    if (settings.compiler && without_compiler)
        return pt_error_new(PT_ERROR_USAGE, "--cc does not apply to %s", without_compiler);
    if (settings.triple && !settings.rust && !settings.rustdoc)
        return pt_error_new(PT_ERROR_USAGE,
                            "--target is for --rust; for clang, give "
                            "--cc='clang --target=%s'",
                            settings.triple);
    return NULL;
}

static pt_error *print_words(const pt_words *words) {
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, "-"));
    for (size_t i = 0; i < words->count; i++) {
        pt_put(&output, i ? " " : "");
        if (settings.cmake) /* one path, which the user puts in quotes */
            pt_put(&output, words->items[i]);
        else
            pt_put_shell_word(&output, pt_string_of(words->items[i]));
    }
    pt_put_char(&output, '\n');
    return pt_output_finish(&output);
}

static pt_error *run_flags(const pt_words *arguments) {
    PT_SCOPED(pt_flags_free) pt_flags storage = {0};
    pt_flags *flags = &storage;
    PT_TRY(check_choice(arguments));
    PT_TRY(identify_target(&flags->target));
    if (settings.compile)
        PT_TRY(pt_flags_add_compile(flags));
    if (settings.link)
        PT_TRY(pt_flags_add_link(flags));
    if (settings.rust)
        PT_TRY(pt_flags_add_rust(flags));
    if (settings.rustdoc)
        PT_TRY(pt_flags_add_rustdoc(flags));
    if (settings.cmake)
        PT_TRY(pt_flags_add_path(flags, "", "lib/cmake/proftally/proftallyProject.cmake"));
    if (settings.freestanding)
        PT_TRY(pt_flags_add_freestanding(flags));
    if (settings.hip)
        PT_TRY(pt_flags_add_hip(flags));
    if (settings.openmp_device)
        PT_TRY(pt_flags_add_openmp_device(flags));
    return print_words(&flags->words);
}

static const pt_option options[] = {
    {"compile", .flag = &settings.compile,
     .help = "For compiling with clang: makes the counts of threads exact"},
    {"link", .flag = &settings.link, .help = "For linking a program or shared library with clang"},
    {"rust", .flag = &settings.rust, .help = "For rustc, or RUSTFLAGS"},
    {"rustdoc", .flag = &settings.rustdoc,
     .help = "For RUSTDOCFLAGS, without which doctests cannot link such a crate"},
    {"cmake", .flag = &settings.cmake,
     .help = "For CMAKE_PROJECT_INCLUDE: a file that instruments the whole project"},
    {"freestanding", .flag = &settings.freestanding,
     .help = "For firmware and WebAssembly: the sources to compile, and their include folder"},
    {"hip", .flag = &settings.hip, .help = "For a HIP program, with counts from its GPUs"},
    {"openmp-device", .flag = &settings.openmp_device,
     .help = "For linking an OpenMP program, with counts from its target regions"},
    {"cc", .text = &settings.compiler, .value_name = "COMPILER",
     .help = "The C compiler, with the options that choose its target"},
    {"target", .text = &settings.triple, .value_name = "TRIPLE",
     .help = "With --rust or --rustdoc: the target, as rustc spells it"},
    {0},
};

const pt_command pt_command_flags = {
    .name = "flags",
    .summary = "Print what a build adds to use proftally's runtime",
    .usage = "KIND [--cc=COMPILER]",
    .description = "KIND is --compile, --link or both, or one of the other options below.\n\n"
                   "The flags choose the runtime, not the instrumentation: also pass\n"
                   "-fprofile-generate, or -fprofile-instr-generate -fcoverage-mapping, or\n"
                   "rustc's -Cinstrument-coverage or -Cprofile-generate. A path with spaces is\n"
                   "quoted for the shell.\n\n"
                   "A target that has no installed runtime gets one on first use, in your cache:\n"
                   "  proftally flags --compile --link --cc='clang --target=aarch64-linux-gnu'\n\n"
                   "--cmake also instruments. It prints one path, unquoted:\n"
                   "  cmake -DCMAKE_PROJECT_INCLUDE=\"$(proftally flags --cmake)\" ...\n",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run_flags,
};
