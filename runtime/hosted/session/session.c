#include "hosted/session/session.h"

#include "hosted/file/fold.h"
#include "hosted/session/private.h"
#include "hosted/support/text.h"

#include <string.h>

/* ---- The destination ---- */

static const char *usual_pattern(const pt_session *session) {
    const char *pattern = pt_os_is_privileged() ? NULL : pt_os_variable("LLVM_PROFILE_FILE");
    return pattern                     ? pattern
           : session->compiled_pattern ? session->compiled_pattern
                                       : PT_DEFAULT_PATTERN;
}

static pt_status expand(const pt_session *session, pt_destination *destination,
                        const char *pattern) {
    return pt_expand_pattern(destination, pattern, session->module.blank.identity,
                             session->module.binary.build_id);
}

/* Changes the destination, unless the pattern gives the same one. */
static bool choose_destination(pt_session *session, const char *pattern) {
    pt_output_state *output = &session->output;
    pt_destination *next = &session->destinations[output->destination == session->destinations];
    pt_status status = expand(session, next, pattern);
    if (status) {
        pt_say("%s; the profile goes to " PT_DEFAULT_PATTERN,
               status == ENOENT ? "the file name has %t, but TMPDIR is not set"
                                : "the file name is too long");
        expand(session, next, PT_DEFAULT_PATTERN);
    }
    if (output->destination && strcmp(output->destination->path, next->path) == 0)
        return false;
    output->is_stream = pt_os_is_stream(next->path);
    output->cannot_map = pt_os_variable("LLVM_PROFILE_NO_MMAP");
    output->is_written = false;
    output->destination = next;
    if (pt_is_verbose())
        pt_say("the profile goes to %s", next->path);
    return true;
}

pt_destination *pt_session_destination(pt_session *session) {
    if (!session->output.destination)
        choose_destination(session, usual_pattern(session));
    return session->output.destination;
}

static bool goes_to_named_file(const pt_session *session) {
    return !session->output.file_object && !session->output.is_stream;
}

/* ---- Preparing ---- */

static bool recall_survey(pt_description *module, void *context) {
    pt_session *session = context;
    pt_destination *pool = session->destinations;
    return !expand(session, pool, usual_pattern(session)) && pool->is_pool &&
           pt_recall_survey(module, pool->path);
}

