#include "hosted/session/write.h"

#include "hosted/file/fold.h"
#include "hosted/session/loss.h"
#include "hosted/session/own_set.h"
#include "hosted/session/session.h"
#include "hosted/session/thread_sets.h"
#include "hosted/support/text.h"

static bool is_removed_unseen(const pt_session *session) {
    return (pt_is_same_file(session->held.id, session->own.file) &&
            pt_os_held_file_is_removed(&session->held)) ||
           (!pt_os_is_sandboxed(session->process->host) &&
            pt_os_mapped_file_is_removed(session->own.mapping));
}

/* The program, or whoever collects its profiles, may have removed, renamed or cut the file. */
static bool file_has_gone(const pt_session *session) {
    if (session->own.place != PT_IN_FILE || !pt_os_may_report(session->process->host))
        return false;
    pt_file_info now;
    pt_status status = pt_os_describe_path(pt_path_in_use(session->output.destination), &now);
    size_t end = session->own.end;
    PT_FOR_EACH_THREAD_SET(set, session) { end = set->end > end ? set->end : end; }
    if (!status && pt_is_same_file(now.id, session->own.file))
        return now.size < end;
    bool name_tells = (!status || status == ENOENT) && pt_name_is_unchanged(session);
    return name_tells || is_removed_unseen(session);
}

void pt_session_follow_file(pt_session *session) {
    if (!file_has_gone(session))
        return;
    if (!session->own_is_borrowed && pt_session_can_reach_file(session)) {
        pt_session_gather(session);
        pt_session_relocate(session);
        return;
    }
    pt_report_fault(session->output.destination, "replace the removed", EPERM,
                    "the counts of this run are not saved there");
}

static pt_status send_counts(pt_session *session, pt_counts *counts, pt_parcel *parcel) {
    const pt_output_state *output = &session->output;
    pt_destination *destination = pt_session_destination(session);
    if (!pt_counts_exist(counts))
        return ENOMEM;
    if (pt_goes_to_named_file(session))
        return pt_add_to_file(destination, &session->process->id, counts, 1);
    if (!output->file_object)
        PT_CHECK(pt_os_open(destination->path, PT_OPEN_STREAM, &parcel->stream));
    parcel->file_object = output->file_object;
    parcel->merges = output->merges_file_object;
    return pt_counts_copy(&parcel->counts, counts);
}

static pt_status say_if_lost(pt_session *session, pt_status status) {
    if (status)
        pt_say("cannot write %s: %s; these counts are not saved",
               session->output.file_object ? "to the file object"
                                           : pt_session_destination(session)->path,
               pt_describe(status));
    return status;
}

/* Threads may be counting, so the set is read once, and that reading becomes its baseline. */
static pt_status write_own(pt_session *session, pt_counts *fresh, pt_baseline *next,
                           pt_parcel *parcel) {
    PT_CHECK(pt_set_read(&session->own, &session->module, fresh));
    PT_CHECK(pt_baseline_take(next, fresh));
    PT_CHECK(pt_baseline_subtract(&session->own.baseline, fresh));
    /* Blank counts are sent only to make the file exist. */
    if (session->own.place != PT_IN_FILE &&
        !(session->output.is_written && pt_counts_are_blank(fresh)))
        PT_CHECK(send_counts(session, fresh, parcel));
    pt_baseline old = session->own.baseline;
    session->own.baseline = *next;
    *next = old;
    session->output.is_written = true;
    return session->phase == PT_FINISHED ? PT_OK : pt_counts_add(&session->written, fresh);
}

static pt_status write_new_counts(pt_session *session, pt_parcel *parcel) {
    pt_counts fresh = {0};
    pt_baseline next = {0};
    pt_status status = write_own(session, &fresh, &next, parcel);
    pt_counts_free(&fresh);
    pt_baseline_free(&next);
    return say_if_lost(session, status);
}

static pt_status write_nothing(pt_session *session) {
    pt_destination *destination = pt_session_destination(session);
    if (!session->module.binary.is_program || !pt_goes_to_named_file(session))
        return PT_OK;
    return say_if_lost(
        session, pt_touch_file(destination, &session->process->id, &session->module.blank.module));
}

pt_status pt_session_write(pt_session *session, pt_parcel *parcel) {
    *parcel = (pt_parcel){.stream = PT_NO_FILE};
    if (session->phase == PT_UNUSABLE || session->phase == PT_FINISHED ||
        session->output.is_dumped || session->own_is_borrowed)
        return PT_OK;
    if (!pt_session_counts(session))
        return write_nothing(session);
    pt_session_gather(session);
    pt_session_follow_file(session);
    return write_new_counts(session, parcel);
}

