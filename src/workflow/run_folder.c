#include "workflow/run_folder.h"

#include "base/path.h"
#include "base/text.h"
#include "os/folder.h"
#include "workflow/report.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define ANY_RUN "run-" HEX4 HEX4 HEX4 "-*.profraw"

typedef struct {
    const pt_run_folder *folder;
    pt_input_list *list;
} listing;

static bool enter_no_folder(void *context, const char *path, const char *name) {
    (void)context;
    (void)path;
    (void)name;
    return false;
}

static pt_error *remove_if_ours(void *context, const char *path) {
    (void)context;
    bool failed =
        fnmatch(ANY_RUN, pt_file_name_of(path), 0) == 0 && unlink(path) != 0 && errno != ENOENT;
    return failed ? pt_error_system(errno, path) : NULL;
}

/* Every run holds a shared lock, so one that is still going keeps its profiles. */
static pt_error *tidy_default_folder(const pt_run_folder *folder) {
    int ignore = openat(folder->descriptor, ".gitignore", O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (ignore >= 0) {
        dprintf(ignore, "*\n");
        close(ignore);
    }
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return NULL;
    return pt_walk_folder(
        folder->path, &(pt_walk){.visit_file = remove_if_ours, .enter_folder = enter_no_folder});
}

pt_error *pt_run_folder_open(pt_run_folder *folder, const char *path) {
    folder->path = path ? path : PT_DEFAULT_PROFILE_FOLDER;
    PT_TRY(pt_make_folders(folder->path));
    folder->descriptor = -1;
    folder->absolute = realpath(folder->path, NULL);
    if (!folder->absolute || access(folder->path, W_OK) != 0 ||
        (folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return pt_error_system(errno, folder->path);
    if (!path)
        PT_TRY(tidy_default_folder(folder));
    flock(folder->descriptor, LOCK_SH);

    uint64_t serial;
    if (getentropy(&serial, sizeof serial) != 0)
        return pt_error_system(errno, "getentropy");
    snprintf(folder->prefix, sizeof folder->prefix, "run-%012" PRIx64 "-", serial >> 16);
    return NULL;
}

void pt_run_folder_close(pt_run_folder *folder) {
    if (folder->absolute && folder->descriptor >= 0)
        close(folder->descriptor);
    free(folder->absolute);
}

void pt_put_profile_variable(pt_output *output, const pt_run_folder *folder, bool by_build_id) {
    pt_put(output, "LLVM_PROFILE_FILE=");
    /* A pattern cannot spell a percent sign, and Jenkins puts them in the names of workspaces. */
    if (strchr(folder->absolute, '%'))
        pt_putf(output, "/proc/%d/fd/%d", getpid(), folder->descriptor);
    else
        pt_put(output, folder->absolute);
    /* Processes that end together wait for each other's merge, so each binary gets four files. */
    pt_putf(output, "/%s%s%%4m.profraw%c", folder->prefix, by_build_id ? "%b-" : "", '\0');
}

static pt_error *add_if_ours(void *context, const char *path) {
    const listing *self = context;
    pt_string name = pt_string_of(pt_file_name_of(path));
    bool is_ours = pt_consume_prefix(&name, self->folder->prefix) && pt_ends_with(name, ".profraw");
    return is_ours ? pt_add_found_file(self->list, path, 1) : NULL;
}

pt_error *pt_run_folder_list(const pt_run_folder *folder, pt_input_list *list) {
    if (!pt_is_folder(folder->path)) /* the command cleaned it away */
        return NULL;
    return pt_walk_folder(folder->path, &(pt_walk){add_if_ours, enter_no_folder,
                                                   .context = &(listing){folder, list}});
}
