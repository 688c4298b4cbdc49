#include "hosted/session/private.h"

#include "hosted/session/thread_sets.h"
#include "hosted/support/text.h"

#include <string.h>

/* In nanoseconds: what every switch costs, and the most that a run pays before it has lasted. */
enum { FIXED_COST = 100000, SMALL_COST = 500000, MODEST_COST = 2500000, SHORT_RUN = 5000000 };

static bool setting_is(const char *value) {
    const char *setting = pt_os_variable("PROFTALLY_COUNTERS");
    return setting && strcmp(setting, value) == 0;
}

static void say_atomic(const char *subject, const char *reason) {
    if (pt_is_verbose())
        pt_say("counters are atomic: %s%s%s", subject, subject[0] ? " " : "", reason);
}

void pt_private_begin(pt_process *process) {
    const char *setting = pt_os_variable("PROFTALLY_COUNTERS");
    const char *reason =
        setting_is("atomic") ? "PROFTALLY_COUNTERS says so" : pt_os_watch(process->host);
    process->is_watched = !reason;
    if (!setting && !pt_is_verbose())
        return;
    uint64_t mask = pt_os_hold_write_signals();
    if (setting && !setting_is("atomic") && !setting_is("private"))
        pt_say("PROFTALLY_COUNTERS is '%s', but can only be 'atomic' or 'private'", setting);
    if (reason)
        say_atomic("", reason);
    pt_os_restore_signals(mask, PT_OK);
}

/* ---- Back to atomic ---- */

static void set_hooks_private(pt_session *session, bool is_private) {
    __atomic_store_n(&session->hooks.is_private, is_private, __ATOMIC_SEQ_CST);
}

static void make_atomic(pt_session *session, pt_update_mode mode) {
    if (session->update_mode == PT_PRIVATE) {
        set_hooks_private(session, false);
        pt_status status = pt_os_rewrite_updates(&session->module.binary, &session->updates, false);
        if (status)
            pt_say("cannot make the counters of %s atomic again: %s; counts may be lost",
                   pt_name_of(&session->module.binary), pt_describe(status));
    }
    if (session->update_mode != PT_ATOMIC_FOR_GOOD)
        session->update_mode = mode;
}

static void give_up(pt_process *process, const char *subject, const char *reason) {
    if (!process->is_watched)
        return;
    PT_FOR_EACH_SESSION(session, process) { make_atomic(session, PT_ATOMIC_FOR_GOOD); }
    pt_os_stop_watching(process->host);
    process->is_watched = false;
    say_atomic(subject, reason);
}

void pt_private_on_hazard(pt_process *process, const pt_binary *culprit, const char *reason) {
    give_up(process, culprit ? pt_name_of(culprit) : "", reason);
}

void pt_private_on_pause(pt_process *process, bool for_fork) {
    process->lends_own_sets |= for_fork;
    PT_FOR_EACH_SESSION(session, process) { make_atomic(session, PT_ATOMIC_FOR_NOW); }
}

void pt_private_end(pt_session *session) { make_atomic(session, PT_ATOMIC_FOR_GOOD); }

void pt_private_refuse(pt_session *session, const char *reason) {
    if (session->process->is_watched && session->update_mode != PT_ATOMIC_FOR_GOOD)
        say_atomic(pt_name_of(&session->module.binary), reason);
    make_atomic(session, PT_ATOMIC_FOR_GOOD);
}

/* ---- The switch ---- */

void pt_private_leave_own_set(pt_session *session) {
    const pt_counter_set *first = (pt_counter_set *)session->thread_sets.begin;
    PT_FOR_EACH_THREAD_SET(set, session) {
        const char *reason = session->update_mode == PT_PRIVATE && set->place == PT_IN_OWN_SET
                                 ? pt_give_thread_a_set(session, (unsigned)(set - first), false)
                                 : NULL;
        if (reason)
            pt_private_refuse(session, reason);
    }
}

static bool give_sets_to_live_threads(pt_session *session) {
    pt_host *host = session->process->host;
    unsigned live_count = 0;
    for (unsigned thread = 0; thread < pt_os_thread_limit(host); thread++)
        live_count += pt_os_thread_is_live(host, thread);
    const char *reason = NULL;
    for (unsigned thread = 0; !reason && thread < pt_os_thread_limit(host); thread++)
        if (pt_os_thread_is_live(host, thread))
            reason = pt_give_thread_a_set(session, thread,
                                          live_count == 1 && !session->process->lends_own_sets);
    if (reason)
        pt_private_refuse(session, reason);
    return !reason;
}

