#ifndef PT_CLI_FRAME_HELP_H
#define PT_CLI_FRAME_HELP_H

#include "base/output.h"
#include "cli/frame/options.h"

/* `invocation` is what the user types to reach the command, such as "proftally cov show". */
void pt_put_help(pt_output *output, const pt_command *command, const char *invocation);

/* Such as "-o, --output=FILE" or "--format=text|html". */
void pt_put_option_syntax(pt_output *output, const pt_option *option);

#endif
