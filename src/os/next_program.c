/*
 * A wrapper script on PATH may start proftally again. So each program that is given the command is
 * noted in a variable, and passed over from then on: every round uses one up, and none can loop.
 */
#include "os/next_program.h"

#include "base/output.h"
#include "base/path.h"
#include "os/file.h"
#include "os/installation.h"
#include "os/process.h"

#include <inttypes.h>
#include <stdio.h>

#define TRIED_VARIABLE "PROFTALLY_TRIED_PROGRAMS"

typedef struct {
    char text[48];
} file_identity;

/* False unless `path` leads to a regular file. */
static bool identify(const char *path, file_identity *identity) {
    pt_file_status status;
    if (!pt_stat(path, &status) || status.kind != PT_NODE_FILE)
        return false;
    snprintf(identity->text, sizeof identity->text, "[%" PRIx64 ":%" PRIx64 "]", status.device,
             status.inode);
    return true;
}

static bool is_untried(const char *path, void *tried) {
    PT_SCOPED(pt_free_pointer) char *target = pt_realpath(path);
    file_identity identity;
    return target && !pt_names_program(target, "proftally") && identify(path, &identity) &&
           !strstr(tried, identity.text);
}

/* `tried` ends with a NUL, which is no part of its size. */
static pt_error *note_tried(pt_output *tried, const char *path) {
    file_identity identity = {""};
    identify(path, &identity);
    pt_putf(tried, "%s%c", identity.text, '\0');
    PT_TRY(pt_output_finish(tried));
    tried->size--;
    return NULL;
}

pt_error *pt_become_next_program(const char *name, char **argv) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_output_free) pt_output tried = {0};
    const char *earlier = getenv(TRIED_VARIABLE);
    pt_put(&tried, earlier ? earlier : "");
    PT_SCOPED(pt_free_pointer) char *self = pt_own_program();
    PT_TRY(note_tried(&tried, self ? self : ""));
    char *path = pt_find_in_path_if(name, is_untried, tried.data, &arena);
    if (!path)
        return NULL;
    PT_TRY(note_tried(&tried, path));
    PT_TRY_ALLOC(pt_set_variable(TRIED_VARIABLE, tried.data));

    char *own_name = argv[0];
    argv[0] = path;
    int failure = pt_exec((const char *const *)argv, pt_environment());
    argv[0] = own_name;
    return pt_error_system(failure, path);
}

static int64_t input_start;

pt_error *pt_keep_standard_input(void) {
    if ((input_start = pt_tell(pt_descriptor_of(PT_STANDARD_INPUT))) >= 0)
        return NULL;
    input_start = 0;
    PT_SCOPED(pt_file_close) pt_file input = {0};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes bytes;
    PT_TRY(pt_file_open(&input, "-"));
    PT_TRY(pt_file_load(&input, 0, input.size, &arena, &bytes));
    return pt_replace_standard_input(bytes);
}

void pt_rewind_standard_input(void) { pt_seek(pt_descriptor_of(PT_STANDARD_INPUT), input_start); }
