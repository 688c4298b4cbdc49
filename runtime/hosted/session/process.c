#include "hosted/session/process.h"

#include "hosted/session/loss.h"
#include "hosted/session/output.h"
#include "hosted/session/own_set.h"
#include "hosted/session/private.h"
#include "hosted/session/session.h"
#include "hosted/session/write.h"
#include "hosted/support/text.h"

static bool on_fault(pt_process *process, uintptr_t address) {
    PT_FOR_EACH_SESSION(session, process) {
        if (pt_session_survive_fault(session, address))
            return true;
    }
    return false;
}

/* A sandbox may forbid both the move and the writing at exit, so there the counts stay. */
static void on_unguarded(pt_process *process, const char *reason) {
    if (process->is_unguarded || (process->sessions && pt_os_is_sandboxed(process->host)))
        return;
    process->is_unguarded = true;
    if (pt_is_verbose())
        pt_say("counts stay in memory until a write or a clean exit: %s", reason);
    PT_FOR_EACH_SESSION(session, process) {
        if (!pt_session_counts(session) || session->own.place != PT_IN_FILE)
            continue;
        pt_session_gather(session);
        pt_session_relocate(session);
    }
}

static void before_scan(pt_process *process) {
    PT_FOR_EACH_SESSION(session, process) { pt_session_check_sets(session); }
}

static void share_with_child(pt_session *session) {
    pt_set_share(&session->own);
    if (session->own.place != PT_IN_FILE || session->has_shared_plain_updates ||
        !pt_os_may_report(session->process->host) || !pt_has_plain_updates(session))
        return;
    session->has_shared_plain_updates = true;
    pt_say("%s shares its counters with a child, and counts may be lost unless it was compiled "
           "with `proftally flags --compile`",
           pt_name_of(&session->module.binary));
}

/* The child would say so itself, but by then the parent may have ended and its segment be gone. */
static void before_fork(pt_process *process) {
    PT_FOR_EACH_SESSION(session, process) {
        pt_session_check_sets(session); /* before the child refills a file that was truncated */
        if (session->own.place == PT_IN_FILE && !pt_session_can_reach_file(session)) {
            pt_private_refuse(session, "shares its counters with a child");
            share_with_child(session);
        }
        pt_private_leave_own_set(session); /* a child that gets no segment counts there */
    }
}

static void in_child(pt_process *process, bool interrupted) {
    if (pt_os_is_sandboxed(process->host))
        process->id.number = pt_os_process_number();
    else
        pt_os_identify_child(&process->id);
    PT_FOR_EACH_SESSION(session, process) {
        pt_private_leave_parent(session, interrupted);
        pt_session_restart_in_child(session, interrupted);
    }
    pt_private_resume_in_child(process);
    /* The parent may not have foreseen this, and may already have ended and folded the file. */
    PT_FOR_EACH_SESSION(session, process) {
        if (session->own_is_borrowed && !pt_os_is_sandboxed(process->host)) {
            share_with_child(session);
            pt_session_follow_file(session);
        }
    }
}

static void before_bare_fork(pt_process *process) {
    bool is_first = !process->has_bare_child;
    process->has_bare_child = true;
    PT_FOR_EACH_SESSION(session, process) {
        share_with_child(session);
        if (is_first && pt_session_counts(session) && session->phase == PT_RUNNING &&
            session->own.place != PT_IN_FILE && !session->output.is_dumped &&
            pt_os_may_report(process->host))
            pt_say("%s keeps its counts in memory, so those of a child from _Fork or clone may be "
                   "lost",
                   pt_name_of(&session->module.binary));
    }
}

/* The last chance to create a file again that has gone. */
static void before_sandbox(pt_process *process) {
    PT_FOR_EACH_SESSION(session, process) { pt_session_follow_file(session); }
}

/* From then on only a descriptor can tell that the file has gone. */
static void before_chroot(pt_process *process) {
    if (pt_os_is_sandboxed(process->host))
        return;
    PT_FOR_EACH_SESSION(session, process) {
        pt_session_follow_file(session);
        if (session->own.place == PT_IN_FILE)
            pt_os_hold(&session->held, pt_path_in_use(session->output.destination),
                       session->own.file);
    }
}

void pt_process_begin(pt_process *process, bool is_programs) {
    static const pt_host_events events = {.fault = on_fault,
                                          .unguarded = on_unguarded,
                                          .before_scan = before_scan,
                                          .before_fork = before_fork,
                                          .in_child = in_child,
                                          .before_bare_fork = before_bare_fork,
                                          .before_sandbox = before_sandbox,
                                          .before_chroot = before_chroot,
                                          .hazard = pt_private_on_hazard,
                                          .pause = pt_private_on_pause,
                                          .resume = pt_private_on_resume,
                                          .new_thread = pt_private_on_new_thread,
                                          .tick = pt_private_on_tick};
    pt_file_info root;
    pt_os_describe_path("/", &root);
    process->root = root.id;
    process->is_programs = is_programs;
    pt_os_identify_process(&process->id);
    process->host = pt_os_attach(&events, process, is_programs);
    pt_os_note_standard_error(process->host);
    pt_private_begin(process);
}
