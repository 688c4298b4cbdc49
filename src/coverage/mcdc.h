/* What the test vectors of an MC/DC decision prove. */
#ifndef PT_COVERAGE_MCDC_H
#define PT_COVERAGE_MCDC_H

#include "coverage/coverage.h"

/* Marks the conditions that the vectors of `decision` cover, and gives each its pair. */
void pt_find_independence_pairs(pt_decision *decision);

#endif
