#include "hosted/session/own_set.h"

#include "hosted/session/output.h"
#include "hosted/support/text.h"

bool pt_belongs_in_file(const pt_session *session) {
    return session->phase == PT_RUNNING && session->module.is_mappable &&
           pt_goes_to_named_file(session) && !session->output.is_dumped &&
           !session->output.cannot_map && !session->process->is_unguarded;
}

static pt_status open_in_file(pt_session *session) {
    pt_store store;
    PT_CHECK(
        pt_store_open(&store, session->output.destination, &session->process->id, PT_STORE_CREATE));
    pt_status status =
        pt_set_open_in_file(&session->own, &session->module, &store, session->is_exposed);
    pt_store_close(&store);
    if (session->process->has_bare_child && session->process->id.number != pt_os_process_number())
        pt_set_share(&session->own); /* this is that child, and the lease names its parent */
    return status;
}

static void open_in_memory(pt_session *session) {
    if (!session->module.is_mappable || pt_os_is_sandboxed(session->process->host) ||
        pt_set_open_in_memory(&session->own, &session->module))
        pt_set_open_in_place(&session->own, &session->module);
}

/* Puts a new set at the live addresses. The old one is then `leaving`. */
static void replace_own(pt_session *session) {
    session->leaving = session->own;
    session->own = (pt_counter_set){0};
    pt_status status = pt_belongs_in_file(session) ? open_in_file(session) : PT_OK;
    if (status) {
        session->output.cannot_map = true;
        pt_report_fault(
            session->output.destination, "keep counts in", status,
            "they stay in memory, and are lost unless writing at a clean exit succeeds");
    }
    if (session->own.place == PT_NOWHERE)
        open_in_memory(session);
}

static void let_go_of_old(pt_session *session) {
    (session->own_is_borrowed ? pt_set_abandon : pt_set_close)(&session->leaving);
    session->own_is_borrowed = false;
}

/* Private memory has no view, so its counts are copied out before the new set covers them. */
static pt_status relocate_from_place(pt_session *session) {
    const pt_description *module = &session->module;
    pt_counts counts = pt_counts_in(module, &session->own.view);
    if (session->own.is_as_loaded)
        counts.module.counters = pt_os_changed_part(counts.module.counters);
    if (pt_counts_are_blank(&counts))
        counts = (pt_counts){0};
    else
        PT_CHECK(pt_set_read(&session->own, module, &counts));
    pt_status status =
        pt_counts_exist(&counts) ? pt_baseline_subtract(&session->own.baseline, &counts) : PT_OK;
    if (!status) {
        replace_own(session);
        status = pt_add_to_live(module, &session->own.view, &counts);
        let_go_of_old(session);
    }
    pt_counts_free(&counts);
    return status;
}

void pt_session_relocate(pt_session *session) {
    PT_ASSERT(session->update_mode != PT_PRIVATE);
    pt_status status = PT_OK;
    if (session->own.place == PT_IN_PLACE) {
        status = relocate_from_place(session);
    } else {
        replace_own(session);
        if (!session->own_is_borrowed)
            status = pt_move_counts(&session->module, &session->leaving.baseline,
                                    &session->leaving.view, &session->own.view);
        let_go_of_old(session);
    }
    if (status)
        pt_say("out of memory; some counts of %s may not be saved",
               pt_name_of(&session->module.binary));
}

void pt_session_leave_shared_set(pt_session *session) {
    replace_own(session);
    let_go_of_old(session);
}

/* A child that cannot get a segment of its own counts in its parent's, which atomics make exact. */
static void restart_in_file(pt_session *session) {
    pt_destination *destination = session->output.destination;
    pt_counter_set parents = session->own;
    if (pt_session_can_reach_file(session)) {
        if (destination->is_exclusive)
            pt_destination_start_over(destination);
        destination->is_joined = true;
        session->own = (pt_counter_set){0};
        pt_status status = open_in_file(session);
        if (!status) {
            session->own_is_borrowed = false;
            pt_set_abandon(&parents);
            return;
        }
        session->own = parents;
        pt_set_open_in_own_set(&(pt_counter_set){0}, &session->module, &parents); /* if half done */
        if (pt_is_verbose())
            pt_report_fault(destination, "give a child its own counters in", status,
                            "it shares its parent's");
    }
    session->own_is_borrowed = true;
    pt_set_share(&session->own);
}

void pt_session_restart_in_child(pt_session *session, bool interrupted) {
    if (!pt_session_counts(session))
        return;
    if (interrupted) { /* anything may be half freed, so it is left where it is */
        session->written = (pt_counts){0};
        session->leaving = (pt_counter_set){0};
        session->own.baseline = (pt_baseline){0};
    }
    if (!pt_os_is_sandboxed(session->process->host))
        pt_counts_free(&session->written);
    session->written = (pt_counts){0};
    session->has_lost_file = false;
    if (session->own.place == PT_IN_FILE && session->output.destination) {
        restart_in_file(session);
    } else if (session->phase == PT_STANDING_BY && !session->output.destination &&
               !session->output.file_object && !interrupted) {
        /* No file will get both processes' counts, so the child inherits them, as under LLVM. */
        pt_counts counts;
        if (session->own.place == PT_IN_MEMORY &&
            !pt_set_read(&session->own, &session->module, &counts)) {
            pt_set_abandon(&session->own);
            open_in_memory(session);
            pt_add_to_live(&session->module, &session->own.view, &counts);
            pt_counts_free(&counts);
        }
    } else {
        if (session->output.destination)
            session->output.destination->is_joined = true;
        session->output.cannot_map |= pt_os_is_sandboxed(session->process->host);
        replace_own(session);
        pt_set_abandon(&session->leaving);
    }
}
