#ifndef PT_LIBRARY_OUTCOME_H
#define PT_LIBRARY_OUTCOME_H

#include "profile/merge/merge.h"

#include <proftally/proftally.h>

/* Gives `warn` a sentence for each trouble in `outcome`. Fails only if memory runs out. */
pt_error *pt_describe_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs,
                              proftally_warning_handler *warn, void *context);

#endif
