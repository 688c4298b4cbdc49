/* Stands in for each command until its own file defines it. */
#include "cli/commands.h"

#define PENDING(word)                                                                              \
    __attribute__((weak))                                                                          \
    const pt_command pt_command_##word = {.name = #word, .summary = "Not built yet", .usage = ""}
PENDING(check);
PENDING(cov);
PENDING(flags);
PENDING(merge);
PENDING(offload);
PENDING(order);
PENDING(overlap);
PENDING(report);
PENDING(run);
PENDING(show);
