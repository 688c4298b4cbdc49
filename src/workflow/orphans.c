/* Says why a profile found no binary, and what to do next. */
#include "workflow/report_job.h"

#define WHERE_TO_LOOK "--binaries=DIR says where the programs are"

enum { NAMED_LIMIT = 5 };

static void put_reason(pt_output *text, const pt_report_job *job, const pt_orphan *orphan) {
    if (orphan->group->profile.variant & PT_VARIANT_IR) {
        pt_put(text, "a PGO profile (-fprofile-generate) says nothing about source lines");
        return;
    }
    if (orphan->unmapped) {
        pt_putf(text, "its binary %s has no coverage mapping; rebuild it with -fcoverage-mapping",
                orphan->unmapped);
        return;
    }
    pt_put(text, orphan->build_id.size ? "found no binary with build id "
                                       : "found no binary with the same functions");
    pt_put_hex(text, orphan->build_id);
    if (orphan->lookalike)
        pt_putf(text, "; %s seems to have been rebuilt since, so run it again for a new profile",
                orphan->lookalike);
    else
        pt_putf(text, " in '%s'%s", job->places.items[0],
                job->settings->binaries.count > 1 ? " or the others" : "");
}

static pt_error *warn_of_orphan(const pt_report_job *job, const pt_orphan *orphan) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    const pt_profile_group *group = orphan->group;
    pt_put(&text, job->profiles.files.items[group->first_input].path);
    if (group->input_count > 1)
        pt_putf(&text, " and %zu more", group->input_count - 1);
    pt_put(&text, ": ");
    put_reason(&text, job, orphan);
    PT_TRY(pt_output_finish(&text));
    return PT_SAY_WARNING(job->messenger, "%.*s", PT_STRING_ARGS(pt_output_text(&text)));
}

pt_error *pt_tell_of_orphans(const pt_report_job *job) {
    const pt_pairing *pairing = &job->pairing;
    if (job->finder.debuginfod_problem)
        PT_TRY(pt_say_error(job->messenger, PT_MESSAGE_WARNING, job->finder.debuginfod_problem));
    bool any_is_lost = false;
    for (size_t i = 0; i < pairing->orphans.count; i++) {
        const pt_orphan *orphan = &pairing->orphans.items[i];
        if (i < NAMED_LIMIT)
            PT_TRY(warn_of_orphan(job, orphan));
        any_is_lost |= !orphan->unmapped && !orphan->lookalike &&
                       !(orphan->group->profile.variant & PT_VARIANT_IR);
    }
    if (pairing->orphans.count > NAMED_LIMIT)
        PT_TRY(PT_SAY_WARNING(job->messenger, "the profiles of %zu binaries are left out in all",
                              pairing->orphans.count));
    if (pairing->paired_count)
        return any_is_lost ? PT_SAY_NOTE(job->messenger, WHERE_TO_LOOK) : NULL;

    pt_error *error =
        pt_error_new(PT_ERROR_NOT_FOUND, "no profile belongs to a binary with a coverage mapping");
    if (any_is_lost)
        pt_error_advise(error, WHERE_TO_LOOK);
    return pairing->binaries.count ? error : pt_error_advise(error, PT_HOW_TO_INSTRUMENT);
}
