#include "offload/findings.h"

#include "base/hash.h"

static const struct {
    const char *kind;
    pt_activity share_of;
    const char *problem;
    const char *remedy;
    const char *remedy_for_call;
} causes[] = {
    [PT_WASTE_SENT_AGAIN] = {"duplicate_transfer", PT_ACTIVITY_TO_DEVICE,
                             "sent again with the same content",
                             "Map it once in an enclosing `target data`, and update it only when "
                             "it changes.",
                             "Keep it on the device, and copy it only when it changes."},
    [PT_WASTE_FETCHED_AGAIN] = {"duplicate_transfer", PT_ACTIVITY_FROM_DEVICE,
                                "fetched again with the same content",
                                "Fetch it once, after the last kernel that changes it.", NULL},
    [PT_WASTE_SENT_BACK] = {"round_trip", PT_ACTIVITY_TO_DEVICE,
                            "fetched, then sent back unchanged",
                            "Keep it on the device between kernels, in an enclosing `target data`.",
                            "Keep it on the device between kernels."},
    [PT_WASTE_FETCHED_BACK] = {"round_trip", PT_ACTIVITY_FROM_DEVICE,
                               "sent, then fetched back unchanged",
                               "The device does not change it: map it with `to`, and do not fetch "
                               "it.",
                               "The device does not change it: do not copy it back."},
    [PT_WASTE_ALLOCATED_AGAIN] = {"repeated_allocation", PT_ACTIVITY_ALLOCATION,
                                  "freed, then allocated again",
                                  "Allocate it once, with an enclosing `target data` or `target "
                                  "enter data`.",
                                  "Allocate it once, and reuse it."},
    [PT_WASTE_UNREAD_TRANSFER] = {"unused_transfer", PT_ACTIVITY_TO_DEVICE,
                                  "sent, but overwritten or dropped before a kernel could read it",
                                  "Remove this copy, or map it with `alloc` or `from`.",
                                  "Remove this copy."},
    [PT_WASTE_UNUSED_ALLOCATION] = {"unused_allocation", PT_ACTIVITY_ALLOCATION,
                                    "allocated, but no kernel could use it",
                                    "Remove it from the map clause.", "Remove this allocation."},
    [PT_WASTE_LEAKED] = {"leaked_mapping", PT_ACTIVITY_ALLOCATION, "still on the device at exit",
                         "Match each `target enter data` with a `target exit data`.",
                         "Release it with `omp_target_free`."},
};

const char *pt_offload_finding_kind(const pt_offload_finding *finding) {
    return causes[finding->cause].kind;
}

const char *pt_offload_finding_problem(const pt_offload_finding *finding) {
    return causes[finding->cause].problem;
}

const char *pt_offload_finding_remedy(const pt_offload_finding *finding) {
    const char *for_call = causes[finding->cause].remedy_for_call;
    return for_call && finding->construct->kind >= PT_SITE_ALLOC ? for_call
                                                                 : causes[finding->cause].remedy;
}

static pt_error *add_finding(pt_offload_profile *profile, pt_offload_finding finding) {
    uint64_t key = pt_hash_pair((uintptr_t)finding.construct + finding.cause,
                                (uintptr_t)finding.item.variable);
    pt_map_search search = pt_map_find(&profile->finding_index, key);
    for (uint32_t i; pt_map_next(&search, &i);) {
        pt_offload_finding *known = &profile->findings.items[i];
        if (known->cause == finding.cause && known->construct == finding.construct &&
            known->item.variable == finding.item.variable) {
            pt_offload_add_amount(&known->wasted, finding.wasted);
            return NULL;
        }
    }
    PT_TRY_ALLOC(PT_PUSH(&profile->findings, finding) &&
                 pt_map_add(&profile->finding_index, key, profile->findings.count - 1));
    return NULL;
}

/*
 * A solver's last step changes nothing, and a time loop's last halo is never read. Such waste is no
 * habit of the construct, and removing it would take more than it saves.
 */
static bool is_habit(uint64_t wasted, uint64_t all) {
    return wasted && (wasted > 1 || all < 3) && wasted >= all / 4;
}

pt_error *pt_offload_find_waste(pt_offload_profile *profile, const pt_offload_process *process,
                                const pt_maps_usage *usage) {
    bool missed_kernels = process->header.flags & PT_MAPS_FOREIGN_LAUNCH;
    for (unsigned cause = 0; cause < PT_WASTE_KINDS; cause++) {
        pt_maps_amount wasted = usage->counts.waste[cause];
        bool is_disuse = cause == PT_WASTE_UNREAD_TRANSFER || cause == PT_WASTE_UNUSED_ALLOCATION;
        if (!is_habit(wasted.count, usage->counts.activity[causes[cause].share_of].count) ||
            (is_disuse && missed_kernels))
            continue;
        PT_TRY(add_finding(
            profile, (pt_offload_finding){cause, process->items.items[usage->variable],
                                          process->sites.items[usage->site].construct, wasted}));
    }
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
                PT_TRY(add_finding(profile,
                                   (pt_offload_finding){PT_WASTE_LEAKED,
                                                        mapping->item,
                                                        mapping->construct,
                                                        {.count = 1, .bytes = mapping->row.size}}));
        }
    }
    return NULL;
}
