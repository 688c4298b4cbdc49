#include "hosted/session/loss.h"

#include "hosted/support/text.h"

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
