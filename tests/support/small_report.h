/* What the fuzz targets of the importers do with a model that was accepted. */
#ifndef PT_TESTS_SMALL_REPORT_H
#define PT_TESTS_SMALL_REPORT_H

#include "coverage/coverage.h"

/* Marks it, writes it in several formats, compares it with itself, and reads back its snapshot. */
void exercise_model(pt_coverage *coverage);

/* A pt_root_chooser. */
const char *keep_stored_root(void *unused, const char *stored_root, const char *example);

#endif
