#include "base/text.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/report_steps.h"
#include "object/object.h"
#include "os/file.h"
#include "os/folder.h"
#include "profile/input/read.h"

#include <sys/stat.h>

enum { MAGIC_SIZE = 16 };

typedef struct {
    pt_input_list *list;
    bool has_raw;
    const char *indexed; /* the first, if any */
} folder_scan;

/* Leaves `start` zeroed past the end of the file, or throughout if that cannot be read. */
static pt_bytes read_start(const char *path, uint8_t start[MAGIC_SIZE]) {
    PT_SCOPED(pt_file_close) pt_file file;
    pt_error *error = pt_file_open(&file, path);
    if (!error)
        error = pt_file_read_at(&file, 0, start, (size_t)PT_MIN(file.size, MAGIC_SIZE));
    pt_error_free(error);
    return (pt_bytes){start, MAGIC_SIZE};
}

/* Unlike `merge`, this takes build folders, which hold much else. */
static pt_error *visit_file(void *context, const char *path) {
    folder_scan *scan = context;
    pt_string name = pt_string_of(strrchr(path, '/'));
    pt_file_kind kind = PT_FILE_OTHER;
    if (pt_ends_with(name, ".profraw"))
        kind = PT_FILE_RAW;
    else if (!pt_contains(name, pt_string_of(".profraw."))) /* set aside, or still being made */
        kind = pt_profile_file_kind(read_start(path, (uint8_t[MAGIC_SIZE]){0}));
    if (kind == PT_FILE_OTHER && !pt_ends_with(name, ".profdata") &&
        !pt_ends_with(name, ".proftext"))
        return NULL;
    PT_TRY(pt_add_input_path(scan->list, path, 1));
    scan->has_raw |= kind == PT_FILE_RAW;
    if (kind == PT_FILE_INDEXED && !scan->indexed)
        scan->indexed = scan->list->files.items[scan->list->files.count - 1].path;
    return NULL;
}

static bool enter_folder(void *context, const char *path, const char *name) {
    (void)context;
    (void)path;
    return strcmp(name, ".git") != 0;
}

static pt_error *add_profiles(pt_input_list *list, const char *path) {
    if (pt_is_folder(path)) {
        folder_scan scan = {.list = list};
        PT_TRY(pt_walk_folder(path, &(pt_walk){visit_file, enter_folder, .context = &scan}));
        if (scan.has_raw && scan.indexed)
            pt_warn("%s is added to the raw profiles beside it; if it was merged from them, name "
                    "only the one or the others",
                    scan.indexed);
        return NULL;
    }
    /* llvm-cov takes binaries here, so habit leads to this. Pipes must not be read twice. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        pt_looks_like_object(read_start(path, (uint8_t[MAGIC_SIZE]){0})))
        return pt_error_new(PT_ERROR_USAGE,
                            "%s is a binary, not a profile; pass it as --binaries=%s", path, path);
    return pt_add_input_path(list, path, 1);
}

static int list_profiles(pt_input_list *list, const pt_words *paths) {
    if (!paths->count && !pt_is_folder(PT_DEFAULT_PROFILE_FOLDER))
        return pt_fail("no profiles given; name files or folders, or collect some with "
                       "'proftally run -- COMMAND'");
    const char *first = paths->count ? paths->items[0] : PT_DEFAULT_PROFILE_FOLDER;
    for (size_t i = 0; i < PT_MAX(paths->count, 1); i++)
        if (pt_exit_status(add_profiles(list, i ? paths->items[i] : first)))
            return 1;
    if (list->files.count)
        return 0;
    pt_fail(
        "found no profiles in '%s'; 'proftally run -- COMMAND' runs a program and collects them",
        first);
    pt_tell_how_to_instrument();
    return 1;
}

static int run_report(const pt_words *paths) {
    PT_SCOPED(pt_report_job_free) pt_report_job job = {0};
    if (pt_report_start(&job, &pt_report_flags) || list_profiles(&job.profiles, paths) ||
        pt_report_read(&job) || pt_report_write(&job))
        return 1;
    return pt_apply_thresholds(job.settings, &job.sum);
}

const pt_command pt_command_report = {
    .name = "report",
    .summary = "Turn profiles into a coverage report, finding their binaries by build id",
    .usage = "[options] [PROFILE|FOLDER...]",
    .description =
        "Takes raw profiles, indexed profiles and folders of them; with none, those of the\n"
        "last 'proftally run'. Each is paired with its binary by build id, or else by\n"
        "function hashes. Binaries come from --binaries, .build-id trees and, if\n"
        "DEBUGINFOD_URLS is set, debuginfod. Instrumented programs under --binaries that\n"
        "never ran count as uncovered, unless they are stale. LCOV_EXCL_ markers in the\n"
        "sources are honoured.\n"
        "\n"
        "The exit status is 1 after an error, and 2 if a --fail-under threshold is missed.\n",
    .tables = (const pt_option *const[]){pt_report_option_table, NULL},
    .run = run_report,
};
