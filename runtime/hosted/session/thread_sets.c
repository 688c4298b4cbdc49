#include "hosted/session/thread_sets.h"

#include "hosted/support/text.h"

/* Past this the threads share one set again. A few sets are allowed whatever their size. */
#define MOST_THREAD_SET_BYTES ((size_t)128 << 20)
enum { FEWEST_THREAD_SETS = 4 };

size_t pt_bytes_of_set(const pt_session *session) {
    const pt_module *module = &session->module.blank.module;
    size_t values_size = session->module.live.of[PT_VALUES].size;
    return module->records.size + module->counters.size + module->bitmaps.size +
           module->names.size +
           (values_size ? module->names.size + values_size + values_size / 8 : 0) +
           2 * pt_os_page_size();
}

/* A set's displacement is 0 until its live addresses are reserved. They then stay so. */
static pt_status reserve_addresses(pt_counter_set *set, const pt_description *module,
                                   uintptr_t displacement) {
    pt_parts live = pt_live_parts(module, displacement);
    PT_CHECK(pt_os_reserve(live.of[PT_COUNTERS]));
    pt_status status = pt_os_reserve(live.of[PT_VALUES]);
    if (status)
        pt_os_release(&live.of[PT_COUNTERS]);
    else
        set->displacement = displacement;
    return status;
}

static void clear_addresses(const pt_counter_set *set, const pt_description *module) {
    pt_parts live = pt_live_parts(module, set->displacement);
    for (pt_part part = 0; set->displacement && part < PT_PART_COUNT; part++)
        pt_os_map_zeros(live.of[part]);
}

const char *pt_give_thread_a_set(pt_session *session, unsigned thread, bool is_only_thread) {
    pt_process *process = session->process;
    if (!session->thread_sets.size &&
        pt_os_allocate(&session->thread_sets, PT_MOST_THREADS * sizeof(pt_counter_set)))
        return "has no memory left";
    pt_counter_set *set = (pt_counter_set *)session->thread_sets.begin + thread;
    if (set->place != PT_NOWHERE && (set->place != PT_IN_OWN_SET || is_only_thread))
        return NULL;
    if (thread >= FEWEST_THREAD_SETS &&
        process->thread_set_bytes + pt_bytes_of_set(session) > MOST_THREAD_SET_BYTES)
        return "has too many threads to give each a copy of its counters";
    if (!set->displacement &&
        reserve_addresses(set, &session->module, pt_os_displacement(process->host, thread)))
        return "has no free addresses for a copy of its counters";
    if (is_only_thread && !pt_set_is_shared(&session->own) &&
        !pt_set_open_in_own_set(set, &session->module, &session->own))
        return NULL;
    pt_store store;
    if (!pt_can_open_files(process) ||
        pt_store_open(&store, session->output.destination, &process->id, PT_STORE_EXISTING))
        return "can no longer open its profile";
    set->place = PT_NOWHERE;
    bool is_open = pt_is_same_file(store.info.id, session->own.file) &&
                   store.after == PT_FOUND_END && store.info.size >= session->own.end &&
                   !pt_set_open_in_file(set, &session->module, &store, false);
    pt_store_close(&store);
    if (!is_open) {
        clear_addresses(set, &session->module);
        return "cannot add a copy of its counters to its profile";
    }
    process->thread_set_bytes += pt_bytes_of_set(session);
    return NULL;
}

static void forget_bytes(pt_session *session) {
    size_t *total = &session->process->thread_set_bytes;
    *total -= *total < pt_bytes_of_set(session) ? *total : pt_bytes_of_set(session);
}

void pt_gather_thread_sets(pt_session *session) {
    pt_process *process = session->process;
    if (!session->thread_sets.size)
        return;
    /* With the file locked, no reader finds a count in both segments or in neither. */
    pt_store store;
    bool is_locked = false;
    PT_FOR_EACH_THREAD_SET(set, session) {
        if (set->place == PT_IN_OWN_SET) {
            clear_addresses(set, &session->module);
            set->place = PT_NOWHERE;
        }
        if (set->place == PT_NOWHERE)
            continue;
        is_locked = is_locked || (pt_can_open_files(process) &&
                                  !pt_store_open(&store, session->output.destination, &process->id,
                                                 PT_STORE_EXISTING));
        if (set->place == PT_IN_FILE)
            clear_addresses(set, &session->module);
        if (pt_move_counts(&session->module, &set->baseline, &set->view, &session->own.view))
            pt_say("out of memory; the counts of a thread were not moved, and may be lost");
        pt_set_close(set);
        forget_bytes(session);
    }
    if (is_locked)
        pt_store_close(&store);
}

bool pt_thread_sets_follow_own(const pt_session *session) {
    PT_FOR_EACH_THREAD_SET(set, session) {
        if (set->place == PT_IN_PLACE ||
            (set->place != PT_NOWHERE && session->own.place != PT_IN_FILE))
            return false;
    }
    return true;
}

void pt_abandon_thread_sets(pt_session *session, bool interrupted) {
    /* Atomic updates never reach these sets, and a sandbox may forbid unmapping them. */
    bool may_call = !pt_os_is_sandboxed(session->process->host);
    PT_FOR_EACH_THREAD_SET(set, session) {
        if (may_call && (set->place != PT_NOWHERE || interrupted))
            clear_addresses(set, &session->module);
        if (may_call && !interrupted)
            pt_set_abandon(set);
        *set = (pt_counter_set){.displacement = set->displacement};
    }
}

void pt_end_thread_sets(pt_session *session, bool is_unloading) {
    PT_FOR_EACH_THREAD_SET(set, session) {
        pt_parts live = pt_live_parts(&session->module, set->displacement);
        for (pt_part part = 0; is_unloading && set->displacement && part < PT_PART_COUNT; part++)
            pt_os_release(&live.of[part]);
        if (!is_unloading && set->place != PT_NOWHERE)
            clear_addresses(set, &session->module);
        if (set->place == PT_IN_FILE)
            forget_bytes(session);
        pt_set_close(set);
    }
    if (is_unloading) {
        pt_os_release(&session->thread_sets);
        pt_os_release(&session->updates.offsets);
    }
}
