#include "hosted/session/session.h"

#include "hosted/file/fold.h"
#include "hosted/session/loss.h"
#include "hosted/session/own_set.h"
#include "hosted/session/private.h"
#include "hosted/support/text.h"

void pt_session_prepare(pt_session *session, pt_process *process, pt_module_facts facts) {
    PT_ASSERT(session->phase == PT_UNPREPARED);
    session->process = process;
    facts.recall_survey = pt_session_recall_survey;
    facts.context = session;
    pt_status status = pt_describe_module(&session->module, &facts);
    if (status == ENOTSUP)
        pt_say("%s was instrumented by a compiler other than clang 13 to 23, or mixes one-byte and "
               "eight-byte counters; it writes no profile",
               pt_name_of(&session->module.binary));
    else if (status)
        pt_say("out of memory; the counts of %s are not saved",
               pt_name_of(&session->module.binary));
    session->phase = status ? PT_UNUSABLE : PT_STANDING_BY;
    if (pt_session_counts(session))
        session->own = (pt_counter_set){
            .place = PT_IN_PLACE, .is_as_loaded = true, .view = session->module.live};
    session->next = process->sessions;
    __atomic_store_n(&process->sessions, session, __ATOMIC_RELEASE);
}

static void tidy(pt_session *session, pt_destination *destination, bool drop_if_blank) {
    if (!pt_os_is_sandboxed(session->process->host))
        pt_tidy_file(destination, &session->process->id, &session->module, drop_if_blank);
}

static void start_run(pt_session *session) {
    if (session->output.destination && pt_goes_to_named_file(session))
        pt_start_run(session->output.destination, &session->process->id);
}

void pt_session_stand_by(pt_session *session) {
    if (pt_session_counts(session) && session->module.is_mappable)
        pt_session_relocate(session);
}

void pt_session_start(pt_session *session) {
    if (session->phase != PT_STANDING_BY)
        return;
    session->phase = PT_RUNNING;
    if (!pt_session_counts(session) && !session->module.binary.is_program)
        return;
    pt_session_destination(session);
    if (pt_session_counts(session) && session->module.is_mappable)
        pt_session_relocate(session);
    else if (pt_session_counts(session) && pt_goes_to_named_file(session))
        pt_say(PT_WHY_UNMAPPABLE, pt_name_of(&session->module.binary));
    start_run(session);
}

void pt_session_gather(pt_session *session) {
    pt_session_check_sets(session);
    pt_private_gather(session);
    if (pt_session_counts(session))
        pt_collect_bypassed(&session->module, &session->own.view);
}

/* As in LLVM's runtime, a new output gets all counts since the last reset. */
static void follow_output(pt_session *session, pt_destination *old, bool was_written) {
    if (pt_session_counts(session)) {
        if (session->module.is_mappable)
            pt_session_relocate(session);
        if (pt_add_to_live(&session->module, &session->own.view, &session->written))
            pt_say("out of memory; counts that were written before are not written again");
        pt_counts_free(&session->written);
        if (old)
            tidy(session, old, !was_written);
    }
    if (session->phase == PT_RUNNING || pt_session_counts(session))
        start_run(session);
}

void pt_session_set_pattern(pt_session *session, const char *pattern) {
    pt_output_state old = session->output;
    session->output.is_chosen = pattern && pattern[0];
    if (pt_session_counts(session))
        pt_session_gather(session);
    if (pt_choose_destination(session,
                              session->output.is_chosen ? pattern : pt_usual_pattern(session)) &&
        !old.file_object && session->phase != PT_FINISHED)
        follow_output(session, old.destination, old.is_written);
}

void pt_session_set_file_object(pt_session *session, void *file_object, bool merges) {
    pt_session_destination(session);
    pt_output_state old = session->output;
    session->output.merges_file_object = merges;
    if (file_object == old.file_object)
        return;
    pt_session_gather(session);
    session->output.file_object = file_object;
    session->output.is_written = false;
    follow_output(session, old.file_object ? NULL : old.destination, old.is_written);
}

void pt_session_pause(pt_session *session) {
    if (session->output.is_dumped || session->own_is_borrowed)
        return;
    pt_session_gather(session);
    session->output.is_dumped = true;
    if (session->own.place == PT_IN_FILE) {
        pt_session_relocate(session);
        tidy(session, session->output.destination, !session->output.is_written);
    }
}

/* Flags cannot be subtracted, so those that have been written would show after a reset. */
static bool baseline_would_show(const pt_session *session) {
    const pt_range *words = session->own.baseline.words;
    return words[PT_BITMAPS].size ||
           (words[PT_COUNTERS].size &&
            (session->is_exposed || pt_counters_have_flags(&session->module.blank.module)));
}

static bool can_change_segment(const pt_session *session) {
    return session->own.place == PT_IN_FILE && !session->own_is_borrowed &&
           pt_session_can_reach_file(session);
}

/* Nobody can tell whose the counts are, so none is cleared. Later resets are exact if they can be.
 */
static void reset_shared_set(pt_session *session) {
    if (!session->has_kept_counts && pt_os_may_report(session->process->host))
        pt_say("%s shares its counters with a parent or child, so a reset leaves the counts so far "
               "in %s",
               pt_name_of(&session->module.binary), pt_path_in_use(session->output.destination));
    session->has_kept_counts = true;
    if (!can_change_segment(session))
        return;
    pt_counts_free(&session->written);
    pt_session_leave_shared_set(session);
}

void pt_session_reset(pt_session *session) {
    pt_session_gather(session);
    if (pt_set_is_shared(&session->own)) {
        reset_shared_set(session);
        return;
    }
    pt_counts_free(&session->written);
    /* By way of memory, so that the old segment is folded and the file does not keep growing. */
    if (baseline_would_show(session) && can_change_segment(session))
        pt_session_pause(session);
    if (session->own.place != PT_IN_FILE)
        pt_baseline_free(&session->own.baseline);
    pt_move_counts(&session->module, &session->own.baseline, &session->own.view, NULL);
    session->output.is_dumped = false;
    if (session->own.place != PT_IN_FILE && pt_belongs_in_file(session) &&
        pt_can_open_files(session->process))
        pt_session_relocate(session);
}

void pt_session_expose(pt_session *session) {
    if (session->is_exposed)
        return;
    pt_private_refuse(session, "reads its own counters");
    pt_session_gather(session);
    session->is_exposed = true;
    if (baseline_would_show(session) && can_change_segment(session))
        pt_session_relocate(session);
}