static bool is_ready(const pt_session *session) {
    return session->phase == PT_RUNNING && session->own.place == PT_IN_FILE &&
           !session->own_is_borrowed && session->update_mode == PT_ATOMIC_FOR_NOW;
}

static const char *find_updates(pt_session *session) {
    const char *reason =
        pt_os_find_updates(&session->module.binary, session->module.counter_section,
                           session->hooks.incrementer, &session->updates);
    session->has_updates = true;
    /* One of them is the value hooks' own. */
    session->has_no_atomic_updates =
        !reason && session->updates.count <= (session->hooks.incrementer != NULL);
    return reason;
}

bool pt_has_plain_updates(pt_session *session) {
    if (pt_counter_size(&session->module.blank.module) == 1) /* which are only ever stored */
        return false;
    if (!session->has_updates && !pt_os_is_sandboxed(session->process->host)) {
        pt_private_refuse(session, "shares its counters with a child");
        find_updates(session);
    }
    return session->has_no_atomic_updates;
}

static void inspect(pt_process *process) {
    const pt_binary *culprit = NULL;
    const char *hazard = pt_os_find_hazard(process->host, &culprit);
    if (hazard)
        give_up(process, pt_name_of(culprit), hazard);
    PT_FOR_EACH_SESSION(session, process) {
        if (!is_ready(session) || session->has_updates)
            continue;
        const char *reason = find_updates(session);
        if (reason)
            give_up(process, pt_name_of(&session->module.binary), reason);
        else if (!session->updates.count)
            pt_private_refuse(session,
                              "has no atomic updates to change; if it was compiled without "
                              "`proftally flags --compile`, its updates are not atomic");
    }
}

static void make_private(pt_session *session) {
    if (!give_sets_to_live_threads(session))
        return;
    /* First, so that the child of a fork at this point undoes the change. */
    session->update_mode = PT_PRIVATE;
    if (pt_os_rewrite_updates(&session->module.binary, &session->updates, true)) {
        pt_os_rewrite_updates(&session->module.binary, &session->updates, false);
        session->update_mode = PT_ATOMIC_FOR_NOW;
        pt_private_refuse(session, "may not change its code on this system");
        return;
    }
    set_hooks_private(session, true);
    session->has_been_private = true;
    if (pt_is_verbose())
        pt_say("counters are private: each thread has its own for %lu updates in %s",
               (unsigned long)session->updates.count, pt_name_of(&session->module.binary));
}

void pt_private_on_tick(pt_process *process) {
    if (process->is_exiting)
        return;
    const char *reason = pt_os_is_sandboxed(process->host) ? "the program has a seccomp filter"
                                                           : pt_os_displace_thread(process->host);
    if (reason) {
        give_up(process, "", reason);
        return;
    }
    process->is_switch_planned = false;
    inspect(process);
    PT_FOR_EACH_SESSION(session, process) {
        if (process->is_watched && is_ready(session))
            make_private(session);
    }
}

/* Most of the first switch goes into finding the updates. */
static uint64_t cost_of_switch(const pt_process *process) {
    uint64_t cost = FIXED_COST + pt_os_hazard_search_time(process->host);
    PT_FOR_EACH_SESSION(session, process) {
        uint64_t rewriting = is_ready(session) ? pt_os_rewriting_time(&session->module.binary) : 0;
        if (rewriting)
            cost += session->has_been_private ? rewriting / 4
                                              : rewriting + pt_bytes_of_set(session) / 2;
    }
    return cost;
}

static bool any_is_ready(const pt_process *process) {
    PT_FOR_EACH_SESSION(session, process) {
        if (is_ready(session))
            return true;
    }
    return false;
}

/* A run that only computes gives no chance for a tick. The pool tells how long the last one was. */
static bool is_worth_switching_at_once(const pt_process *process, uint64_t cost,
                                       uint64_t most_if_unknown) {
    uint64_t last_run_time = 0;
    PT_FOR_EACH_SESSION(session, process) {
        if (session->own.last_run_time > last_run_time)
            last_run_time = session->own.last_run_time;
    }
    return last_run_time ? last_run_time >= SHORT_RUN + 10 * cost : cost <= most_if_unknown;
}

static void switch_now(pt_process *process) {
    pt_os_request_tick(process->host, 0);
    pt_private_on_tick(process);
}

