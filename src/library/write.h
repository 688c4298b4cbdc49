#ifndef PT_LIBRARY_WRITE_H
#define PT_LIBRARY_WRITE_H

#include "library/boundary.h"

/*
 * Labels and writes a settled profile, and leaves `output` for the caller to finish. It changes the
 * profile, which spares a caller that is done with it the copy that the public calls make.
 */
pt_error *pt_write_and_spend(pt_profile *profile, const proftally_write_options *options,
                             pt_output *output);

#endif
