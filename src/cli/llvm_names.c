#include "cli/llvm_names.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/frame/dispatch.h"
#include "cli/frame/messages.h"
#include "os/next_program.h"
#include "profile/profile.h"

static bool is_option(const char *word, const char *name) {
    return word[0] == '-' && strcmp(word + 1 + (word[1] == '-'), name) == 0;
}

/* Whether a profile, or a list of them, comes from standard input. */
static bool reads_standard_input(char **argv) {
    for (char **word = argv + 1; *word; word++) {
        if (strcmp(*word, "-") == 0 && !is_option(word[-1], "o") && !is_option(word[-1], "output"))
            return true;
        if (is_option(*word, "f=-") || is_option(*word, "input-files=-") ||
            pt_ends_with(pt_string_of(*word), "/dev/stdin"))
            return true;
    }
    return false;
}

/* What was read from the shell's <(COMMAND) is gone. */
static bool names_pipe(char **argv) {
    while (*argv && !strstr(*argv, "/dev/fd/"))
        argv++;
    return *argv;
}

static void hand_over(const pt_error *error, bool has_begun, char **argv) {
    if (has_begun ? !pt_is_foreign_profile_error(error) || names_pipe(argv)
                  : error->code != PT_ERROR_UNSUPPORTED)
        return;
    if (has_begun && reads_standard_input(argv))
        pt_rewind_standard_input();
    pt_error *failure = pt_become_next_program(pt_file_name_of(argv[0]), argv);
    if (failure)
        pt_error_free(pt_demote_to_warning(&pt_console, failure));
}

int pt_stand_in_for_llvm(const pt_command *tool, int argc, char **argv) {
    pt_error *error = reads_standard_input(argv) ? pt_keep_standard_input() : NULL;
    return error ? pt_exit_status(error) : pt_dispatch_with_hook(tool, argc, argv, hand_over);
}
