#include "workflow/tests/mirror.h"

#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"

static pt_error *copy_file(const char *path, const char *folder, const char *name) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes contents;
    PT_TRY(pt_read_file(path, &arena, &contents));
    PT_SCOPED(pt_output_free) pt_output copy = {0};
    PT_TRY(pt_output_open_in(&copy, folder, name));
    pt_put_bytes(&copy, contents.data, contents.size);
    return pt_output_finish(&copy);
}

static pt_error *copy_in(void *context, const char *path) {
    pt_mirror *self = context;
    const char *name = path + strlen(self->original) + 1;
    PT_TRY(copy_file(path, self->copy, name));
    const char *copy = pt_arena_format(&self->arena, "%s/%s", self->copy, name);
    PT_TRY_ALLOC(copy && PT_PUSH(&self->files, (pt_mirrored_file){copy + strlen(self->copy) + 1,
                                                                  pt_modification_time(copy)}));
    return NULL;
}

pt_error *pt_mirror_start(pt_mirror *mirror, const char *original, const char *copy) {
    mirror->original = original;
    mirror->copy = copy;
    PT_TRY(pt_make_folders(copy));
    return pt_walk_folder(original, &(pt_walk){copy_in, .context = mirror});
}

static pt_error *copy_back_if_changed(void *context, const char *path) {
    const pt_mirror *self = context;
    const char *name = path + strlen(self->copy) + 1;
    for (size_t i = 0; i < self->files.count; i++)
        if (strcmp(self->files.items[i].name, name) == 0 &&
            self->files.items[i].modified == pt_modification_time(path))
            return NULL;
    return copy_file(path, self->original, name);
}

pt_error *pt_mirror_pass_back(pt_mirror *mirror) {
    if (!mirror->copy || !pt_is_folder(mirror->copy))
        return NULL;
    for (size_t i = 0; i < mirror->files.count; i++) {
        const char *name = mirror->files.items[i].name;
        const char *copy = pt_arena_format(&mirror->arena, "%s/%s", mirror->copy, name);
        const char *original = pt_arena_format(&mirror->arena, "%s/%s", mirror->original, name);
        PT_TRY_ALLOC(copy && original);
        PT_TRY(pt_exists(copy) ? NULL : pt_remove_file(original));
    }
    return pt_walk_folder(mirror->copy, &(pt_walk){copy_back_if_changed, .context = mirror});
}

void pt_mirror_free(pt_mirror *mirror) {
    PT_VECTOR_FREE(&mirror->files);
    pt_arena_free(&mirror->arena);
}
