#include "workflow/runtime/build.h"

#include "base/hash.h"
#include "base/path.h"
#include "format/raw.h"
#include "os/cache.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/installation.h"
#include "os/output_file.h"
#include "os/parallel.h"
#include "workflow/run/ask.h"
#include "workflow/run/words.h"
#include "workflow/runtime/archive.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_RAW_VERSION = 7, MEMBER_LIMIT = 16 };

typedef struct {
    const pt_target *target;
    const char *sources, *scratch;
    pt_words command; /* what all compilations start with */
    size_t count;
    pt_archive_member members[MEMBER_LIMIT];
    struct {
        const char *source;
        char symbol[32];
        unsigned stated_version;
        pt_arena arena;
    } jobs[MEMBER_LIMIT];
    uint64_t digest; /* of all that goes into the archive */
    pt_arena arena;
} runtime_build;

static void free_build(runtime_build *build) {
    for (size_t i = 0; i < build->count; i++) {
        pt_arena_free(&build->jobs[i].arena);
        PT_VECTOR_FREE(&build->members[i].symbols);
    }
    PT_VECTOR_FREE(&build->command);
    pt_arena_free(&build->arena);
}

static bool is_for_windows(const runtime_build *build) {
    return build->target->style == PT_LINK_MINGW || build->target->style == PT_LINK_MSVC;
}

static void add_member(runtime_build *build, const char *source, const char *symbol,
                       unsigned stated_version) {
    size_t index = build->count++;
    pt_archive_member *member = &build->members[index];
    snprintf(member->name, sizeof member->name, "proftally%u.o", (unsigned)index % MEMBER_LIMIT);
    snprintf(build->jobs[index].symbol, sizeof build->jobs[index].symbol, "%s%s",
             build->target->style == PT_LINK_MACHO ? "_" : "", symbol);
    build->jobs[index].source = source;
    build->jobs[index].stated_version = stated_version;
}

/* The same members as in runtime/CMakeLists.txt. Only ELF lets the link choose the raw version. */
static pt_error *list_members(runtime_build *build) {
    const pt_target *target = build->target;
    bool is_elf = target->style == PT_LINK_ELF;
    if (!is_elf && !target->raw_version)
        return pt_error_advise(
            pt_error_new(PT_ERROR_UNSUPPORTED, "cannot tell which profile format %s will need",
                         target->name),
            "--cc must name the clang that compiles the program, and --rust needs rustc");
    add_member(build, "runtime.c", "pt_runtime", is_elf ? 0 : target->raw_version);
    /* There the defaults are common symbols, but zig would export those. */
    if (target->style == PT_LINK_MACHO && !target->is_zig)
        return NULL;
    add_member(build, "hosted/api/default_filename.c", "__llvm_profile_filename", 0);
    add_member(build, "hosted/api/default_version.c", "__llvm_profile_raw_version", 0);
    if (is_for_windows(build))
        add_member(build, "os/windows/default_start.c", "__llvm_profile_runtime", 0);
    for (unsigned version = FIRST_RAW_VERSION; is_elf && pt_raw_format_of(version); version++) {
        char symbol[32];
        snprintf(symbol, sizeof symbol, "pt_raw_version_%u", version);
        add_member(build, "hosted/api/stated_version.c", symbol, version);
    }
    return NULL;
}

/* The user's options come first, so that ours undo those that must not apply to the runtime. */
static pt_error *start_command(runtime_build *build) {
    const pt_target *target = build->target;
    pt_words *command = &build->command;
    pt_arena *arena = &build->arena;
    PT_TRY(pt_installed_path(PT_RUNTIME_SOURCES, arena, &build->sources));
    const char *path;
    pt_bytes options;
    PT_TRY(pt_installed_path(PT_RUNTIME_SOURCES "/options.rsp", arena, &path));
    PT_TRY(pt_read_file(path, arena, &options));

    PT_TRY_ALLOC(pt_copy_words(command, &target->compiler, arena));
    PT_TRY(pt_split_words(options, arena, command));
    if (target->style == PT_LINK_ELF || target->style == PT_LINK_MACHO)
        PT_TRY_ALLOC(PT_PUSH(command, "-fPIC"));
    if (is_for_windows(build))
        PT_TRY_ALLOC(PT_PUSH(command, "-ffreestanding"));
    if (target->clang_release)
        PT_TRY(pt_add_parts(command, arena,
                            pt_string_of("-fno-profile-instr-generate -fno-profile-generate "
                                         "-fno-coverage-mapping -Qunused-arguments"),
                            ' '));
    return pt_add_parts(command, arena, pt_string_of("-w -c -x c"), ' ');
}

static void add_to_digest(runtime_build *build, pt_string text) {
    build->digest = pt_hash_pair(pt_stored_hash(text), build->digest);
}

static pt_error *digest_source(void *context, const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes text;
    PT_TRY(pt_read_file(path, &arena, &text));
    add_to_digest(context, pt_string_of_bytes(text));
    return NULL;
}

