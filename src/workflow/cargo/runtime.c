#include "workflow/cargo/runtime.h"

#include "base/messenger.h"
#include "base/pattern.h"
#include "base/text.h"
#include "os/file.h"
#include "workflow/cargo/variables.h"
#include "workflow/run/folder.h"

#include <errno.h>

static bool has_our_runtime(const char *triple) {
    static const char *const served[] = {"*-linux-*", "x86_64-pc-windows-*", "*-apple-darwin",
                                         "x86_64-*-freebsd"};
    bool is_served = false;
    for (size_t i = 0; i < PT_COUNT_OF(served); i++)
        is_served |= pt_wildcard_matches(served[i], triple);
    return is_served && !strstr(triple, "-android");
}

pt_error *pt_cargo_runtime_flags(pt_flags *flags, const pt_words *rustc, const char *triple) {
    pt_rustc_version version;
    PT_TRY(pt_ask_rustc_version(rustc, &flags->arena, &version));
    if (!has_our_runtime(triple ? triple : version.host))
        return NULL;
    pt_error *error = pt_target_of_rust(&flags->target, &version, triple, NULL);
    if (error)
        return pt_demote_to_warning(NULL, error);
    /* Outside ELF the runtime is built for one format, and a newer Rust may write any. */
    bool can_build = flags->target.style == PT_LINK_ELF || flags->target.raw_version;
    return can_build ? pt_flags_add_rust(flags) : NULL;
}

/* An answer is the layout flag and then the others, each ended by a NUL. */
static pt_error *put_answer(pt_output *answer, const pt_words *rustc, const char *triple) {
    PT_SCOPED(pt_flags_free) pt_flags flags = {0};
    PT_TRY(pt_cargo_runtime_flags(&flags, rustc, triple));
    pt_putf(answer, "%s%c", flags.words.count ? pt_rust_layout_flag(&flags.target) : "", '\0');
    for (size_t i = 0; i < flags.words.count; i++)
        pt_putf(answer, "%s%c", flags.words.items[i], '\0');
    return pt_output_finish(answer);
}

static pt_error *read_answer(pt_cargo_runtime *runtime, pt_string answer, pt_arena *arena) {
    pt_string layout_flag;
    pt_split(answer, '\0', &layout_flag, &answer);
    PT_TRY_ALLOC(runtime->layout_flag = pt_arena_string(arena, layout_flag));
    return pt_add_parts(&runtime->flags, arena, answer, '\0');
}

/* One command may use several releases of Rust, and outside ELF each needs its own runtime. */
static pt_error *locate_answer(const pt_words *rustc, const char *triple, pt_arena *arena,
                               const char **path) {
    pt_run_files run;
    PT_TRY(pt_find_enclosing_run(arena, &run));
    if (!run.folder)
        return NULL;
    uint64_t key = pt_hash_pair(pt_md5(pt_string_of(triple ? triple : "")),
                                pt_md5(pt_string_of(pt_variable("RUSTUP_TOOLCHAIN"))));
    for (size_t i = 0; i < rustc->count; i++)
        key = pt_hash_pair(key, pt_md5(pt_string_of(rustc->items[i])));
    const char *name = pt_arena_format(arena, "runtime-%016" PRIx64, key);
    PT_TRY_ALLOC(name && (*path = pt_side_file(&run, name, arena)));
    return NULL;
}

pt_error *pt_recall_cargo_runtime(pt_cargo_runtime *runtime, const pt_words *rustc,
                                  const char *triple, pt_arena *arena) {
    const char *path = NULL;
    PT_TRY(locate_answer(rustc, triple, arena, &path));
    /* Those that start together wait here for the first. Without a file each finds out for itself.
     */
    PT_SCOPED(pt_close_descriptor) int file = path ? pt_open(path, PT_OPEN_LOG) : -1;
    bool is_shared = file >= 0 && pt_lock_descriptor(file, PT_LOCK_EXCLUSIVE);
    pt_bytes known = {0};
    PT_TRY(is_shared ? pt_read_file(path, arena, &known) : NULL);
    if (known.size)
        return read_answer(runtime, pt_string_of_bytes(known), arena);

    PT_SCOPED(pt_output_free) pt_output answer = {0};
    PT_TRY(put_answer(&answer, rustc, triple));
    if (is_shared && !pt_write_all(file, answer.data, answer.size, PT_IN_TURN))
        return pt_error_system(errno, path);
    return read_answer(runtime, pt_output_text(&answer), arena);
}
