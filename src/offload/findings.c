#include "offload/findings.h"

#include "base/hash.h"

static const struct {
    const char *kind;
    pt_activity share_of;
    const char *problem;
    const char *remedy;
    const char *remedy_for_call; /* also for data that stays on the device anyway */
    const char *remedy_for_some; /* where the others would break the runs that wasted nothing */
} causes[] = {
    [PT_WASTE_SENT_AGAIN] = {"duplicate_transfer", PT_ACTIVITY_TO_DEVICE,
                             "sent again with the same content",
                             "Map it once in an enclosing `target data`, and update it only when "
                             "it changes.",
                             "Keep it on the device, and copy it only when it changes.", NULL},
    [PT_WASTE_FETCHED_AGAIN] = {"duplicate_transfer", PT_ACTIVITY_FROM_DEVICE,
                                "fetched again with the same content",
                                "Fetch it only after a kernel has changed it.", NULL, NULL},
    [PT_WASTE_SENT_BACK] = {"round_trip", PT_ACTIVITY_TO_DEVICE,
                            "fetched, then sent back unchanged",
                            "Keep it on the device in an enclosing `target data`, and copy it only "
                            "where the host reads or changes it.",
                            "Keep it on the device, and send it only when the host changes it.",
                            NULL},
    [PT_WASTE_FETCHED_BACK] =
        {"round_trip", PT_ACTIVITY_FROM_DEVICE, "sent, then fetched back unchanged",
         "The device did not change it. Unless it does with other inputs, map it with `to`, and do "
         "not fetch it.",
         "The device did not change it. Unless it does with other inputs, do not fetch it.",
         "Only some runs leave it unchanged: keep it on the device, and "
         "fetch it only after a kernel has changed it."},
    [PT_WASTE_ALLOCATED_AGAIN] =
        {"repeated_allocation", PT_ACTIVITY_ALLOCATION, "freed, then allocated again",
         "Allocate it once in an enclosing `target data`, and copy it with "
         "`target update` where needed.",
         "Allocate it once, and reuse it.", NULL},
    [PT_WASTE_UNREAD_TRANSFER] =
        {"unused_transfer", PT_ACTIVITY_TO_DEVICE,
         "sent, but overwritten or dropped before a kernel could read it",
         "Unless other inputs need this copy, change `to` to `alloc`, or `tofrom` to `from`.",
         "Unless other inputs need this copy, remove it.",
         "Only some runs waste it: send it only when a kernel will read "
         "it."},
    [PT_WASTE_UNUSED_ALLOCATION] = {"unused_allocation", PT_ACTIVITY_ALLOCATION,
                                    "allocated, but no kernel could use it",
                                    "Unless other inputs need it, remove it from the map clause.",
                                    "Unless other inputs need this allocation, remove it.",
                                    "Only some runs waste it: allocate it only when a kernel will "
                                    "use it."},
    [PT_WASTE_LEAKED] = {"leaked_mapping", PT_ACTIVITY_ALLOCATION, "still on the device at exit",
                         "Match each `target enter data` with a `target exit data`.",
                         "Release it with `omp_target_free`.", NULL},
};

const char *pt_offload_finding_kind(const pt_offload_finding *finding) {
    return causes[finding->cause].kind;
}

const char *pt_offload_finding_problem(const pt_offload_finding *finding) {
    return causes[finding->cause].problem;
}

/* Whether the construct copies data that something else keeps on the device, as with `always`. */
static bool is_resident(const pt_offload_finding *finding) {
    return causes[finding->cause].share_of == PT_ACTIVITY_TO_DEVICE && !finding->allocates &&
           finding->item.variable->activity[PT_ACTIVITY_ALLOCATION].count;
}

const char *pt_offload_finding_remedy(const pt_offload_finding *finding) {
    unsigned cause = finding->is_never_used ? PT_WASTE_UNUSED_ALLOCATION : finding->cause;
    const char *for_some = causes[cause].remedy_for_some, *for_call = causes[cause].remedy_for_call;
    if (for_some && !finding->is_never_used && finding->wasted.count < finding->operations)
        return for_some;
    return for_call && (finding->construct->kind >= PT_SITE_UPDATE || is_resident(finding))
               ? for_call
               : causes[cause].remedy;
}

pt_activity pt_offload_wasted_activity(unsigned cause) { return causes[cause].share_of; }

static uint64_t key_of(const pt_offload_finding *finding) {
    return pt_hash_pair((uintptr_t)finding->construct + finding->cause,
                        (uintptr_t)finding->item.variable);
}

size_t pt_offload_rank_of(const pt_offload_profile *profile, const pt_offload_finding *like) {
    pt_map_search search = pt_map_find(&profile->finding_index, key_of(like));
    for (uint32_t i; pt_map_next(&search, &i);) {
        const pt_offload_finding *known = &profile->findings.items[i];
        if (known->cause == like->cause && known->construct == like->construct &&
            known->item.variable == like->item.variable)
            return i;
    }
    return profile->findings.count;
}

static bool is_never_used(const pt_offload_profile *profile, pt_offload_finding finding) {
    finding.cause = PT_WASTE_UNUSED_ALLOCATION;
    size_t rank = pt_offload_rank_of(profile, &finding);
    return rank < profile->findings.count &&
           profile->findings.items[rank].wasted.count >= profile->findings.items[rank].operations;
}