/* The macros stand for the compiler's release and for the C library's. */
static pt_error *take_digest(runtime_build *build) {
    build->digest = build->jobs[0].stated_version;
    add_to_digest(build, pt_string_of(PT_VERSION));
    add_to_digest(build, pt_string_of_bytes(build->target->macros));
    for (size_t i = 0; i < build->command.count; i++)
        add_to_digest(build, pt_string_of(build->command.items[i]));
    return pt_walk_folder(build->sources,
                          &(pt_walk){.visit_file = digest_source, .context = build});
}

static pt_error *compile_member(void *context, size_t index, unsigned worker) {
    (void)worker;
    runtime_build *build = context;
    pt_arena *arena = &build->jobs[index].arena;
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    if (build->jobs[index].stated_version)
        PT_TRY(pt_add_word(&words, arena, "-DPT_STATED_VERSION=%u",
                           build->jobs[index].stated_version));
    PT_TRY(pt_add_word(&words, arena, "-I%s", build->sources));
    if (is_for_windows(build))
        PT_TRY(pt_add_word(&words, arena, "-I%s/os/windows/libc", build->sources));
    PT_TRY(pt_add_word(&words, arena, "%s/%s", build->sources, build->jobs[index].source));
    const char *object =
        pt_arena_format(arena, "%s/%s", build->scratch, build->members[index].name);
    PT_TRY_ALLOC(object && PT_PUSH(&words, "-o") && PT_PUSH(&words, object) &&
                 PT_PUSH(&words, NULL));

    pt_error *error = pt_error_advise(
        pt_ask(&build->command, words.items, "cannot build the runtime", arena, &(pt_bytes){0}),
        "It needs the target's C headers; name a compiler that has them in --cc");
    error = error ? error : pt_read_file(object, arena, &build->members[index].object);
    pt_unlink(object);
    PT_TRY(error);
    PT_TRY_ALLOC(PT_PUSH(&build->members[index].symbols, build->jobs[index].symbol));
    if (index)
        return NULL;
    return build->target->style == PT_LINK_MACHO
               ? pt_list_llvm_symbols_of_macho(build->members, arena)
           : is_for_windows(build) ? pt_list_llvm_symbols_of_coff(build->members, arena)
                                   : pt_list_llvm_symbols_of_elf(build->members, arena);
}

static pt_error *build_archive(runtime_build *build, const char *path) {
    PT_TRY(pt_make_temporary_folder("proftally-runtime", &build->arena, &build->scratch));
    pt_error *error = pt_parallel_for(0, build->count, compile_member, build);
    pt_rmdir(build->scratch);
    PT_TRY(error);
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open_durable(&output, path));
    pt_put_archive(&output, build->members, build->count, build->target->style == PT_LINK_MACHO);
    return pt_output_finish(&output);
}

pt_error *pt_provide_runtime(const pt_target *target, pt_arena *arena, const char **archive) {
    if (!target->name && !target->compiler.count)
        return pt_installed_path(PT_RUNTIME_FOLDER "/" PT_RUNTIME_ARCHIVE, arena, archive);
    if (!target->name)
        return pt_error_advise(
            pt_error_in_file(pt_error_new(PT_ERROR_UNSUPPORTED, "compiles for no operating system"),
                             target->compiler.items[0]),
            "For firmware and WebAssembly, use --freestanding");
    PT_TRY(pt_installed_runtime(target->name, arena, archive));
    if (*archive && !target->has_settings)
        return NULL;

    PT_SCOPED(free_build) runtime_build build = {.target = target};
    PT_TRY(list_members(&build));
    PT_TRY(start_command(&build));
    PT_TRY(take_digest(&build));
    const char *cache;
    PT_TRY(pt_cache_folder(arena, &cache));
    const char *folder =
        pt_arena_format(arena, "%s/runtimes/%s-%016" PRIx64, cache, target->name, build.digest);
    PT_TRY_ALLOC(folder);
    *archive = pt_arena_format(arena, "%s/%s", folder,
                               target->style == PT_LINK_MSVC ? PT_RUNTIME_NAME ".lib"
                                                             : PT_RUNTIME_ARCHIVE);
    const char *lock_path = pt_arena_format(arena, "%s/lock", folder);
    PT_TRY_ALLOC(*archive && lock_path);
    if (pt_exists(*archive))
        return NULL;

    PT_TRY(pt_error_advise(pt_make_folders(folder), "Set PROFTALLY_CACHE to a writable folder"));
    /* The archive appears whole or not at all, so the lock only saves work, and may fail. */
    PT_SCOPED(pt_close_descriptor) int lock = pt_open(lock_path, PT_OPEN_LOCK);
    if (lock >= 0)
        pt_lock_descriptor(lock, PT_LOCK_EXCLUSIVE);
    return pt_exists(*archive) ? NULL : build_archive(&build, *archive);
}
