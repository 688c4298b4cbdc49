#include "os/output_file.h"

#include "base/path.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/system/processes.h"

#include <errno.h>
#include <stdatomic.h>

enum { LINK_DEPTH_LIMIT = 40 };

typedef struct {
    pt_output_target target; /* first, so that a pointer to it is one to the whole */
    int descriptor;
    char *path;
    char *temporary_path; /* set while the file is waiting to replace `path` */
    bool is_unnamed;      /* it has no name yet, so a kill leaves nothing behind */
    bool is_durable;
} output_file;

static int write_all(pt_output_target *target, const char *data, size_t size) {
    return pt_write_all(((output_file *)target)->descriptor, data, size, PT_IN_TURN) ? 0 : errno;
}

static int move_into_place(pt_output_target *target) {
    output_file *file = (output_file *)target;
    if (!file->temporary_path)
        return 0;
    if (file->is_durable && !pt_sync(file->descriptor))
        return errno;
    if (file->is_unnamed) {
        if (!pt_name_unnamed(file->descriptor, file->temporary_path))
            return errno;
        file->is_unnamed = false;
    }
    /* Network file systems report a full disk only when the file is closed. */
    bool closed = pt_close(file->descriptor);
    file->descriptor = -1;
    if (!closed || !pt_replace(file->temporary_path, file->path))
        return errno;
    free(file->temporary_path);
    file->temporary_path = NULL;
    return 0;
}

static void release(pt_output_target *target) {
    output_file *file = (output_file *)target;
    if (file->descriptor >= 0)
        pt_close(file->descriptor);
    if (file->temporary_path && !file->is_unnamed)
        pt_unlink(file->temporary_path);
    free(file->temporary_path);
    free(file->path);
    free(file);
}

/* Takes `path` over, which may be NULL for want of memory. NULL if out of memory. */
static output_file *attach_file(pt_output *output, char *path) {
    output_file *file = path ? malloc(sizeof *file) : NULL;
    if (!file) {
        free(path);
        return NULL;
    }
    *file =
        (output_file){{path, write_all, move_into_place, release}, .descriptor = -1, .path = path};
    output->target = &file->target;
    return file;
}

/* The text of an output in memory, to release with free; NULL if out of memory. */
static char *take_text(pt_output *text) {
    pt_put_char(text, '\0');
    if (text->error_number)
        pt_output_free(text);
    return text->data;
}

/* The file that `path` finally names, even if that does not exist yet. */
static char *follow_links(const char *path) {
    char *current = pt_strdup(path);
    for (int depth = 0; current && depth < LINK_DEPTH_LIMIT; depth++) {
        PT_SCOPED(pt_free_pointer) char *target = pt_readlink(current);
        if (!target && errno != ENOMEM)
            break;
        pt_output next = {.error_number = target ? 0 : ENOMEM};
        if (target && !pt_is_rooted(target))
            pt_put_string(&next, pt_folder_of(pt_string_of(current)));
        pt_put(&next, target ? target : "");
        free(current);
        current = take_text(&next);
    }
    return current;
}

/* Creates the replacement beside `file->path`, since a rename cannot cross file systems. */
static pt_error *open_replacement(output_file *file) {
    static atomic_uint serial;
    pt_string folder = pt_folder_of(pt_string_of(file->path));
    pt_output text = {0};
    pt_putf(&text, "%.*s" PT_TEMPORARY_PREFIX "%d-%u.tmp", PT_STRING_ARGS(folder), pt_process_id(),
            atomic_fetch_add(&serial, 1));
    char *name = take_text(&text);
    PT_TRY_ALLOC(name);

    file->descriptor = pt_open_unnamed(name);
    file->is_unnamed = file->descriptor >= 0;
    if (!file->is_unnamed)
        file->descriptor = pt_open(name, PT_OPEN_NEW);
    if (file->descriptor < 0) {
        pt_error *error = pt_error_system(errno, file->path);
        free(name);
        return error;
    }
    file->temporary_path = name;
    return NULL;
}

static pt_error *open_stream(pt_output *output, pt_stream stream, const char *name) {
    output_file *file = attach_file(output, pt_strdup(name));
    PT_TRY_ALLOC(file);
    file->descriptor = pt_duplicate(pt_descriptor_of(stream));
    return file->descriptor < 0 ? pt_error_system(errno, name) : NULL;
}

static pt_error *open_path(pt_output *output, const char *path, bool is_durable) {
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return open_stream(output, PT_STANDARD_OUTPUT, "standard output");
    pt_file_status existing;
    bool exists = pt_stat(path, &existing);
    bool is_special = exists && existing.kind != PT_NODE_FILE;
    output_file *file = attach_file(output, is_special ? pt_strdup(path) : follow_links(path));
    PT_TRY_ALLOC(file);
    if (is_special) {
        file->descriptor = pt_open(path, PT_OPEN_WRITE);
        return file->descriptor < 0 ? pt_error_system(errno, path) : NULL;
    }
    file->is_durable = is_durable;
    PT_TRY(open_replacement(file));
    if (exists)
        pt_set_permissions(file->descriptor, existing.permissions);
    return NULL;
}

static pt_error *free_if_failed(pt_output *output, pt_error *error) {
    if (error)
        pt_output_free(output);
    return error;
}

pt_error *pt_output_open(pt_output *output, const char *path) {
    *output = (pt_output){0};
    return free_if_failed(output, open_path(output, path, false));
}

pt_error *pt_output_open_durable(pt_output *output, const char *path) {
    *output = (pt_output){0};
    return free_if_failed(output, open_path(output, path, true));
}

pt_error *pt_output_open_in(pt_output *output, const char *folder, const char *name) {
    *output = (pt_output){0};
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_putf(&path, "%s/%s%c", folder, name, '\0');
    PT_TRY(pt_output_finish(&path));
    char *slash = strrchr(path.data, '/');
    *slash = '\0';
    PT_TRY(pt_make_folders(path.data));
    *slash = '/';
    return pt_output_open(output, path.data);
}

pt_error *pt_output_open_own(pt_output *output, const char *folder, const char *name) {
    *output = (pt_output){0};
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_putf(&path, "%s/%s%c", folder, name, '\0');
    PT_TRY(pt_output_finish(&path));
    PT_TRY(pt_is_link(path.data) ? pt_remove_file(path.data) : NULL);
    return pt_output_open_in(output, folder, name);
}

pt_error *pt_output_open_standard_error(pt_output *output) {
    *output = (pt_output){0};
    return free_if_failed(output, open_stream(output, PT_STANDARD_ERROR, "standard error"));
}