pt_status pt_session_own_counts(pt_session *session, pt_counts *snapshot) {
    pt_session_gather(session);
    PT_CHECK(pt_set_read(&session->own, &session->module, snapshot));
    pt_status status = pt_baseline_subtract(&session->own.baseline, snapshot);
    return status ? status : pt_counts_add(snapshot, &session->written);
}

static void write_last(pt_session *session, pt_parcel *parcel) {
    pt_session_check_sets(session);
    if (!pt_thread_sets_follow_own(session))
        pt_session_gather(session);
    pt_session_follow_file(session);
    session->phase = PT_FINISHED;
    if (session->own.place != PT_IN_FILE && !session->output.is_dumped)
        write_new_counts(session, parcel);
}

/* Not while a child may still count in them. */
static bool park_slots(pt_session *session) {
    return !pt_set_is_shared(&session->own) &&
           !pt_park_own_slots(session->output.destination, &session->process->id, &session->module,
                              session->own.file);
}

/* The usual end of a short run. Nothing is to be folded, so nothing need be unmapped. */
static bool finish_quickly(pt_session *session) {
    pt_counter_set *own = &session->own;
    pt_file_info now;
    if (PT_REMOVAL_MAY_WAIT || own->place != PT_IN_FILE || !own->is_tidy ||
        session->own_is_borrowed || !pt_os_has_one_thread() ||
        pt_os_describe_path(pt_path_in_use(session->output.destination), &now) ||
        !pt_is_same_file(now.id, own->file) || now.size != own->end || !pt_set_is_intact(own))
        return false;
    if (session->module.slots.slot_count && !park_slots(session))
        return false;
    pt_set_end_lease(own);
    session->phase = PT_FINISHED;
    return true;
}

/* Where a removal shows only once the file is let go of, the counts are read before that. */
static void close_own_set(pt_session *session) {
    pt_counts counts = {0};
    bool has_copy = PT_REMOVAL_MAY_WAIT && session->own.place == PT_IN_FILE &&
                    !pt_set_read(&session->own, &session->module, &counts) &&
                    !pt_baseline_subtract(&session->own.baseline, &counts);
    if (session->own.place == PT_IN_FILE) /* other threads may count until the process is gone */
        pt_set_open_in_place(&(pt_counter_set){0}, &session->module);
    (session->own_is_borrowed ? pt_set_abandon : pt_set_close)(&session->own);
    pt_destination *destination = session->output.destination;
    if (has_copy && pt_os_describe_path(pt_path_in_use(destination), &(pt_file_info){0}) == ENOENT)
        say_if_lost(session, pt_add_to_file(destination, &session->process->id, &counts, 1));
    pt_counts_free(&counts);
}

void pt_session_finish(pt_session *session, bool is_unloading, pt_parcel *parcel) {
    *parcel = (pt_parcel){.stream = PT_NO_FILE};
    bool counts = pt_session_counts(session);
    bool is_sandboxed = pt_os_is_sandboxed(session->process->host);
    if (counts)
        pt_collect_bypassed(&session->module, &session->own.view);
    if (!is_sandboxed && session->process->is_exiting && !is_unloading && finish_quickly(session))
        return;
    if (session->phase == PT_RUNNING && counts)
        write_last(session, parcel);
    else if (session->phase == PT_RUNNING && !session->output.is_dumped && !is_sandboxed)
        write_nothing(session);
    session->phase = PT_FINISHED;
    /* In a sandbox the counts are safest where they are, and the leases end with the process. */
    if (!counts || (is_sandboxed && !is_unloading))
        return;
    __atomic_store_n(&session->hooks.site_count, 0, __ATOMIC_RELEASE);
    pt_end_thread_sets(session, is_unloading);
    close_own_set(session);
}

void pt_session_tidy(pt_session *session) {
    pt_process *process = session->process;
    const pt_output_state *output = &session->output;
    if (session->own.place == PT_NOWHERE && session->module.live.of[PT_COUNTERS].size &&
        output->destination && pt_goes_to_named_file(session) && pt_can_open_files(process))
        pt_tidy_file(output->destination, &process->id, &session->module, false);
}

void pt_session_leave_process(pt_session *session, bool is_unloading) {
    pt_session **link = &session->process->sessions;
    while (*link != session)
        link = &(*link)->next;
    *link = session->next;
    if (!is_unloading)
        return;
    if (session->held.id.inode && !pt_os_is_sandboxed(session->process->host))
        pt_os_let_go(&session->held);
    pt_counts_free(&session->written);
    pt_description_free(&session->module);
}
