/* lcov's exclusion markers: LCOV_EXCL_LINE, _START and _STOP, and the same with _BR. */
#ifndef PT_COVERAGE_SELECT_MARKERS_H
#define PT_COVERAGE_SELECT_MARKERS_H

#include "base/bytes.h"

/*
 * Sets PT_EXCLUDE_* in flags[1 .. last_line]. As in lcov, a section takes in its START line but not
 * its STOP line. A START that is never stopped excludes nothing; the result is the line of such a
 * START, or 0.
 */
size_t pt_apply_markers(pt_string source, uint8_t *flags, uint32_t last_line);

#endif
