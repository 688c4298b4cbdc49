#include "os/process.h"

#include "os/file.h"

#include <errno.h>

/* Leaves the file's position at its start. */
static pt_error *fill(int descriptor, pt_bytes contents) {
    return pt_write_all(descriptor, contents.data, contents.size, 0) && pt_seek(descriptor, 0)
               ? NULL
               : pt_error_system(errno, NULL);
}

static pt_error *load_printed(const char *name, int descriptor, pt_arena *arena, pt_bytes *text) {
    pt_file_status status;
    if (!pt_fstat(descriptor, &status))
        return pt_error_system(errno, NULL);
    pt_file file = {.path = name, .size = status.size, .descriptor = descriptor};
    return pt_file_load(&file, 0, file.size, arena, text);
}

/* Without `errors`, the command has our standard error. */
static pt_error *run_and_load(const char *const *command, const char *const *variables,
                              pt_bytes input, pt_arena *arena, pt_bytes *output, pt_bytes *errors,
                              bool *succeeded) {
    /* Files rather than pipes, so that neither side can wait for the other. */
    PT_SCOPED(pt_close_descriptor) int given = pt_open_scratch();
    PT_SCOPED(pt_close_descriptor) int printed = pt_open_scratch();
    PT_SCOPED(pt_close_descriptor) int complaints = pt_open_scratch();
    if (given < 0 || printed < 0 || complaints < 0)
        return pt_error_system(errno, NULL);
    PT_TRY(fill(given, input));

    PT_SCOPED(pt_launch_free) pt_launch launch = {0};
    PT_TRY(pt_prepare_launch(&launch, command, variables));
    const int streams[] = {given, printed,
                           errors ? complaints : pt_descriptor_of(PT_STANDARD_ERROR)};
    pt_child_ending ending = {0};
    int failure = pt_run_child(launch.command.items, launch.environment.items, streams, &ending);
    if (failure)
        return pt_error_system(failure, NULL);
    *succeeded = ending.exit_code == 0;

    PT_TRY(load_printed(command[0], printed, arena, output));
    return errors ? load_printed(command[0], complaints, arena, errors) : NULL;
}

pt_error *pt_run_filter(const char *const *command, pt_bytes input, pt_arena *arena,
                        pt_bytes *output, bool *succeeded) {
    return run_and_load(command, NULL, input, arena, output, NULL, succeeded);
}

pt_error *pt_run_capturing(const char *const *command, const char *const *variables,
                           pt_arena *arena, pt_bytes *output, pt_bytes *errors, bool *succeeded) {
    return run_and_load(command, variables, (pt_bytes){0}, arena, output, errors, succeeded);
}

pt_error *pt_replace_standard_input(pt_bytes contents) {
    PT_SCOPED(pt_close_descriptor) int file = pt_open_scratch();
    if (file < 0 || !pt_redirect(PT_STANDARD_INPUT, file))
        return pt_error_system(errno, NULL);
    return fill(file, contents);
}
