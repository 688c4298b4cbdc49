/* Turns the waste that processes have counted into findings. */
#ifndef PT_OFFLOAD_FINDINGS_H
#define PT_OFFLOAD_FINDINGS_H

#include "offload/profile.h"

pt_error *pt_offload_find_waste(pt_offload_profile *profile, const pt_offload_process *process,
                                const pt_maps_usage *usage);

pt_error *pt_offload_find_leaks(pt_offload_profile *profile, const pt_offload_process *process);

/* "round_trip" and so on. */
const char *pt_offload_finding_kind(const pt_offload_finding *finding);

/* What happened, such as "sent back to the device unchanged". */
const char *pt_offload_finding_problem(const pt_offload_finding *finding);

/* One sentence. */
const char *pt_offload_finding_remedy(const pt_offload_finding *finding);

#endif
