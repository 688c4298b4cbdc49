#include "workflow/cargo/unit.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"

/* With these names, a search of the target folder for profiles passes over the files. */
#define FOLDER "%s.proftally"
#define NOTE FOLDER "/" PT_TEMPORARY_PREFIX "inputs"
#define PROFILES FOLDER "/" PT_TEMPORARY_PREFIX "%%m.profraw"

const char *pt_stem_of_output(const char *path, pt_arena *arena) {
    pt_string name;
    pt_string extension;
    /* A crate's name has no dot, and only libraries get a prefix. */
    if (pt_split(pt_string_of(pt_file_name_of(path)), '.', &name, &extension) &&
        !pt_ends_with(extension, "exe") && !pt_ends_with(extension, "dll"))
        pt_consume_prefix(&name, "lib");
    return pt_arena_format(arena, "%.*s%.*s", PT_STRING_ARGS(pt_folder_of(pt_string_of(path))),
                           PT_STRING_ARGS(name));
}

static pt_error *remove_file(void *context, const char *path) {
    (void)context;
    return pt_remove_file(path);
}

pt_error *pt_unit_begin(const char *stem, pt_arena *arena, pt_words *variables) {
    const char *folder = pt_arena_format(arena, FOLDER, stem);
    PT_TRY_ALLOC(folder);
    if (pt_is_folder(folder))
        PT_TRY(pt_walk_folder(folder, &(pt_walk){.visit_file = remove_file}));
    if (!strchr(stem, '%'))
        return pt_add_word(variables, arena, PT_PROFILE_VARIABLE "=" PROFILES, stem);
    /* A pattern cannot spell a percent sign, but it can take a folder from TMPDIR. */
    PT_TRY(pt_make_folders(folder));
    PT_TRY(pt_add_word(variables, arena, "TMPDIR=%s", folder));
    return pt_add_word(variables, arena,
                       PT_PROFILE_VARIABLE "=%%t/" PT_TEMPORARY_PREFIX "%%m.profraw");
}

pt_error *pt_unit_finish(const char *stem, const pt_words *inputs, pt_arena *arena) {
    const char *folder = pt_arena_format(arena, FOLDER, stem);
    const char *path = pt_arena_format(arena, NOTE, stem);
    PT_TRY_ALLOC(folder && path);
    PT_TRY(pt_make_folders(folder));
    PT_SCOPED(pt_output_free) pt_output note = {0};
    PT_TRY(pt_output_open(&note, path));
    for (size_t i = 0; i < inputs->count; i++)
        pt_putf(&note, "%s%c", inputs->items[i], '\0');
    return pt_output_finish(&note);
}

typedef struct {
    pt_arena *arena;
    pt_words *profiles;
} listing;

static pt_error *add_if_profile(void *context, const char *path) {
    const listing *self = context;
    bool is_profile = pt_ends_with(pt_string_of(path), ".profraw");
    return is_profile ? pt_add_word(self->profiles, self->arena, "%s", path) : NULL;
}

pt_error *pt_unit_read(const char *stem, pt_arena *arena, pt_words *inputs, pt_words *profiles,
                       bool *is_known) {
    const char *folder = pt_arena_format(arena, FOLDER, stem);
    const char *path = pt_arena_format(arena, NOTE, stem);
    const char *dependencies =
        pt_arena_format(arena, "%s.d", stem); /* each compilation writes it */
    PT_TRY_ALLOC(folder && path && dependencies);
    int64_t noted = pt_modification_time(path);
    *is_known = noted && noted >= pt_modification_time(dependencies);
    if (!*is_known)
        return NULL;
    pt_bytes note;
    PT_TRY(pt_read_file(path, arena, &note));
    PT_TRY(pt_add_parts(inputs, arena, pt_string_of_bytes(note), '\0'));
    return pt_walk_folder(folder,
                          &(pt_walk){add_if_profile, .context = &(listing){arena, profiles}});
}
