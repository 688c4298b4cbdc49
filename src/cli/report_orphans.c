/* Says why a profile found no binary, and what to do next. */
#include "cli/report_steps.h"

#include "cli/frame/messages.h"

enum { NAMED_LIMIT = 5 };

void pt_tell_how_to_instrument(void) {
    pt_note("for coverage, compile and link with clang -fprofile-instr-generate "
            "-fcoverage-mapping, or set RUSTFLAGS=-Cinstrument-coverage");
}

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

static void warn_of_orphan(const pt_report_job *job, const pt_orphan *orphan) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    const pt_profile_group *group = orphan->group;
    pt_put(&text, job->profiles.files.items[group->first_input].path);
    if (group->input_count > 1)
        pt_putf(&text, " and %zu more", group->input_count - 1);
    pt_put(&text, ": ");
    put_reason(&text, job, orphan);
    pt_warn("%.*s", PT_STRING_ARGS(((pt_string){text.data, text.size})));
}

int pt_report_orphans(const pt_report_job *job) {
    const pt_pairing *pairing = &job->pairing;
    if (job->finder.debuginfod_problem)
        pt_warn_of(job->finder.debuginfod_problem);
    bool any_is_lost = false;
    for (size_t i = 0; i < pairing->orphans.count; i++) {
        const pt_orphan *orphan = &pairing->orphans.items[i];
        if (i < NAMED_LIMIT)
            warn_of_orphan(job, orphan);
        any_is_lost |= !orphan->unmapped && !orphan->lookalike &&
                       !(orphan->group->profile.variant & PT_VARIANT_IR);
    }
    if (pairing->orphans.count > NAMED_LIMIT)
        pt_warn("the profiles of %zu binaries are left out in all", pairing->orphans.count);
    if (!pairing->paired_count)
        pt_fail("no profile belongs to a binary with a coverage mapping");
    if (any_is_lost)
        pt_note("--binaries=DIR says where the programs are");
    if (!pairing->paired_count && !pairing->binaries.count)
        pt_tell_how_to_instrument();
    return !pairing->paired_count;
}
