/* Turns the waste that processes have counted into findings. */
#ifndef PT_OFFLOAD_FINDINGS_H
#define PT_OFFLOAD_FINDINGS_H

#include "offload/profile.h"

pt_error *pt_offload_find_waste(pt_offload_profile *profile, const pt_offload_process *process,
                                const pt_maps_usage *usage);

/* The finding that one kind of a usage's waste amounts to. If it is not worth reporting, it has no
 * waste and the result is false. */
bool pt_offload_finding_in(const pt_offload_profile *profile, const pt_offload_process *process,
                           const pt_maps_usage *usage, pt_waste_kind cause,
                           pt_offload_finding *finding);

/* Drops what is not waste after all, and puts the costliest first. */
pt_error *pt_offload_rank_findings(pt_offload_profile *profile,
                                   int (*compare)(const void *, const void *));

/* The position of the finding with the same cause, construct and variable, or else their count. */
size_t pt_offload_rank_of(const pt_offload_profile *profile, const pt_offload_finding *like);

/* The kind of operation that was wasted. */
pt_activity pt_offload_wasted_activity(unsigned cause);

pt_error *pt_offload_find_leaks(pt_offload_profile *profile, const pt_offload_process *process);

/* "round_trip" and so on. */
const char *pt_offload_finding_kind(const pt_offload_finding *finding);

/* What happened, such as "sent back to the device unchanged". */
const char *pt_offload_finding_problem(const pt_offload_finding *finding);

/* What to change, with code in backticks. */
const char *pt_offload_finding_remedy(const pt_offload_finding *finding);

#endif
