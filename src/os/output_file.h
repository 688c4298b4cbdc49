/* Files and streams behind a pt_output. This is the one place where the tools replace a file. */
#ifndef PT_OS_OUTPUT_FILE_H
#define PT_OS_OUTPUT_FILE_H

#include "base/output.h"

/* How the name of a file starts while it waits to replace another. The runtime's start alike. */
#define PT_TEMPORARY_PREFIX ".proftally."

/*
 * Starts a file that replaces `path` atomically in pt_output_finish. "-" is standard output;
 * devices and pipes are written in place.
 */
pt_error *pt_output_open(pt_output *output, const char *path);

/* The same, but the new file is on disk before the old one goes. */
pt_error *pt_output_open_durable(pt_output *output, const char *path);

/* The same as pt_output_open for `folder`/`name`, whose folders are created if they are missing. */
pt_error *pt_output_open_in(pt_output *output, const char *folder, const char *name);

/* The same for a name that the user did not choose: a link there is removed, not followed. */
pt_error *pt_output_open_own(pt_output *output, const char *folder, const char *name);

pt_error *pt_output_open_standard_error(pt_output *output);

#endif
