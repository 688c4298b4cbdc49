/* What the commands that look into one profile share: show, overlap, order and check. */
#ifndef PT_CLI_INSPECT_H
#define PT_CLI_INSPECT_H

#include "base/output.h"
#include "profile/profile.h"

#define PT_ONLY_INSTRUMENTATION "proftally reads instrumentation profiles only"

/* Like pt_profile_read_path, but a file of no bytes is an error: there is nothing to look into. */
pt_error *pt_read_for_inspection(const char *path, pt_profile *profile);

/* Like pt_output_open, but refuses to replace one of the command's inputs. */
pt_error *pt_open_inspection_output(pt_output *output, const char *path, const char *const *inputs,
                                    size_t input_count);

#endif
