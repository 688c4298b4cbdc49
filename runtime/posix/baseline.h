/*
 * The counts that a segment had when a lane took it over. Few programs ever reset or move their
 * counts, which is all that needs them, so they wait in a form that takes few fresh pages to hold.
 */
#ifndef PT_POSIX_BASELINE_H
#define PT_POSIX_BASELINE_H

#include "posix/claim.h"

typedef struct {
    pt_range words; /* for each word that is not blank: its distance from the last, and its value */
    pt_range values; /* packed */
} pt_baseline;

/* `pages` are the claimed segment's. Its counters are read from the file, so they stay unmapped. */
int pt_baseline_read(pt_baseline *baseline, const pt_claim *claim, const pt_counts *pages);

/* Turns the baseline into a snapshot, and frees it. */
bool pt_baseline_expand(pt_baseline *baseline, pt_counts *snapshot);
void pt_baseline_free(pt_baseline *baseline);

#endif
