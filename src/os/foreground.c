#include "os/foreground.h"

#include "base/path.h"
#include "os/launch.h"
#include "os/threads.h"

#include <errno.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* `error` says why the command did not start, or is NULL. */
static pt_error *name_command(pt_error *error, const char *name, pt_child_ending *ending) {
    if (error && error->error_number == ENOENT) {
        ending->exit_code = EXIT_NOT_FOUND;
        if (!pt_folder_of(pt_string_of(name)).size) {
            pt_error_free(error);
            error = pt_error_new(PT_ERROR_NOT_FOUND, "command not found");
        }
    }
    return pt_error_in_file(error, name);
}

pt_error *pt_run_in_foreground(const char *const *command, const char *const *variables,
                               pt_child_ending *ending) {
    return pt_run_in_foreground_with(command, variables, NULL, ending);
}

pt_error *pt_run_in_foreground_with(const char *const *command, const char *const *variables,
                                    const pt_chore *chore, pt_child_ending *ending) {
    *ending = (pt_child_ending){.exit_code = EXIT_CANNOT_RUN};
    PT_SCOPED(pt_launch_free) pt_launch launch = {.looks_here = true};
    PT_TRY(name_command(pt_prepare_launch(&launch, command, variables), command[0], ending));
    pt_wait_for_lingering_threads(); /* one of them could take a signal */
    int failure = pt_attend_child(launch.command.items, launch.environment.items, chore, ending);
    return failure ? name_command(pt_error_system(failure, NULL), command[0], ending) : NULL;
}

pt_error *pt_become(const char *const *command, const char *const *variables,
                    pt_child_ending *ending) {
    *ending = (pt_child_ending){.exit_code = EXIT_CANNOT_RUN};
    PT_SCOPED(pt_launch_free) pt_launch launch = {.looks_here = true};
    PT_TRY(name_command(pt_prepare_launch(&launch, command, variables), command[0], ending));
    int failure = pt_exec(launch.command.items, launch.environment.items);
    return name_command(pt_error_system(failure, NULL), command[0], ending);
}