void pt_session_prepare(pt_session *session, pt_process *process, pt_module_facts facts) {
    PT_ASSERT(session->phase == PT_UNPREPARED);
    session->process = process;
    facts.recall_survey = recall_survey;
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

/* ---- Moving the session's own set ---- */

static bool belongs_in_file(const pt_session *session) {
    return session->phase == PT_RUNNING && session->module.is_mappable &&
           goes_to_named_file(session) && !session->output.is_dumped && !session->output.cannot_map;
}

static pt_status open_in_file(pt_session *session, bool must_be_blank) {
    pt_store store;
    PT_CHECK(
        pt_store_open(&store, session->output.destination, &session->process->id, PT_STORE_CREATE));
    pt_status status = pt_set_open_in_file(&session->own, &session->module, &store,
                                           must_be_blank || session->is_exposed);
    pt_store_close(&store);
    if (!status && pt_is_temporal(&session->module.blank.module)) {
        pt_counts counts = pt_counts_in(&session->module, &session->own.view);
        uint64_t latest = pt_latest_time(&counts.module);
        if (latest > session->hooks.last_timestamp)
            session->hooks.last_timestamp = latest;
    }
    return status;
}

static void open_in_memory(pt_session *session) {
    if (!session->module.is_mappable || pt_os_is_sandboxed(session->process->host) ||
        pt_set_open_in_memory(&session->own, &session->module))
        pt_set_open_in_place(&session->own, &session->module);
}

/* Puts a new set at the live addresses. The old one is then `leaving`. */
static void replace_own(pt_session *session, bool must_be_blank) {
    session->leaving = session->own;
    session->own = (pt_counter_set){0};
    pt_status status = belongs_in_file(session) ? open_in_file(session, must_be_blank) : PT_OK;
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
static pt_status relocate_from_place(pt_session *session, bool must_be_blank) {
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
        replace_own(session, must_be_blank);
        status = pt_add_to_live(module, &session->own.view, &counts);
        let_go_of_old(session);
    }
    pt_counts_free(&counts);
    return status;
}

static void relocate(pt_session *session, bool must_be_blank) {
    PT_ASSERT(session->update_mode != PT_PRIVATE);
    pt_status status = PT_OK;
    if (session->own.place == PT_IN_PLACE) {
        status = relocate_from_place(session, must_be_blank);
    } else {
        replace_own(session, must_be_blank);
        if (!session->own_is_borrowed)
            status = pt_move_counts(&session->module, &session->leaving.baseline,
                                    &session->leaving.view, &session->own.view);
        let_go_of_old(session);
    }
    if (status)
        pt_say("out of memory; some counts of %s may not be saved",
               pt_name_of(&session->module.binary));
}

void pt_session_relocate(pt_session *session) { relocate(session, false); }

static void tidy(pt_session *session, pt_destination *destination, bool drop_if_blank) {
    if (!pt_os_is_sandboxed(session->process->host))
        pt_tidy_file(destination, &session->process->id, &session->module, drop_if_blank);
}

static void start_run(pt_session *session) {
    if (session->output.destination && goes_to_named_file(session))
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
    else if (pt_session_counts(session) && goes_to_named_file(session))
        pt_say("the link left the counters of %s on pages with other data, so only a clean exit "
               "writes them; putting `proftally flags --link` before the objects prevents that",
               pt_name_of(&session->module.binary));
    start_run(session);
}

/* ---- Others touch the file ---- */

static void lose_file(pt_session *session, pt_counter_set *set) {
    set = set->place == PT_IN_OWN_SET ? &session->own : set;
    if (set->place != PT_IN_FILE)
        return;
    PT_FOR_EACH_THREAD_SET(other, session) {
        if (set == &session->own && other->place == PT_IN_OWN_SET)
            pt_set_open_in_place(other, &session->module);
    }
    if (set == &session->leaving) /* whose live addresses are another set's by now */
        pt_os_map_zeros(set->mapping);
    else
        pt_set_lose_file(set, &session->module);
    if (!session->has_lost_file)
        pt_say(
            "%s was truncated or rewritten, or its disk failed, while %s counted in it; the counts "
            "so far may be lost, and later ones are written at a clean exit",
            pt_path_in_use(session->output.destination), pt_name_of(&session->module.binary));
    session->has_lost_file = true;
    if (set == &session->own)
        session->own_is_borrowed = false;
}

bool pt_session_survive_fault(pt_session *session, uintptr_t address) {
    pt_counter_set *found = NULL;
    if (pt_range_has(session->leaving.mapping, address))
        found = &session->leaving;
    else if (pt_set_has_address(&session->own, &session->module, address))
        found = &session->own;
    PT_FOR_EACH_THREAD_SET(set, session) {
        if (pt_set_has_address(set, &session->module, address))
            found = set;
    }
    if (found)
        lose_file(session, found);
    return found;
}

void pt_session_check_sets(pt_session *session) {
    if (!pt_set_is_intact(&session->own))
        lose_file(session, &session->own);
    PT_FOR_EACH_THREAD_SET(set, session) {
        if (!pt_set_is_intact(set))
            lose_file(session, set);
    }
}

void pt_session_gather(pt_session *session) {
    pt_session_check_sets(session);
    pt_private_gather(session);
}

/* ---- What the program asks for ---- */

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
    if (choose_destination(session, session->output.is_chosen ? pattern : usual_pattern(session)) &&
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

/* Flags and timestamps cannot be subtracted, so those in a baseline would show after a reset. */
static bool has_flags(const pt_session *session) {
    const pt_module *module = &session->module.blank.module;
    return module->bitmaps.size || module->version & (PT_VARIANT_ONE_BYTE | PT_VARIANT_TEMPORAL);
}

static bool baseline_would_show(const pt_session *session) {
    return !pt_baseline_is_blank(&session->own.baseline) &&
           (session->is_exposed || has_flags(session));
}

static bool can_change_segment(const pt_session *session) {
    return session->own.place == PT_IN_FILE && !session->own_is_borrowed &&
           pt_session_can_reach_file(session);
}

void pt_session_reset(pt_session *session) {
    if (session->own_is_borrowed) /* what ran before the fork is the parent's already */
        return;
    pt_session_gather(session);
    if (pt_set_is_shared(&session->own) && !session->has_reset_children)
        pt_say("a child shares the counters of %s, so its counts up to a reset are lost too",
               pt_name_of(&session->module.binary));
    session->has_reset_children |= pt_set_is_shared(&session->own);
    pt_counts_free(&session->written);
    /* By way of memory, so that the old segment is folded and the file does not keep growing. */
    if (baseline_would_show(session) && can_change_segment(session))
        pt_session_pause(session);
    if (session->own.place != PT_IN_FILE)
        pt_baseline_free(&session->own.baseline);
    pt_move_counts(&session->module, &session->own.baseline, &session->own.view, NULL);
    session->output.is_dumped = false;
    if (session->own.place != PT_IN_FILE && belongs_in_file(session))
        relocate(session, has_flags(session));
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

/* ---- Forks ---- */

bool pt_session_can_reach_file(const pt_session *session) {
    pt_os_file file;
    if (!pt_can_open_files(session->process))
        return false;
    pt_status status =
        pt_os_open(pt_path_in_use(session->output.destination), PT_OPEN_UPDATE, &file);
    if (!status)
        pt_os_close(file);
    return status != EACCES && status != EPERM;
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
        pt_status status = open_in_file(session, false);
        if (!status) {
            session->own_is_borrowed = false;
            pt_set_abandon(&parents);
            return;
        }
        session->own = parents;
        pt_report_fault(destination, "give a child its own counters in", status,
                        "it shares its parent's");
    }
    session->own_is_borrowed = true;
    pt_set_share(&session->own);
}

void pt_session_restart_in_child(pt_session *session, bool interrupted) {
    if (!pt_session_counts(session))
        return;
    pt_private_leave_parent(session, interrupted);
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
        replace_own(session, false);
        pt_set_abandon(&session->leaving);
    }
}