pt_error *pt_offload_rank_findings(pt_offload_profile *profile,
                                   int (*compare)(const void *, const void *)) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->findings.count; i++)
        if (profile->findings.items[i].wasted.count && !profile->findings.items[i].refuted)
            profile->findings.items[kept++] = profile->findings.items[i];
    profile->findings.count = kept;
    PT_SORT(&profile->findings, compare);
    pt_map_free(&profile->finding_index);
    for (size_t i = 0; i < profile->findings.count; i++)
        PT_TRY_ALLOC(pt_map_add(&profile->finding_index, key_of(&profile->findings.items[i]), i));
    for (size_t i = 0; i < profile->findings.count; i++) {
        pt_offload_finding *finding = &profile->findings.items[i];
        finding->is_never_used = is_never_used(profile, *finding);
        profile->wasted_ticks = pt_saturating_add(profile->wasted_ticks, finding->wasted.ticks);
    }
    return NULL;
}

static pt_error *add_finding(pt_offload_profile *profile, pt_offload_finding finding) {
    size_t rank = pt_offload_rank_of(profile, &finding);
    if (rank < profile->findings.count) {
        pt_offload_finding *known = &profile->findings.items[rank];
        pt_offload_add_amount(&known->wasted, finding.wasted);
        known->presumed = pt_saturating_add(known->presumed, finding.presumed);
        known->operations = pt_saturating_add(known->operations, finding.operations);
        known->refuted |= finding.refuted;
        known->allocates |= finding.allocates;
        return NULL;
    }
    PT_TRY_ALLOC(PT_PUSH(&profile->findings, finding) &&
                 pt_map_add(&profile->finding_index, key_of(&finding), rank));
    return NULL;
}

/*
 * A solver's last step changes nothing, and a time loop's last halo is never read. Such waste is no
 * habit of the construct, and removing it would take more than it saves.
 */
static bool is_habit(uint64_t wasted, uint64_t all) {
    return wasted && (wasted > 1 || all < 3) && wasted >= all / 4;
}

/* A scalar costs only latency, so it matters when it is wasted often and for a noticeable time. */
static bool is_significant(const pt_offload_profile *profile, pt_maps_amount wasted) {
    enum { FEWEST_TIMES = 100 };
    const double least_seconds = 0.0005, least_share = 0.002;
    double seconds = pt_offload_seconds(profile, wasted.ticks);
    return wasted.bytes / wasted.count > PT_SCALAR_SIZE ||
           (wasted.count >= FEWEST_TIMES && seconds >= least_seconds &&
            seconds >= least_share * profile->seconds);
}

bool pt_offload_finding_in(const pt_offload_profile *profile, const pt_offload_process *process,
                           const pt_maps_usage *usage, pt_waste_kind cause,
                           pt_offload_finding *finding) {
    pt_activity activity = causes[cause].share_of;
    pt_maps_amount wasted = usage->counts.waste[cause];
    *finding =
        (pt_offload_finding){.cause = cause,
                             .item = process->items.items[usage->variable],
                             .construct = process->sites.items[usage->site].construct,
                             .operations = usage->counts.activity[activity].count,
                             .allocates = usage->counts.activity[PT_ACTIVITY_ALLOCATION].count};
    pt_maps_evidence evidence = {0};
    if (cause == PT_WASTE_UNREAD_TRANSFER || cause == PT_WASTE_UNUSED_ALLOCATION) {
        if (process->header.flags & PT_MAPS_FOREIGN_LAUNCH)
            return false;
    } else if (activity != PT_ACTIVITY_ALLOCATION) {
        evidence = usage->counts.evidence[activity];
    }
    /* If one repeat was needed, the remedy would break the program. */
    finding->refuted = evidence.refuted;
    /* Most repeats need no look if a fetch has just shown what the device holds. */
    bool is_unfounded = !evidence.confirmed && evidence.presumed > wasted.count / 8;
    if (!is_habit(wasted.count, finding->operations) || !is_significant(profile, wasted) ||
        is_unfounded)
        return false;
    finding->wasted = wasted;
    finding->presumed = PT_MIN(evidence.presumed, wasted.count);
    return true;
}

pt_error *pt_offload_find_waste(pt_offload_profile *profile, const pt_offload_process *process,
                                const pt_maps_usage *usage) {
    pt_offload_finding finding;
    for (unsigned cause = 0; cause < PT_WASTE_KINDS; cause++)
        if (pt_offload_finding_in(profile, process, usage, cause, &finding) || finding.operations)
            PT_TRY(add_finding(profile, finding));
    return NULL;
}

pt_error *pt_offload_find_leaks(pt_offload_profile *profile, const pt_offload_process *process) {
    /* A process that was cut short never had the chance to clean up. */
    if ((process->header.flags & (PT_MAPS_EXITED | PT_MAPS_INCOMPLETE)) != PT_MAPS_EXITED)
        return NULL;
    for (size_t i = 0; i < process->devices.count; i++) {
        const pt_offload_table *table = &process->devices.items[i].at_end;
        for (size_t j = 0; j < table->count; j++) {
            const pt_offload_mapping *mapping = &table->items[j];
            if (mapping->row.owed && mapping->construct)
                PT_TRY(add_finding(
                    profile,
                    (pt_offload_finding){.cause = PT_WASTE_LEAKED,
                                         .item = mapping->item,
                                         .construct = mapping->construct,
                                         .wasted = {.count = 1, .bytes = mapping->row.size}}));
        }
    }
    return NULL;
}