void pt_private_on_new_thread(pt_process *process, unsigned thread) {
    /* Threads that share atomic counters slow each other down many times over. */
    if (process->is_switch_planned && !pt_os_is_paused(process->host) &&
        is_worth_switching_at_once(process, process->switch_delay, MODEST_COST))
        switch_now(process);
    PT_FOR_EACH_SESSION(session, process) {
        if (session->update_mode != PT_PRIVATE)
            continue;
        if (session->phase == PT_FINISHED) { /* the thread keeps its creator's displacement */
            pt_os_stop_watching(process->host);
            process->is_watched = false;
            return;
        }
        const char *reason = pt_give_thread_a_set(session, thread, false);
        if (reason)
            pt_private_refuse(session, reason);
        else
            pt_private_leave_own_set(session);
    }
}

void pt_private_plan(pt_process *process) {
    if (!process->is_watched || process->is_switch_planned || pt_os_is_paused(process->host) ||
        !any_is_ready(process))
        return;
    bool is_first = !process->switch_delay;
    if (is_first)
        process->switch_delay = cost_of_switch(process);
    if (setting_is("private") ||
        (is_first && is_worth_switching_at_once(process, process->switch_delay, SMALL_COST))) {
        pt_private_on_tick(process);
        return;
    }
    process->switch_delay =
        process->switch_delay < 2 * SMALL_COST ? 2 * SMALL_COST : process->switch_delay;
    if (is_first && pt_is_verbose()) {
        inspect(process);
        if (!process->is_watched || !any_is_ready(process))
            return;
        pt_say("counters become private if the run lasts over %lu ms; a shorter one would not "
               "repay that",
               (unsigned long)(process->switch_delay / 1000000));
    }
    process->is_switch_planned = true;
    pt_os_request_tick(process->host, process->switch_delay);
}

static bool all_have_been_private(const pt_process *process) {
    PT_FOR_EACH_SESSION(session, process) {
        if (is_ready(session) && !session->has_been_private)
            return false;
    }
    return true;
}

/* A program that loads or forks all the time spends about a tenth of it on switching at most. */
void pt_private_on_resume(pt_process *process) {
    enum { SHARE = 10 };
    if (!process->has_loaded || !any_is_ready(process))
        return;
    uint64_t cost = cost_of_switch(process);
    bool was_private = all_have_been_private(process);
    if (setting_is("private") ||
        ((was_private || is_worth_switching_at_once(process, cost, SMALL_COST)) &&
         process->resuming_time <= MODEST_COST + pt_os_processor_time() / SHARE)) {
        process->resuming_time += cost;
        switch_now(process);
        return;
    }
    uint64_t delay = was_private ? SHARE * cost : cost;
    process->switch_delay = delay > process->switch_delay ? delay : process->switch_delay;
    pt_private_plan(process);
}

/* ---- Gathering, and forks ---- */

void pt_private_gather(pt_session *session) {
    pt_process *process = session->process;
    if (session->update_mode == PT_PRIVATE) {
        make_atomic(session, PT_ATOMIC_FOR_NOW);
        /* A program that keeps doing this ends up spending little of its time on switching. */
        process->switch_delay += process->switch_delay < UINT64_MAX / 4 ? process->switch_delay : 0;
    }
    pt_gather_thread_sets(session);
}

void pt_private_leave_parent(pt_session *session, bool interrupted) {
    if (interrupted) /* the updates may be half rewritten */
        make_atomic(session, PT_ATOMIC_FOR_NOW);
    if (!session->has_updates)
        session->updates = (pt_updates){0};
    pt_abandon_thread_sets(session, interrupted);
}

void pt_private_resume_in_child(pt_process *process) {
    process->thread_set_bytes = 0;
    process->resuming_time = 0;
    bool was_paused = process->lends_own_sets;
    process->is_switch_planned = process->lends_own_sets = false;
    if (process->is_watched)
        pt_os_request_tick(process->host, 0);
    if (pt_os_is_sandboxed(process->host))
        give_up(process, "", "the program has a seccomp filter");
    PT_FOR_EACH_SESSION(session, process) {
        if (session->update_mode != PT_PRIVATE || session->phase == PT_FINISHED)
            continue;
        if (session->own.place != PT_IN_FILE || session->own_is_borrowed)
            pt_private_refuse(session, "can no longer open its profile");
        else
            give_sets_to_live_threads(session);
    }
    /* Many children soon execute another program, so only a small one switches back at once. */
    if (was_paused && process->is_watched && cost_of_switch(process) <= SMALL_COST)
        pt_private_on_resume(process);
    pt_private_plan(process);
}
